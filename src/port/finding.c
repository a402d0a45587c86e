// Copies from each diagnostic what the porting report needs, so that the file's memory can be
// freed.
#include "port/port.h"

enum { LONGEST_CODE = 100, CODE_BEFORE_PLACE = 60 }; // in characters and in bytes

static const char *code_at(Arena *arena, Location location, uint32_t line)
{
    Source *source = location.source;
    Span span = source_line_span(source, line);
    while (span.start < span.end && strchr(" \t", source->bytes[span.start]))
        span.start++;
    Text code = {.arena = arena};
    if (span.end - span.start > LONGEST_CODE &&
        location.span.start > span.start + CODE_BEFORE_PLACE) {
        span.start = MIN(location.span.start, span.end);
        text_append_string(&code, "...");
    }
    Slice rest = source_slice(source, span);
    for (unsigned count = 0; rest.length && count < LONGEST_CODE; count++) {
        Character character = utf8_character(rest);
        int32_t shown = character.code ? character.code : REPLACEMENT_CHARACTER;
        utf8_append(&code, shown == '\t' ? ' ' : shown);
        rest = slice_after(rest, character.length);
    }
    text_append_string(&code, rest.length ? "..." : "");
    return text_string(&code);
}

// The report looks past a .target that the GPU cannot run. --fix does not, and keeps that line as
// long as changing it would bring out errors.
static bool keeps_target_line(const Diagnostics *diagnostics)
{
    bool has_mismatch = false;
    bool lacks_feature = false;
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        has_mismatch |= (*diagnostic)->rule == RULE_TARGET_MISMATCH;
        lacks_feature |= (*diagnostic)->rule == RULE_NEEDS_TARGET;
    }
    return has_mismatch && lacks_feature;
}

static void find_remedy(PortFinding *finding, const Diagnostic *diagnostic, bool keeps_dialect)
{
    finding->remedy = REMEDY_DECISION;
    // --fix takes a safe one wherever it ranks.
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes) {
        Remedy remedy = (*fix)->safety == FIX_SAFE ? REMEDY_FIX : REMEDY_UNSAFE_FIX;
        if (remedy < finding->remedy && !(keeps_dialect && (*fix)->changes_dialect)) {
            finding->remedy = remedy;
            finding->fix = (*fix)->title;
        }
    }
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        if (note->is_help && !finding->advice)
            finding->advice = note->message;
}

PortFindings port_findings_list(const Diagnostics *diagnostics)
{
    PortFindings findings = {0};
    bool keeps_dialect = keeps_target_line(diagnostics);
    VECTOR_EACH (Diagnostic *const, each, &diagnostics->found) {
        const Diagnostic *diagnostic = *each;
        Location location = diagnostic->location;
        PortFinding finding = {.rule = diagnostic->rule,
                               .severity = diagnostic->severity,
                               .position = source_position(location.source, location.span.start),
                               .path = location.source->path,
                               .message = diagnostic->message,
                               .targets = diagnostic->targets};
        finding.code = code_at(diagnostics->arena, location, finding.position.line);
        find_remedy(&finding, diagnostic, keeps_dialect);
        VECTOR_PUSH(diagnostics->arena, &findings, finding);
    }
    return findings;
}

// Consecutive findings often have equal strings, so `previous` is shared where it can be.
static const char *copy_or_share(Arena *arena, const char *string, const char *previous)
{
    if (!string || (previous && string_equals(string, previous)))
        return string ? previous : NULL;
    return string_copy(arena, string);
}

PortFindings port_findings_copy(Arena *arena, const PortFindings *findings)
{
    PortFindings copies = {0};
    PortFinding previous = {0};
    VECTOR_EACH (const PortFinding, finding, findings) {
        PortFinding copy = *finding;
        copy.path = copy_or_share(arena, finding->path, previous.path);
        copy.message = copy_or_share(arena, finding->message, previous.message);
        copy.code = copy_or_share(arena, finding->code, previous.code);
        copy.advice = copy_or_share(arena, finding->advice, previous.advice);
        copy.fix = copy_or_share(arena, finding->fix, previous.fix);
        copy.targets = (Strings){0};
        VECTOR_EACH (const char *const, name, &finding->targets)
            VECTOR_PUSH(arena, &copy.targets, string_copy(arena, *name));
        VECTOR_PUSH(arena, &copies, copy);
        previous = copy;
    }
    return copies;
}

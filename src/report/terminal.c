// The formats that people read: `text`, with excerpts, and `short` and `ptxas`, a line a finding.
#include "report/excerpt.h"

enum { NARROWEST_NUMBER = 5, MOST_LINES_LISTED = 8 };

static const char *target_list(Arena *arena, const Diagnostic *diagnostic, Style style)
{
    return style.lists_targets && diagnostic->targets.count
               ? string_join(arena, &diagnostic->targets, "and")
               : NULL;
}

// Says in the same line what `text` gives notes to.
static void write_asides(Text *out, const Finding *finding, Style style)
{
    const char *targets = target_list(out->arena, finding->diagnostic, style);
    if (targets)
        display_string(out, string_format(out->arena, " (for %s)", targets));
    if (finding_count(finding) > 1)
        text_format(out, " (%u times)", finding_count(finding));
}

static void write_rule(Text *out, const Diagnostic *diagnostic)
{
    text_format(out, " [%s]\n", rule_get(diagnostic->rule)->name);
}

static void write_headline(Text *out, const Diagnostic *diagnostic, Style style)
{
    Location location = diagnostic->location;
    Position position = source_position(location.source, location.span.start);
    display_paint(out, style, PAINT_BOLD);
    display_string(out, location.source->path);
    text_format(out, ":%u:%u: ", position.line, position.column);
    display_paint(out, style, display_severity_paint(diagnostic->severity));
    text_format(out, "%s: ", severity_name(diagnostic->severity));
    display_paint(out, style, PAINT_BOLD);
    display_string(out, diagnostic->message);
    display_paint(out, style, PAINT_NONE);
}

static void write_omitted(Text *out, const Report *report, const char *before, const char *after)
{
    size_t omitted = report->summary.omitted;
    if (!omitted)
        return;
    text_append_string(out, before);
    display_string(out, report->path);
    text_format(out, "%s%zu more diagnostic%s left out; --max-errors=0 shows all\n", after, omitted,
                plural(omitted));
}

static void write_short(Text *out, const Report *report, Style style)
{
    VECTOR_EACH (const Finding, finding, &report->findings) {
        write_headline(out, finding->diagnostic, style);
        write_asides(out, finding, style);
        write_rule(out, finding->diagnostic);
    }
    write_omitted(out, report, "", ": note: ");
}

static void write_ptxas(Text *out, const Report *report, Style style)
{
    VECTOR_EACH (const Finding, finding, &report->findings) {
        const Diagnostic *diagnostic = finding->diagnostic;
        Severity severity = diagnostic->severity;
        text_append_string(out, "ptxas ");
        display_string(out, diagnostic->location.source->path);
        text_format(out, ", line %u; %-8s: ",
                    source_line(diagnostic->location.source, diagnostic->location.span.start),
                    severity == SEVERITY_NOTE ? "info" : severity_name(severity));
        display_string(out, diagnostic->message);
        write_asides(out, finding, style);
        write_rule(out, diagnostic);
    }
    write_omitted(out, report, "ptxas info    : ", ": ");
}

static void write_remark(const Canvas *canvas, bool is_help, const char *message)
{
    excerpt_gutter(canvas, 0, '=');
    display_paint(canvas->out, canvas->style, is_help ? PAINT_GREEN : PAINT_CYAN);
    text_append_string(canvas->out, is_help ? "help: " : "note: ");
    display_paint(canvas->out, canvas->style, PAINT_NONE);
    display_string(canvas->out, message);
    text_append_char(canvas->out, '\n');
}

static void write_note(const Canvas *canvas, const Diagnostic *diagnostic, const Note *note)
{
    Source *source = note->location.source;
    Span span = note->location.span;
    const char *message = note->message;
    if (source && source != diagnostic->location.source)
        message = string_format(canvas->out->arena, "%s:%u: %s", source->path,
                                source_line(source, span.start), message);
    else if (note->frames.count && !diagnostic->copies)
        message = string_format(canvas->out->arena, "%s (from %s)", message,
                                frames_describe(canvas->out->arena, &note->frames));
    write_remark(canvas, note->is_help, message);
    if (source && !(diagnostic->copies && span_is_empty(span)))
        excerpt_marks(canvas, source, &span, 1, '-', PAINT_CYAN);
}

static void write_repeats(const Canvas *canvas, const Finding *finding)
{
    Arena *arena = canvas->out->arena;
    Strings lines = {0};
    uint32_t last = 0;
    VECTOR_EACH (const Diagnostic *const, repeat, &finding->repeats) {
        uint32_t line = source_line((*repeat)->location.source, (*repeat)->location.span.start);
        if (line == last)
            continue;
        last = line;
        bool is_full = lines.count == MOST_LINES_LISTED;
        VECTOR_PUSH(arena, &lines, is_full ? "others" : string_format(arena, "%u", line));
        if (is_full)
            break;
    }
    write_remark(canvas, false,
                 string_format(arena, "the same %u more times, on line%s %s",
                               finding->repeats.count, plural(lines.count),
                               string_join(arena, &lines, "and")));
}

static void write_marked_lines(const Canvas *canvas, const Diagnostic *diagnostic)
{
    Location location = diagnostic->location;
    // An empty span at the very start is about the whole file, which may not be text.
    // At a source line it means that the source does not have that line.
    if (!location.span.end || (diagnostic->copies && span_is_empty(location.span)))
        return;
    Span *spans = ARENA_NEW_ARRAY(canvas->out->arena, Span, diagnostic->marks.count + 1);
    size_t count = 0;
    spans[count++] = location.span;
    VECTOR_EACH (const Span, mark, &diagnostic->marks)
        spans[count++] = *mark;
    excerpt_marks(canvas, location.source, spans, count, '^',
                  display_severity_paint(diagnostic->severity));
}

static int number_width(Source *source)
{
    int width = 2;
    for (uint32_t lines = source_line(source, source->size); lines >= 10; lines /= 10)
        width++;
    return MAX(width, NARROWEST_NUMBER);
}

static void write_finding(Text *out, const Finding *finding, Style style)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    Canvas canvas = {out, style, number_width(diagnostic->location.source)};
    write_headline(out, diagnostic, style);
    write_rule(out, diagnostic);
    write_marked_lines(&canvas, diagnostic);

    const char *targets = target_list(out->arena, diagnostic, style);
    if (targets)
        write_remark(&canvas, false, string_format(out->arena, "for %s", targets));
    if (finding->repeats.count)
        write_repeats(&canvas, finding);
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        write_note(&canvas, diagnostic, note);
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes) {
        write_remark(&canvas, true,
                     string_format(out->arena, "%s (%s fix)", (*fix)->title,
                                   (*fix)->safety == FIX_SAFE ? "safe" : "unsafe"));
        excerpt_fix(&canvas, *fix);
    }
    text_append_char(out, '\n');
}

static void write_text(Text *out, const Report *report, Style style)
{
    // Drawing leaves scraps in its arena, so each finding is drawn in a fresh one.
    Arena *scratch = arena_create_child(out->arena);
    VECTOR_EACH (const Finding, finding, &report->findings) {
        Text drawn = {.arena = scratch};
        write_finding(&drawn, finding, style);
        text_append(out, text_slice(&drawn));
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    write_omitted(out, report, "", ": note: ");
}

static void write_available_fixes(Text *out, const Summary *summary)
{
    size_t safe = summary->safe_fixes;
    size_t unsafe = summary->unsafe_fixes;
    if (safe && unsafe)
        text_format(out, "%zu can be fixed with --fix, and %zu more with --fix --unsafe-fixes.\n",
                    safe, unsafe);
    else if (safe || unsafe)
        text_format(out, "%zu can be fixed with --fix%s.\n", safe + unsafe,
                    unsafe ? " --unsafe-fixes" : "");
}

static void write_coverage(Text *out, const Summary *summary)
{
    size_t checked = summary->asm_statements - summary->asm_skipped;
    size_t missing = summary->missing_includes;
    if (!summary->asm_statements && !missing)
        return;
    text_format(out, "Checked %zu asm statement%s", checked, plural(checked));
    if (summary->asm_skipped)
        text_format(out, " and skipped %zu", summary->asm_skipped);
    if (missing)
        text_format(out, "; %zu header%s not found", missing, missing == 1 ? " was" : "s were");
    text_append_string(out, summary->asm_skipped || missing ? " (-v says more).\n" : ".\n");
}

static void write_skipped(Text *out, const Summary *summary)
{
    size_t files = summary->files_skipped, kernels = summary->kernels_skipped;
    if (!files && !kernels)
        return;
    text_append_string(out, "; skipped ");
    if (files)
        text_format(out, "%zu file%s%s", files, plural(files), kernels ? " and " : "");
    if (kernels)
        text_format(out, "%zu kernel%s", kernels, plural(kernels));
    text_append_string(out, " (-v says why)");
}

static void write_text_summary(Text *out, const Summary *summary, Style style)
{
    size_t skipped = summary->files_skipped;
    if (!summary->files) {
        if (skipped && !summary->is_incomplete)
            text_format(out, "Checked nothing, and skipped %zu file%s.\n", skipped,
                        plural(skipped));
        return;
    }
    write_coverage(out, summary);
    if (summary->modules)
        text_format(out, "Checked %zu compiled module%s.\n", summary->modules,
                    plural(summary->modules));
    size_t kernels = summary->kernels - summary->kernels_skipped;
    if (kernels)
        text_format(out, "Ran %zu kernel%s.\n", kernels, plural(kernels));
    if (summary->baselined)
        text_format(out, "The baseline hides %zu finding%s.\n", summary->baselined,
                    plural(summary->baselined));
    if (summary->fixed)
        text_format(out, "Applied %zu fix%s.\n", summary->fixed, summary->fixed == 1 ? "" : "es");
    display_paint(out, style,
                  summary->errors     ? PAINT_RED
                  : summary->warnings ? PAINT_YELLOW
                                      : PAINT_GREEN);
    if (summary->errors)
        text_format(out, "%zu error%s", summary->errors, plural(summary->errors));
    if (summary->warnings)
        text_format(out, "%s%zu warning%s", summary->errors ? " and " : "", summary->warnings,
                    plural(summary->warnings));
    if (!summary->errors && !summary->warnings)
        text_append_string(out, "No problems");
    display_paint(out, style, PAINT_NONE);
    text_format(out, " in %zu file%s", summary->files, plural(summary->files));
    write_skipped(out, summary);
    text_append_string(out, ".\n");
    write_available_fixes(out, summary);
}

const Format FORMAT_TEXT = {"text", "", "", write_text, write_text_summary};
const Format FORMAT_SHORT = {"short", "", "", write_short, NULL};
const Format FORMAT_PTXAS = {"ptxas", "", "", write_ptxas, NULL};

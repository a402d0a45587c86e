#include "driver/relocate.h"

#include "base/demangle.h"
#include "base/path.h"

enum { MOST_CALLS_SHOWN = 4 };

// The innermost of the user's own, or NULL.
static const SourceFrame *find_own(const Relocation *relocation, const SourceFrames *frames)
{
    VECTOR_EACH (const SourceFrame, frame, frames)
        if (source_files_is_own(relocation->sources, relocation->from, frame))
            return frame;
    return NULL;
}

static Location locate(const Relocation *relocation, const SourceFrame *frame)
{
    return source_files_locate(relocation->sources, relocation->from, frame);
}

// Compilers give some instructions no line, and older ones do not say where a call was inlined.
// The start of the function is then the nearest that is known.
static const SourceFrame *choose_frame(const Relocation *relocation)
{
    const Diagnostic *compiled = relocation->compiled;
    const SourceFrame *start = &compiled->function_start;
    const SourceFrame *own = find_own(relocation, &compiled->frames);
    if (own)
        return own;
    if (!compiled->frames.count ||
        (start->path && source_files_is_own(relocation->sources, relocation->from, start)))
        return start;
    return VECTOR_LAST(&compiled->frames);
}

Relocation relocate_begin(SourceFiles *sources, const Provenance *from, const Diagnostic *compiled)
{
    Relocation relocation = {sources, from, compiled};
    relocation.frame = choose_frame(&relocation);
    relocation.place = locate(&relocation, relocation.frame);
    if (relocation.frame == compiled->frames.items)
        relocation.quotation = quotation_find(compiled->location, relocation.place);
    if (relocation.quotation.written.source) {
        Span span = compiled->location.span;
        bool is_in_opcode = quotation_move(&relocation.quotation, &span);
        relocation.place.span = is_in_opcode ? span : relocation.quotation.written.span;
    }
    return relocation;
}

static SourceFrames copy_frames(Arena *arena, SourceFrames frames)
{
    VECTOR_UNSHARE(arena, &frames);
    VECTOR_EACH (SourceFrame, frame, &frames)
        frame->path = string_copy(arena, frame->path);
    return frames;
}

// On one line, with single spaces.
static const char *quote_ptx(Arena *arena, Location place)
{
    Slice statement = slice_trim(source_slice(place.source, quotation_statement(place)));
    Text quoted = {.arena = arena};
    for (size_t i = 0; i < statement.length; i++) {
        if (!strchr(" \t", statement.bytes[i]))
            text_append_char(&quoted, statement.bytes[i]);
        else if (i && !strchr(" \t", statement.bytes[i - 1]))
            text_append_char(&quoted, ' ');
    }
    return demangle_all(arena, text_string(&quoted));
}

// A declaration has no .loc of its own, so it is quoted, as is what has no line to itself.
static Note relocate_note(const Relocation *relocation, const Note *compiled)
{
    Arena *arena = relocation->sources->arena;
    Note note = {.message = demangle_all(arena, compiled->message),
                 .is_help = compiled->is_help,
                 .frames = copy_frames(arena, compiled->frames)};
    if (!compiled->location.source)
        return note;
    const char *ptx = quote_ptx(arena, compiled->location);
    const SourceFrame *frame = find_own(relocation, &note.frames);
    if (!frame && note.frames.count)
        frame = VECTOR_LAST(&note.frames);
    if (frame && *ptx != '.')
        note.location = locate(relocation, frame);
    Location same = locate(relocation, relocation->frame);
    if (note.location.source == same.source && note.location.span.start == same.span.start)
        note.location = (Location){0};
    if (!note.location.source)
        note.message = string_format(arena, "%s (PTX: %s)", note.message, ptx);
    return note;
}

static void note_inlining(const Relocation *relocation, Diagnostic *diagnostic)
{
    Arena *arena = diagnostic->arena;
    const SourceFrames *frames = &relocation->compiled->frames;
    const SourceFrame *frame = relocation->frame;
    if (frames->count && frame != frames->items) {
        const SourceFile *file =
            source_files_find(relocation->sources, relocation->from, frames->items);
        diag_note(diagnostic, "the instruction is inlined from %s:%u",
                  path_shown(arena, file->path), frames->items->line);
    }
    if (frame == &relocation->compiled->function_start) {
        diag_note(diagnostic, "the compiler does not say which line of this function it is on");
        return;
    }
    const SourceFrame *last = VECTOR_LAST(frames);
    for (unsigned shown = 1; frame < last; shown++) {
        ptrdiff_t step = shown < MOST_CALLS_SHOWN ? 1 : last - frame;
        frame += step;
        const char *message = step == 1
                                  ? "inlined here"
                                  : string_format(arena, "inlined here, through %td more call%s",
                                                  step - 1, plural((uint64_t)step - 1));
        VECTOR_PUSH(arena, &diagnostic->notes, (Note){locate(relocation, frame), message});
    }
}

// One that reaches beyond the opcode has no place in the source, and becomes advice.
static void relocate_fix(const Relocation *relocation, const Fix *compiled, Diagnostic *diagnostic)
{
    const char *title = demangle_all(diagnostic->arena, compiled->title);
    Fix *fix = diag_fix(diagnostic, compiled->safety, "%s", title);
    VECTOR_EACH (const Edit, edit, &compiled->edits) {
        Span span = edit->location.span;
        if (!quotation_move(&relocation->quotation, &span)) {
            diagnostic->fixes.count--;
            diag_help(diagnostic, "in the PTX, %s", title);
            return;
        }
        fix_replace(fix, span, edit->text);
    }
}

Diagnostic *relocate_diagnostic(const Relocation *relocation)
{
    Arena *arena = relocation->sources->arena;
    const Diagnostic *compiled = relocation->compiled;
    Diagnostic *diagnostic = ARENA_NEW(arena, Diagnostic);
    *diagnostic = (Diagnostic){.arena = arena,
                               .rule = compiled->rule,
                               .severity = compiled->severity,
                               .location = relocation->place,
                               .factor = compiled->factor,
                               .weight = compiled->weight,
                               .message = demangle_all(arena, compiled->message),
                               .is_from_machine = compiled->is_from_machine,
                               .frames = copy_frames(arena, compiled->frames)};
    VECTOR_EACH (const Note, note, &compiled->notes)
        if (!note->is_origin)
            VECTOR_PUSH(arena, &diagnostic->notes, relocate_note(relocation, note));
    VECTOR_EACH (Fix *const, fix, &compiled->fixes)
        relocate_fix(relocation, *fix, diagnostic);
    note_inlining(relocation, diagnostic);
    Source *ptx = compiled->location.source;
    diag_note(diagnostic, "the PTX, at %s:%u: %s", ptx->path,
              source_line(ptx, compiled->location.span.start),
              quote_ptx(arena, compiled->location));
    return diagnostic;
}

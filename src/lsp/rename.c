// Renames what the PTX declares, unless that would change what any name means.
#include "base/ascii.h"
#include "isa/isa.h"
#include "lsp/session.h"

// The part of a mention that is renamed: for a whole range, only the stem of each member.
static Span renamed_part(Mention subject, Span mention)
{
    const Symbol *symbol = &subject.declaration->symbol;
    if (symbol->is_range && !subject.is_member)
        mention.end = mention.start + symbol->name->length;
    return mention;
}

// Inlining can bring a template into the scope of a name that another function or a macro declares.
static bool is_used_from_afar(const View *view, Slice name)
{
    for (Walk walk = {.source = view->ptx}; view->templates.count && walk_next(&walk);)
        if (walk.role == ROLE_NAME && slice_equals(walk_text(&walk), name) &&
            !view_mention(view, &walk).declaration)
            return true;
    return false;
}

// These return NULL, or what stands in the way.
static const char *check_subject(const Call *call, const View *view, Mention subject,
                                 const Spans *mentions)
{
    const Declaration *declaration = subject.declaration;
    if (!document_takes_edits(call))
        return "the editor's text is no longer the one that the server has";
    if (declaration->operand)
        return "an operand's number is its place in the statement's lists";
    if (subject.is_member && !declaration->range_end)
        return "mend the declaration of its range first";
    if (is_used_from_afar(view, source_slice(view->ptx, subject.span)))
        return "a template that does not declare this name uses it too";
    VECTOR_EACH (const Template, template, &view->templates)
        if (template->has_macros && template->span.start < declaration->scope.end &&
            declaration->scope.start <= template->span.end)
            return "a macro in the template may use this name too";
    VECTOR_EACH (const Span, span, mentions) {
        Slice name = source_slice(view->ptx, *span);
        Slice written = source_slice(view->document, view_place(view, *span));
        if (!slice_equals(written, name) &&
            !slice_is(written, view_spell(view, call->arena, span->start, name)))
            return string_format(call->arena, "the name is pieced together as %.*s",
                                 SLICE_ARGS(written));
    }
    return NULL;
}

static const char *check_spelling(Arena *arena, Slice name, bool is_stem)
{
    bool is_name = name.length && (ascii_is_letter(name.bytes[0]) ||
                                   (name.length > 1 && strchr("%_$", name.bytes[0])));
    for (size_t i = 1; i < name.length; i++)
        is_name &= ascii_is_in_name(name.bytes[i]);
    if (!is_name)
        return "a PTX name is a letter, %, _ or $, and then letters, digits, _ or $";
    if (is_stem && ascii_is_digit(name.bytes[name.length - 1]))
        return "the name of a range cannot end in a digit";
    if (name.bytes[0] == '%' && ascii_is_digit(name.bytes[1]))
        return "% and a digit would read as an operand of inline assembly";
    Slice first = slice_of(string_format(arena, "%.*s%s", SLICE_ARGS(name), is_stem ? "0" : ""));
    if (isa_find_op(first) || isa_find_special(first) || slice_is(first, "WARP_SZ") ||
        slice_is(first, "function_name") || slice_is(first, "inlined_at"))
        return string_format(arena, "%.*s already has a meaning in PTX", SLICE_ARGS(first));
    return NULL;
}

static bool is_or_numbers(Slice word, Slice name, bool is_stem)
{
    if (word.length < name.length || memcmp(word.bytes, name.bytes, name.length) != 0)
        return false;
    Slice rest = slice_after(word, name.length);
    return !rest.length || (is_stem && strspn(rest.bytes, "0123456789") >= rest.length);
}

// The new name must be unused wherever the old one is seen, and mean nothing where it is written.
static const char *check_clashes(Arena *arena, const View *view, Mention subject,
                                 const Spans *mentions, Slice name, bool is_stem)
{
    uint32_t next = 0; // of the mentions
    Span scope = subject.declaration->scope;
    const Declaration *function = subject.declaration->function;
    if (function && span_holds(function->extent, scope.start))
        scope = function->extent;
    for (Walk walk = {.source = view->ptx}; walk_next(&walk) && walk.span.start < scope.end;) {
        if (walk.role != ROLE_NAME || walk.span.start < scope.start)
            continue;
        while (next < mentions->count && mentions->items[next].start < walk.span.start)
            next++;
        bool is_mention = next < mentions->count && mentions->items[next].start == walk.span.start;
        Span clash = walk.span;
        if (!is_or_numbers(walk_text(&walk), name, is_stem)) {
            // A range that is declared after the last mention may hold the name too.
            bool may_be_its_stem = is_or_numbers(name, walk_text(&walk), true);
            const Declaration *other =
                is_mention || may_be_its_stem ? view_resolve(view, name, &walk) : NULL;
            if (!other)
                continue;
            clash = other->symbol.span;
        }
        return string_format(arena, "%.*s is already in use, on line %u", SLICE_ARGS(name),
                             source_line(view->document, view_place(view, clash).start));
    }
    return NULL;
}

static json_t *make_edits(const Call *call, const View *view, Mention subject,
                          const Spans *mentions, Slice name)
{
    const Declaration *declaration = subject.declaration;
    json_t *edits = json_array();
    VECTOR_EACH (const Span, mention, mentions) {
        Span place = view_place(view, renamed_part(subject, *mention));
        const char *text = view_spell(view, call->arena, mention->start, name);
        // One member leaves its range, and is declared beside it: %r<4>, %sum.
        if (subject.is_member && mention->start == declaration->symbol.span.start) {
            place = span_at(view_place(view, (Span){mention->start, declaration->range_end}).end);
            text = string_format(call->arena, ", %s", text);
        }
        edits = value_appended(edits, buffer_edit(&call->document->buffer, place, slice_of(text)));
    }
    return edits;
}

json_t *handle_prepare_rename(Call *call)
{
    const View *view = document_view(call->document);
    Mention subject = view_mention_at(view, call->offset);
    if (!subject.declaration)
        return json_null();
    Spans mentions = view_mentions(view, call->arena, subject);
    const char *problem = check_subject(call, view, subject, &mentions);
    if (problem)
        return call_fail(call, RPC_REQUEST_FAILED, "cannot rename: %s", problem);
    Slice name = source_slice(view->ptx, subject.span);
    return json_pack("{s:o, s:s%}", "range",
                     buffer_range(&call->document->buffer, view_place(view, subject.span)),
                     "placeholder", name.bytes, name.length);
}

json_t *handle_rename(Call *call)
{
    const char *given = json_string_value(member(call->params, "newName"));
    if (!given)
        return call_fail(call, RPC_INVALID_PARAMS, "newName must be a string");
    const View *view = document_view(call->document);
    Mention subject = view_mention_at(view, call->offset);
    Slice name = slice_of(given + (!call->document->is_ptx && strncmp(given, "%%", 2) == 0));
    // In a source, the name may well be another server's to rename.
    if (!subject.declaration && call->document->is_ptx)
        return call_fail(call, RPC_REQUEST_FAILED, "cannot rename: there is no declared name here");
    if (!subject.declaration || slice_equals(name, source_slice(view->ptx, subject.span)))
        return json_null();

    bool is_stem = subject.declaration->symbol.is_range && !subject.is_member;
    Spans mentions = view_mentions(view, call->arena, subject);
    const char *problem = check_subject(call, view, subject, &mentions);
    if (!problem)
        problem = check_spelling(call->arena, name, is_stem);
    if (!problem)
        problem = check_clashes(call->arena, view, subject, &mentions, name, is_stem);
    if (problem)
        return call_fail(call, RPC_REQUEST_FAILED, "cannot rename: %s", problem);
    return workspace_edit(call, call->document, make_edits(call, view, subject, &mentions, name));
}

#include "lsp/view.h"

#include <ctype.h>

View *view_of_ptx(Source *document)
{
    View *view = ARENA_NEW(document->arena, View);
    *view = (View){.arena = document->arena, .document = document, .ptx = document};
    view_declare(view);
    return view;
}

static bool is_in_literal(const View *view, uint32_t offset)
{
    VECTOR_EACH (const Span, literal, &view->literals)
        if (literal->start <= offset && offset <= literal->end)
            return true;
    return false;
}

bool view_enter(const View *view, uint32_t document_offset, uint32_t *offset)
{
    *offset = document_offset;
    if (view->ptx == view->document)
        return true;
    *offset = 0;
    while (*offset < view->places.count && view->places.items[*offset].end <= document_offset)
        ++*offset;
    return is_in_literal(view, document_offset);
}

Span view_place(const View *view, Span span)
{
    if (view->ptx == view->document)
        return span;
    return span_join(view->places.items[span.start], view->places.items[span.end - 1]);
}

const char *view_spell(const View *view, Arena *arena, uint32_t offset, Slice name)
{
    bool has_sign =
        name.length > 1 && name.bytes[0] == '%' && !isdigit((unsigned char)name.bytes[1]);
    VECTOR_EACH (const Template, template, &view->templates)
        if (has_sign && template->doubles_signs && template->span.start <= offset &&
            offset <= template->span.end)
            return string_format(arena, "%%%.*s", SLICE_ARGS(name));
    return slice_copy(arena, name);
}

static const Declaration *latest_named(const View *view, Slice text)
{
    const Name *name = names_find(&view->names, text);
    return name && name->id < view->latest.capacity ? view->latest.items[name->id] : NULL;
}

// Takes the digits off the end of `name`, and returns their value.
static uint64_t take_number(Slice *name)
{
    size_t end = name->length;
    while (name->length && isdigit((unsigned char)name->bytes[name->length - 1]))
        name->length--;
    uint64_t number = 0;
    for (size_t i = name->length; i < end && number <= UINT32_MAX; i++)
        number = number * 10 + (uint64_t)(name->bytes[i] - '0');
    return number;
}

static const Declaration *inner_of(const Declaration *best, const Declaration *other,
                                   const Walk *walk)
{
    // Debugging data names the labels and variables of any function.
    if (!span_holds(other->scope, walk->span.start))
        return !best && walk->is_in_section ? other : best;
    bool is_better = !best || !span_holds(best->scope, walk->span.start) ||
                     other->symbol.depth > best->symbol.depth;
    return is_better ? other : best;
}

const Declaration *view_resolve(const View *view, Slice name, const Walk *walk)
{
    const Declaration *best = NULL;
    for (const Declaration *each = latest_named(view, name); each; each = each->namesake) {
        if (each->symbol.span.start == walk->span.start && !each->operand)
            return each;
        if (!each->symbol.is_range)
            best = inner_of(best, each, walk);
    }
    Slice stem = name;
    uint64_t number = take_number(&stem);
    if (stem.length == name.length)
        return best;
    for (const Declaration *each = latest_named(view, stem); each; each = each->namesake)
        if (each->symbol.is_range && number < each->symbol.range_count)
            best = inner_of(best, each, walk);
    return best;
}

// Words such as debug and generic are not reserved, so a variable may have the same name.
static bool is_keyword(const Walk *walk)
{
    const char *rest = walk->source->bytes + walk->span.end;
    if (walk->within == WITHIN_INITIALIZER)
        return rest[strspn(rest, " \t")] == '(';
    return walk->within == WITHIN_LINE &&
           slice_is(source_slice(walk->source, walk->head), ".target");
}

Mention view_mention(const View *view, const Walk *walk)
{
    if (walk->role != ROLE_NAME || is_keyword(walk))
        return (Mention){0};
    const Declaration *declaration = view_resolve(view, walk_text(walk), walk);
    return (Mention){declaration, walk->span,
                     declaration && declaration->symbol.is_range &&
                         declaration->symbol.span.start != walk->span.start};
}

Mention view_mention_at(const View *view, uint32_t document_offset)
{
    uint32_t offset;
    if (!view_enter(view, document_offset, &offset))
        return (Mention){0};
    Walk walk = walk_to_word(view->ptx, offset);
    return view_mention(view, &walk);
}

static uint64_t member_number(const View *view, Span span)
{
    Slice name = source_slice(view->ptx, span);
    return take_number(&name);
}

Spans view_mentions(const View *view, Arena *arena, Mention mention)
{
    const Declaration *declaration = mention.declaration;
    Spans spans = {0};
    for (Walk walk = {.source = view->ptx}; walk_next(&walk);) {
        if (walk.role != ROLE_NAME ||
            (!span_holds(declaration->scope, walk.span.start) && !walk.is_in_section) ||
            !slice_starts_with(walk_text(&walk), declaration->symbol.name->text))
            continue;
        Mention other = view_mention(view, &walk);
        // %r01 is %r1 too.
        if (other.declaration == declaration &&
            (!mention.is_member || !other.is_member ||
             member_number(view, other.span) == member_number(view, mention.span)))
            VECTOR_PUSH(arena, &spans, walk.span);
    }
    return spans;
}

Span declaration_place(const View *view, const Declaration *declaration)
{
    return declaration->operand ? declaration->operand->span
                                : view_place(view, declaration->symbol.span);
}

const char *declaration_detail(Arena *arena, const Declaration *declaration)
{
    const Symbol *symbol = &declaration->symbol;
    if (symbol->kind == SYMBOL_FUNCTION)
        return declaration->is_kernel ? ".entry" : ".func";
    if (declaration->operand)
        return "an operand of the asm statement";
    if (symbol->kind != SYMBOL_REGISTER && symbol->kind != SYMBOL_VARIABLE)
        return symbol_noun(arena, symbol);
    return string_format(arena, ".%s %s", space_name(symbol->space),
                         symbol_type_text(arena, symbol));
}

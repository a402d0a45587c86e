// Offers opcodes, the modifiers that can still lead to a valid form, and the names in scope.
#include <stdlib.h>

#include "lsp/session.h"
#include "match/availability.h"

enum { ITEM_FUNCTION = 3, ITEM_VARIABLE = 6, ITEM_KEYWORD = 14, ITEM_REFERENCE = 18 };

// Of one range such as %r<9000>. Typing on brings the others.
enum { MOST_MEMBERS = 50 };

typedef struct {
    Call *call;
    const View *view;
    Dialects dialects;
    Slice typed;   // of the word that an item replaces
    Span replaced; // in the document
    json_t *items;
    bool is_incomplete;
} Completion;

// Returns false if the word starts in another literal.
static bool replace_from(Completion *completion, uint32_t start, uint32_t cursor)
{
    const View *view = completion->view;
    completion->typed = source_slice(view->ptx, (Span){start, cursor});
    completion->replaced = span_at(completion->call->offset);
    if (start < cursor)
        completion->replaced.start = view_place(view, (Span){start, cursor}).start;
    Slice written = source_slice(view->document, completion->replaced);
    return strcspn(written.bytes, "\"\r\n") >= written.length;
}

// Items are to be shown in the order in which they are offered.
static void offer(Completion *completion, const char *word, int kind, const char *detail)
{
    json_t *edit =
        buffer_edit(&completion->call->document->buffer, completion->replaced, slice_of(word));
    json_t *item = json_pack(
        "{s:s, s:i, s:s*, s:o, s:o}", "label", word, "kind", kind, "detail", detail, "sortText",
        json_sprintf("%05zu", json_array_size(completion->items)), "textEdit", edit);
    json_array_append_new(completion->items, item);
}

static void offer_opcodes(Completion *completion)
{
    VECTOR_EACH (const uint32_t, index, &isa.ops_by_name) {
        const IsaOp *op = &isa.ops.items[*index];
        if (partial_is_viable(completion->call->arena, slice_of(isa_text(op->name)),
                              &completion->dialects))
            offer(completion, isa_text(op->name), ITEM_KEYWORD, isa_text(op->summary));
    }
}

static const char *detail_of(Arena *arena, Slice before, const NextWord *next)
{
    if (next->slot)
        return string_equals(next->slot, next->word) ? NULL : next->slot;
    const IsaOp *op =
        isa_find_op(slice_of(string_format(arena, "%.*s.%s", SLICE_ARGS(before), next->word)));
    return op ? isa_text(op->summary) : NULL;
}

static void offer_modifiers(Completion *completion, Slice before, Slice after)
{
    Arena *arena = completion->call->arena;
    NextWords words = partial_next_words(arena, before, after, &completion->dialects);
    for (int is_late = 0; is_late <= 1; is_late++)
        VECTOR_EACH (const NextWord, next, &words)
            if (next->is_late == is_late)
                offer(completion, next->word, ITEM_KEYWORD, detail_of(arena, before, next));
}

static void complete_opcode(Completion *completion, Span opcode, uint32_t cursor)
{
    const Source *ptx = completion->view->ptx;
    uint32_t start = cursor;
    while (start > opcode.start && ptx->bytes[start - 1] != '.')
        start--;
    uint32_t end = cursor;
    while (end < opcode.end && ptx->bytes[end] != '.')
        end++;
    if (!replace_from(completion, start, cursor))
        return;
    if (start == opcode.start)
        offer_opcodes(completion);
    else
        offer_modifiers(completion, source_slice(ptx, (Span){opcode.start, start - 1}),
                        source_slice(ptx, (Span){end, opcode.end}));
}

static void offer_name(Completion *completion, const Walk *walk, const char *name, int kind,
                       const char *detail)
{
    const char *spelling =
        view_spell(completion->view, completion->call->arena, walk->span.start, slice_of(name));
    offer(completion, spelling, kind, detail);
}

static void offer_members(Completion *completion, const Walk *walk, const Declaration *range,
                          const char *detail)
{
    const Name *stem = range->symbol.name;
    Text name = {.arena = completion->call->arena};
    size_t common = MIN(stem->length, completion->typed.length);
    if (memcmp(stem->text, completion->typed.bytes, common) != 0)
        return;
    // Starting at the number that is typed keeps it in the list.
    uint64_t first =
        completion->typed.length > common ? strtoul(completion->typed.bytes + common, NULL, 10) : 0;
    for (uint64_t i = first; i < range->symbol.range_count && i < first + MOST_MEMBERS; i++) {
        name.length = 0;
        text_format(&name, "%s%u", stem->text, (unsigned)i);
        if (view_resolve(completion->view, text_slice(&name), walk) == range)
            offer_name(completion, walk, text_string(&name), ITEM_VARIABLE, detail);
    }
    completion->is_incomplete |= first || range->symbol.range_count > MOST_MEMBERS;
}

static void offer_declared(Completion *completion, const Walk *walk, const Declaration *declaration)
{
    Arena *arena = completion->call->arena;
    const Symbol *symbol = &declaration->symbol;
    const char *detail = declaration->operand
                             ? slice_copy(arena, source_slice(completion->view->document,
                                                              declaration->operand->span))
                             : declaration_detail(arena, declaration);
    int kind = symbol->kind == SYMBOL_FUNCTION ? ITEM_FUNCTION
               : symbol->kind == SYMBOL_LABEL  ? ITEM_REFERENCE
                                               : ITEM_VARIABLE;
    if (symbol->is_range)
        offer_members(completion, walk, declaration, detail);
    else if (view_resolve(completion->view, name_slice(symbol->name), walk) == declaration)
        offer_name(completion, walk, symbol->name->text, kind, detail);
}

static bool is_available(const IsaSpecial *special, const Dialects *dialects)
{
    VECTOR_EACH (const Dialect, dialect, dialects) {
        bool is_met = true;
        ISA_EACH (IsaNeed, need, needs, special->needs)
            is_met &= need->condition || need_is_met(need, dialect->version, dialect->target);
        if (is_met)
            return true;
    }
    return false;
}

static void complete_name(Completion *completion, Walk walk, uint32_t cursor)
{
    if (walk.role != ROLE_NAME)
        walk.span = span_at(cursor);
    if (!replace_from(completion, walk.span.start, cursor))
        return;
    VECTOR_EACH (Declaration *const, declaration, &completion->view->declarations)
        if ((*declaration)->scope.start <= walk.span.start &&
            walk.span.start <= (*declaration)->scope.end)
            offer_declared(completion, &walk, *declaration);
    VECTOR_EACH (const IsaSpecial, special, &isa.specials)
        if (is_available(special, &completion->dialects))
            offer_name(completion, &walk, isa_text(special->name), ITEM_VARIABLE,
                       isa_text(special->summary));
}

json_t *handle_completion(Call *call)
{
    const View *view = document_view(call->document);
    uint32_t cursor;
    if (!view_enter(view, call->offset, &cursor))
        return json_null();
    Completion completion = {call, view, dialects_at(call, cursor)};
    Walk walk = walk_to_cursor(view->ptx, cursor);
    bool is_after_word =
        walk.role == ROLE_NONE || (walk.role == ROLE_OTHER && walk.span.end - walk.span.start == 1);
    bool is_guard =
        walk.within == WITHIN_GUARD || (walk.role == ROLE_NAME && walk.within == WITHIN_NOTHING);
    completion.items = json_array();
    if (walk.role == ROLE_OPCODE)
        complete_opcode(&completion, walk.span, cursor);
    else if (is_after_word && walk.within == WITHIN_NOTHING)
        complete_opcode(&completion, span_at(cursor), cursor);
    else if ((is_after_word || walk.role == ROLE_NAME) &&
             (is_guard || walk.within == WITHIN_INSTRUCTION))
        complete_name(&completion, walk, cursor);
    return json_pack("{s:b, s:o}", "isIncomplete", completion.is_incomplete, "items",
                     completion.items);
}

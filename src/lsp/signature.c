// Shows an instruction's operands while they are typed.
#include "base/ascii.h"
#include "lsp/session.h"

// The meanings of the operands in one piece of a usage, such as "d{|p}".
static const char *document_piece(Arena *arena, const FormEntry *form, Slice piece)
{
    Text text = {.arena = arena};
    while (piece.length) {
        Slice name = {piece.bytes, 0};
        while (name.length < piece.length && ascii_is_in_name(piece.bytes[name.length]))
            name.length++;
        VECTOR_EACH (const Term, term, &form->operands)
            if (slice_is(name, term->name))
                text_format(&text, "%s%s: %s", text.length ? "\n" : "", term->name, term->meaning);
        piece = slice_after(piece, MAX(name.length, 1));
    }
    return text_string(&text);
}

// Leaves out the blanks, and the braces that only say which commas are optional.
static Slice trim_piece(Slice piece)
{
    while (piece.length && strchr(" {", piece.bytes[0]))
        piece = slice_after(piece, 1);
    while (piece.length && strchr("{}", piece.bytes[piece.length - 1]) &&
           !memchr(piece.bytes, '|', piece.length))
        piece.length--;
    return piece;
}

// A label is ASCII, so its offsets are the same in every position encoding.
static json_t *describe_usage(const Call *call, const FormEntry *form, const char *usage)
{
    const char *label =
        string_format(call->arena, "%s%s%s", form->spelling, *usage ? " " : "", usage);
    json_t *parameters = json_array();
    for (Slice rest = slice_after(slice_of(label), strlen(form->spelling)); rest.length;) {
        Slice piece = trim_piece(slice_split(&rest, ','));
        int start = (int)(piece.bytes - label);
        json_t *name = call->server->client.has_label_offsets
                           ? json_pack("[i, i]", start, start + (int)piece.length)
                           : json_stringn(piece.bytes, piece.length);
        json_array_append_new(parameters, json_pack("{s:o, s:s}", "label", name, "documentation",
                                                    document_piece(call->arena, form, piece)));
    }
    return json_pack("{s:s, s:s, s:o}", "label", label, "documentation",
                     string_format(call->arena, "Needs %s", form->availability.items[0]),
                     "parameters", parameters);
}

static size_t count_parameters(const json_t *signatures, size_t index)
{
    return json_array_size(member(json_array_get(signatures, index), "parameters"));
}

// The one that the user has paged to, or else the first with that many operands.
static size_t choose_signature(const Call *call, const json_t *signatures, uint32_t operand)
{
    size_t shown = (size_t)json_integer_value(
        member(call->params, "context.activeSignatureHelp.activeSignature"));
    if (count_parameters(signatures, shown) > operand)
        return shown;
    for (size_t i = 0; i < json_array_size(signatures); i++)
        if (count_parameters(signatures, i) > operand)
            return i;
    return 0;
}

json_t *handle_signature_help(Call *call)
{
    const View *view = document_view(call->document);
    uint32_t cursor;
    if (!view_enter(view, call->offset, &cursor))
        return json_null();
    Walk walk = walk_to_cursor(view->ptx, cursor);
    if (walk.within != WITHIN_INSTRUCTION || walk.role == ROLE_OPCODE || walk.role == ROLE_PROSE)
        return json_null();
    FormEntries forms = forms_at(call, source_slice(view->ptx, walk.head), cursor);
    if (!forms.count)
        return json_null();

    json_t *signatures = json_array();
    VECTOR_EACH (const FormEntry, form, &forms)
        VECTOR_EACH (const char *const, usage, &form->usages)
            json_array_append_new(signatures, describe_usage(call, form, *usage));
    size_t active = choose_signature(call, signatures, walk.operand);
    // Clients would mark the first parameter in place of one that does not exist.
    size_t last = MAX(count_parameters(signatures, active), 1) - 1;
    return json_pack("{s:o, s:i, s:i}", "signatures", signatures, "activeSignature", (int)active,
                     "activeParameter", (int)MIN(walk.operand, last));
}

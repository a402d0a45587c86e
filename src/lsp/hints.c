// Shows behind each %0 of inline assembly the expression that it stands for.
#include <ctype.h>

#include "lsp/session.h"

enum { LONGEST_HINT = 32 };

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

// On one line, and short: hover has the whole of it.
static const char *label_of(Arena *arena, Slice expression)
{
    Text label = {.arena = arena};
    for (size_t i = 0; i < expression.length; i++) {
        char byte = expression.bytes[i];
        if (label.length >= LONGEST_HINT && !continues_character(byte)) {
            text_append_string(&label, "...");
            break;
        }
        if (!isspace((unsigned char)byte))
            text_append_char(&label, byte);
        else if (i && !isspace((unsigned char)expression.bytes[i - 1]))
            text_append_char(&label, ' ');
    }
    return string_format(arena, "(%s)", text_string(&label));
}

json_t *handle_inlay_hints(Call *call)
{
    Buffer *buffer = &call->document->buffer;
    Span range;
    if (!buffer_read_range(buffer, member(call->params, "range"), &range))
        return call_fail(call, RPC_INVALID_PARAMS,
                         "range needs a start, and an end that is not before it");
    json_t *hints = json_array();
    if (call->document->is_ptx)
        return hints;
    const View *view = document_view(call->document);
    for (Walk walk = {.source = view->ptx}; walk_next(&walk);) {
        uint32_t end = view_place(view, walk.span).end;
        if (end < range.start || end > range.end)
            continue;
        const Declaration *declaration = view_mention(view, &walk).declaration;
        if (!declaration || !declaration->operand)
            continue;
        Slice expression = source_slice(view->document, declaration->operand->expression);
        hints =
            value_appended(hints, json_pack("{s:o, s:s}", "position", buffer_position(buffer, end),
                                            "label", label_of(call->arena, expression)));
    }
    return hints;
}

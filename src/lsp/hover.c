// Says what an instruction, a name or an operand of inline assembly is, and what a call becomes.
#include "base/ascii.h"
#include "driver/sources.h"
#include "host/cuda/inline/letters.h"
#include "lsp/session.h"

enum { MOST_FORMS = 6, LONGEST_QUOTE = 600 };

typedef struct {
    const char *language, *code;
    const char *prose; // or NULL
} Hover;

static const char *quote(Arena *arena, const Source *source, Span span)
{
    Slice text = source_slice(source, span);
    return string_format(arena, "%.*s%s", (int)MIN(text.length, LONGEST_QUOTE), text.bytes,
                         text.length > LONGEST_QUOTE ? " ..." : "");
}

static Hover describe_instruction(const Call *call, const Walk *walk)
{
    const IsaOp *op = isa_longest_op(walk_text(walk));
    if (!op)
        return (Hover){0};
    FormEntries forms = forms_at(call, walk_text(walk), walk->span.start);
    Text code = {.arena = call->arena};
    text_format(&code, "%s: %s\n", isa_text(op->name), isa_text(op->summary));
    for (uint32_t i = 0; i < MIN(forms.count, MOST_FORMS); i++) {
        text_append_char(&code, '\n');
        manual_write_form(&code, &forms.items[i]);
    }
    manual_write_details(&code, project_setup(call, call->document)->options.catalog,
                         walk_text(walk));
    Hover hover = {"text", text_string(&code)};
    if (forms.count > MOST_FORMS)
        hover.prose = string_format(call->arena, "`ptx-tidy explain %s` lists all %u forms.",
                                    isa_text(op->name), forms.count);
    return hover;
}

static Hover describe_special(const Call *call, Slice name)
{
    const IsaSpecial *special = isa_find_special(name);
    if (!special)
        return (Hover){0};
    Text code = {.arena = call->arena};
    manual_write_special(&code, project_setup(call, call->document)->options.catalog, special);
    return (Hover){"text", text_string(&code)};
}

static Hover describe_operand(Arena *arena, const View *view, const Declaration *declaration)
{
    const TemplateOperand *operand = declaration->operand;
    const char *letters = slice_copy(arena, source_slice(view->document, operand->constraint));
    const char *access = strchr(letters, '+') ? "read and written"
                         : operand->is_output ? "written"
                                              : "read";

    char letter = letters[strspn(letters, "=+&")];
    Scalar type = letter_register_type(letter, false);
    const char *meaning =
        type ? string_format(arena, "a .%s register that is %s", scalar_name(type), access)
        : letter == 'n' ? "an integer constant"
                        : access;
    return (Hover){"cpp", quote(arena, view->document, operand->span),
                   string_format(arena, "`%s` has the constraint `%s`: it is %s.",
                                 declaration->symbol.name->text, letters, meaning)};
}

static Hover describe_name(Arena *arena, const View *view, Mention mention)
{
    const Declaration *declaration = mention.declaration;
    const Symbol *symbol = &declaration->symbol;
    Slice name = source_slice(view->ptx, mention.span);
    Text prose = {.arena = arena};
    text_format(&prose, "Declared on line %u",
                source_line(view->document, declaration_place(view, declaration).start));
    if (symbol->is_range)
        text_format(&prose, " as `%s<%u>`", symbol->name->text, symbol->range_count);
    text_append_char(&prose, '.');
    const char *code = symbol->kind == SYMBOL_FUNCTION
                           ? quote(arena, view->ptx, declaration->statement)
                           : string_format(arena, "%.*s: %s", SLICE_ARGS(name),
                                           declaration_detail(arena, declaration));
    return (Hover){"ptx", code, text_string(&prose)};
}

// A directive, a type, or a constant that has something to decode.
static Hover describe_word(Arena *arena, const View *view, const Walk *walk)
{
    Text code = {.arena = arena};
    Slice word = walk_text(walk);
    if (walk->role == ROLE_OTHER && walk->within == WITHIN_INSTRUCTION)
        manual_write_constant(&code, source_slice(view->ptx, walk->head), walk->operand, word);
    else if (walk->role == ROLE_OTHER && walk->within != WITHIN_LINE)
        manual_write_float(&code, word);
    else if (walk->role == ROLE_DOTTED && walk->within != WITHIN_INSTRUCTION)
        manual_write_dotted(&code, slice_after(word, 1));
    return code.length ? (Hover){"text", text_string(&code)} : (Hover){0};
}

static Hover describe(const Call *call, const View *view, const Walk *walk)
{
    if (walk->role == ROLE_OPCODE)
        return describe_instruction(call, walk);
    if (walk->role == ROLE_DOTTED || walk->role == ROLE_OTHER)
        return describe_word(call->arena, view, walk);
    if (walk->role != ROLE_NAME)
        return (Hover){0};
    Mention mention = view_mention(view, walk);
    if (!mention.declaration)
        return describe_special(call, walk_text(walk));
    return mention.declaration->operand ? describe_operand(call->arena, view, mention.declaration)
                                        : describe_name(call->arena, view, mention);
}

// The code comes from the user's file, so the fence must be longer than any that it holds.
static const char *fence_for(Arena *arena, const char *code)
{
    const char *fence = "```";
    while (strstr(code, fence))
        fence = string_format(arena, "%s`", fence);
    return fence;
}

static json_t *render(const Call *call, Hover hover)
{
    bool is_markdown = call->server->client.hovers_in_markdown;
    Slice code = slice_of(hover.code);
    code.length -= slice_ends_with(code, "\n");
    const char *fence = fence_for(call->arena, hover.code);
    Text text = {.arena = call->arena};
    if (is_markdown)
        text_format(&text, "%s%s\n%.*s\n%s", fence, hover.language, SLICE_ARGS(code), fence);
    else
        text_append(&text, code);
    if (hover.prose)
        text_format(&text, "\n\n%s", hover.prose);
    return json_pack("{s:s, s:o}", "kind", is_markdown ? "markdown" : "plaintext", "value",
                     value_string(call->arena, text_string(&text)));
}

static json_t *hover_on_call(Call *call)
{
    const Options *options = &project_setup(call, call->document)->options;
    Source *source = document_source(call->document, call->arena);
    const char *start = source->bytes + MIN(call->offset, source->size),
               *end = ascii_skip_name(start);
    while (start > source->bytes && ascii_is_in_name(start[-1]))
        start--;
    char next = end[strspn(end, " ")];
    Span name = {(uint32_t)(start - source->bytes), (uint32_t)(end - source->bytes)};
    bool is_cuda =
        language_is_cuda(options->language ? options->language : language_of_name(source->path));
    Hover hover = {"ptx", is_cuda && start < end && (next == '(' || next == '<')
                              ? sources_expand_call(options, source, name.start)
                              : NULL};
    if (!hover.code)
        return json_null();
    return json_pack("{s:o, s:o}", "contents", render(call, hover), "range",
                     buffer_range(&call->document->buffer, name));
}

json_t *handle_hover(Call *call)
{
    const View *view = document_view(call->document);
    uint32_t offset;
    if (!view_enter(view, call->offset, &offset))
        return hover_on_call(call);
    Walk walk = walk_to_word(view->ptx, offset);
    Hover hover = describe(call, view, &walk);
    if (!hover.code)
        return json_null();
    return json_pack("{s:o, s:o}", "contents", render(call, hover), "range",
                     buffer_range(&call->document->buffer, view_place(view, walk.span)));
}

// Makes the view of a source. The templates of one C function become the body of one PTX function,
// since a name that one of them declares outside braces is seen by the next.
#include "host/cuda/lex.h"
#include "host/cuda/literal.h"
#include "lsp/view.h"

typedef struct {
    View *view;
    CTokens tokens;
    uint32_t at;
    Text ptx;
    bool is_wrapper_open;
} Reader;

static uint8_t peek(const Reader *reader)
{
    return reader->at < reader->tokens.count ? reader->tokens.items[reader->at].word : WORD_END;
}

static Span span_of_tokens(const Reader *reader, uint32_t start, uint32_t end)
{
    const CToken *last = &reader->tokens.items[end - 1];
    return (Span){reader->tokens.items[start].offset, last->offset + last->name->length};
}

static Span within_token(const CToken *token, Span span)
{
    return (Span){token->offset + span.start, token->offset + span.end};
}

// A semicolon or the next statement ends one whose parenthesis is not closed yet.
static bool is_cut_off(const Reader *reader)
{
    return peek(reader) == WORD_END || peek(reader) == ';' || peek(reader) == WORD_ASM;
}

static bool ends_part(const Reader *reader)
{
    return is_cut_off(reader) || peek(reader) == ':' || peek(reader) == WORD_SCOPE ||
           peek(reader) == ')';
}

// Moves past one token, or past parentheses with all that they hold.
static void skip(Reader *reader)
{
    int depth = 0;
    do {
        depth += (peek(reader) == '(') - (peek(reader) == ')');
        reader->at++;
    } while (depth > 0 && !is_cut_off(reader));
}

static void emit(Reader *reader, char byte, Span place)
{
    text_append_char(&reader->ptx, byte);
    VECTOR_PUSH(reader->view->arena, &reader->view->places, place);
}

// What nobody wrote gets a place just behind the last literal, where no cursor counts as inside.
static void emit_unwritten(Reader *reader, const char *text)
{
    const Spans *literals = &reader->view->literals;
    for (; *text; text++)
        emit(reader, *text, span_at(literals->count ? VECTOR_LAST(literals)->end + 1 : 0));
}

static void emit_literal(Reader *reader, const Template *template)
{
    View *view = reader->view;
    const CToken *token = &reader->tokens.items[reader->at];
    ByteOrigins origins = {0};
    Slice text = literal_text(view->arena, reader->tokens.items,
                              (TokenRange){reader->at, reader->at + 1}, &origins);
    VECTOR_PUSH(view->arena, &view->literals, within_token(token, literal_contents(token)));
    for (size_t i = 0; i < text.length; i++) {
        Span origin = origins.items[i].span;
        char byte = text.bytes[i];
        char next = text.bytes[i + 1];
        if (template->doubles_signs && byte == '%' && (next == '%' || next == '=')) {
            // The number that %= stands for is part of a name, and any character of one will do.
            byte = next == '%' ? '%' : '$';
            origin.end = origins.items[++i].span.end;
        }
        emit(reader, byte, within_token(token, origin));
    }
}

static void read_operands(Reader *reader, Template *template)
{
    enum { OUTPUTS = 1, INPUTS };
    for (unsigned part = 0; !is_cut_off(reader) && peek(reader) != ')';) {
        part += peek(reader) == ':' ? 1 : peek(reader) == WORD_SCOPE ? 2 : 0;
        uint32_t start = reader->at;
        const CToken *token = &reader->tokens.items[start];
        // A macro may stand for any number of operands, so the later ones cannot be counted.
        if (part > INPUTS || (token->flags & TOKEN_NAME && token[-1].word != '['))
            return;
        skip(reader);
        if (token->word != WORD_STRING || peek(reader) != '(')
            continue;
        skip(reader);

        uint32_t inside = token[1].offset + 1;
        TemplateOperand operand = {
            .span = span_of_tokens(reader, start, reader->at),
            .constraint = within_token(token, literal_contents(token)),
            .expression = {inside, MAX(inside, reader->tokens.items[reader->at - 1].offset)},
            .is_output = part == OUTPUTS,
        };
        VECTOR_PUSH(reader->view->arena, &template->operands, operand);
    }
}

static void read_statement(Reader *reader)
{
    do
        reader->at++;
    while (peek(reader) == WORD_VOLATILE || peek(reader) == WORD_INLINE ||
           peek(reader) == WORD_GOTO);
    if (peek(reader) != '(')
        return;
    uint32_t first = ++reader->at;
    while (!ends_part(reader))
        skip(reader);
    Template template = {.doubles_signs = peek(reader) == ':' || peek(reader) == WORD_SCOPE};
    TokenRange literals = {first, reader->at};
    read_operands(reader, &template);
    if (assembly_language(literal_text(reader->view->arena, reader->tokens.items, literals,
                                       NULL)) == ASSEMBLY_AMDGCN)
        return;

    emit_unwritten(reader, reader->is_wrapper_open ? "\n" : ".func wrapper()\n{\n");
    reader->is_wrapper_open = true;
    template.span.start = (uint32_t)reader->ptx.length;
    for (reader->at = first; reader->at < literals.end; skip(reader)) {
        if (peek(reader) == WORD_STRING)
            emit_literal(reader, &template);
        else
            template.has_macros = true;
    }
    template.span.end = (uint32_t)reader->ptx.length;
    VECTOR_PUSH(reader->view->arena, &reader->view->templates, template);
}

// A brace opens a function if parentheses come before it, and no class or namespace since.
static void read_source(Reader *reader)
{
    uint32_t depth = 0; // within a function
    bool has_parameters = false;
    while (peek(reader) != WORD_END || reader->is_wrapper_open) {
        uint8_t word = peek(reader);
        if (word == WORD_ASM)
            read_statement(reader);
        else
            reader->at++;
        if (word == '{' && (depth || has_parameters))
            depth++;
        else if (word == '}' && depth)
            depth--;
        if (word == ')' || word == ';' || word == '}' || word == WORD_CLASS ||
            word == WORD_NAMESPACE)
            has_parameters = word == ')';
        if (reader->is_wrapper_open && (!depth || word == WORD_END)) {
            emit_unwritten(reader, "\n}\n");
            reader->is_wrapper_open = false;
        }
    }
}

View *view_of_templates(Source *document)
{
    Arena *arena = document->arena;
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .document = document};
    Reader reader = {.view = view, .ptx = {.arena = arena}};
    Lexicon lexicon;
    lexicon_init(&lexicon, arena);
    const char *bytes = document->bytes;
    lex_tokens(&lexicon, (Cursor){bytes, bytes, bytes + document->size}, arena, &reader.tokens);
    read_source(&reader);
    view->ptx = source_adopt(document->path, reader.ptx);
    view_declare(view);
    return view;
}

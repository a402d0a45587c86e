// The fast path through a function's body: plain instructions, labels, declarations, braces and
// .loc lines become nodes without tokens. shortcut.h has the rules that it keeps.
#include "syntax/shortcut.h"

#include "syntax/prefetch.h"

// The token that the scanner makes of exactly these bytes, or TOKEN_STRAY.
static TokenKind classify(const Reader *reader, const char *start, const char *end)
{
    uint32_t length;
    TokenKind kind =
        lexer_match(reader->parser->scanner.lexer, (uint32_t)(start - reader->text), &length);
    return start + length == end ? kind : TOKEN_STRAY;
}

// Words recur, so the scanner is asked about each only once.
static TokenKind classify_new_word(const Reader *reader, const Name *word, const char *start)
{
    Parser *parser = reader->parser;
    VECTOR_RESERVE(parser->arena, &parser->word_kinds, (size_t)word->id + 1);
    TokenKind kind = classify(reader, start, start + word->length);
    parser->word_kinds.items[word->id] = (uint8_t)kind;
    return kind;
}

static inline const char *read_word(const Reader *reader, const char *at, const Name **word,
                                    TokenKind *kind)
{
    Parser *parser = reader->parser;
    const char *end = skip_word(at);
    while (end[0] == ':' && end[1] == ':')
        end = skip_word(end + 2);
    if (end == at)
        return NULL;
    *word = names_intern_padded(parser->names, (Slice){at, (size_t)(end - at)});
    *kind = (*word)->id < parser->word_kinds.capacity ? parser->word_kinds.items[(*word)->id] : 0;
    if (!*kind)
        *kind = classify_new_word(reader, *word, at);
    return end;
}

static const char *read_word_of(const Reader *reader, const char *at, TokenKind wanted,
                                const Name **word)
{
    TokenKind kind;
    const char *end = read_word(reader, at, word, &kind);
    return end && kind == wanted ? end : NULL;
}

static inline const char *read_plain_name(const Reader *reader, const char *at, const Name **name)
{
    const char *end = skip_marked_name(at);
    if (end == at)
        return read_word_of(reader, at, TOKEN_NAME, name);
    *name = names_intern_padded(reader->parser->names, (Slice){at, (size_t)(end - at)});
    return end;
}

// Operands

static const char *read_literal(const Reader *reader, const char *at, Constant *value)
{
    Parser *parser = reader->parser;
    const char *end = skip_word(at);
    Slice text = {at, (size_t)(end - at)};
    switch (classify(reader, at, end)) {
    case TOKEN_INTEGER:
        *value = constant_of_integer(parser, text, span_of(reader, at, end));
        break;
    case TOKEN_SINGLE:
        *value = constant_of_single(text);
        break;
    case TOKEN_DOUBLE:
        *value = constant_of_double(parser, text, span_of(reader, at, end));
        break;
    default:
        return NULL;
    }
    return value->is_unknown ? NULL : end;
}

static inline const char *read_integer(const char *at, uint64_t *value)
{
    bool is_negative = *at == '-';
    at = read_decimal(at + is_negative, SAFE_DIGITS, value);
    *value = is_negative ? -*value : *value;
    return at;
}

static const char *read_immediate(const Reader *reader, const char *at, Operand **operand)
{
    Constant value = {.kind = OPERAND_INTEGER};
    const char *end = read_integer(at, &value.bits);
    if (!end && *at != '-')
        end = read_literal(reader, at, &value);
    if (end)
        *operand = build_immediate(reader->parser, value, span_of(reader, at, end));
    return end;
}

static inline const char *read_name(const Reader *reader, const char *at, Operand **operand)
{
    const Name *name;
    const char *end = read_plain_name(reader, at, &name);
    if (!end)
        return NULL;
    *operand = build_operand(reader->parser, OPERAND_NAME, span_of(reader, at, end));
    (*operand)->name = name;
    return end;
}

static inline const char *read_element(const Reader *reader, const char *at, Operand **operand)
{
    return ascii_is_digit(*at) || *at == '-' ? read_immediate(reader, at, operand)
                                             : read_name(reader, at, operand);
}

static const char *read_address(const Reader *reader, const char *start, Operand **operand)
{
    Operand *base;
    const char *at = read_name(reader, start + 1, &base);
    if (at && *at == '+') {
        uint64_t offset;
        if (!(at = read_integer(at + 1, &offset)))
            return NULL;
        base->kind = OPERAND_OFFSET;
        base->integer = (int64_t)offset;
        base->span.end = (uint32_t)(at - reader->text);
    }
    if (!at || *at++ != ']')
        return NULL;
    *operand =
        build_group(reader->parser, OPERAND_ADDRESS, operands_of(base), span_of(reader, start, at));
    return at;
}

// {a, b} or (a, b)
static const char *read_group(const Reader *reader, const char *start, Operand **operand)
{
    bool is_vector = *start == '{';
    OperandList elements = {0};
    const char *at = start;
    Operand **link = &elements.first;
    do {
        if (!(at = read_element(reader, skip_blanks(at + 1), link)))
            return NULL;
        link = &(*link)->next;
        elements.count++;
        at = skip_blanks(at);
    } while (*at == ',');
    if (*at++ != (is_vector ? '}' : ')'))
        return NULL;
    *operand = build_group(reader->parser, is_vector ? OPERAND_VECTOR : OPERAND_LIST, elements,
                           span_of(reader, start, at));
    return at;
}

// Reads up to and including the semicolon.
static inline const char *read_operands(const Reader *reader, const char *at,
                                        Instruction *instruction)
{
    if (*at == ';')
        return at + 1;
    for (Operand **link = &instruction->operands;; link = &(*link)->next) {
        at = *at == '['   ? read_address(reader, at, link)
             : *at == '{' ? read_group(reader, at, link)
                          : read_element(reader, at, link);
        if (at && *at == '|' && !instruction->operand_count && (*link)->kind == OPERAND_NAME) {
            link = &(*link)->next;
            instruction->operand_count++;
            if ((at = read_name(reader, at + 1, link)))
                (*link)->flags = OPERAND_PIPED;
        }
        if (!at)
            return NULL;
        instruction->operand_count++;
        if (*at != ',') {
            at = skip_blanks(at);
            return *at == ';' ? at + 1 : NULL;
        }
        at = skip_blanks(at + 1);
    }
}

// The same for a direct call: (results), name, (arguments);
static const char *read_call_operands(const Reader *reader, const char *at,
                                      Instruction *instruction)
{
    Operand **link = &instruction->operands;
    if (*at == '(') {
        if (!(at = read_group(reader, at, link)) || *at != ',')
            return NULL;
        at = skip_blanks(at + 1);
        link = &(*link)->next;
        instruction->operand_count++;
    }
    if (!(at = read_name(reader, at, link)) || *at != ',')
        return NULL;
    at = skip_blanks(at + 1);
    if (*at != '(' || !(at = read_group(reader, at, &(*link)->next)))
        return NULL;
    instruction->operand_count += 2;
    return *at == ';' ? at + 1 : NULL;
}

// Statements

static const char *read_guard(const Reader *reader, const char *at, Operand **guard)
{
    bool is_inverted = *at == '!';
    const char *end = read_name(reader, at + is_inverted, guard);
    if (end && is_inverted)
        build_prefixed(*guard, OPERAND_INVERTED, span_of(reader, at, end));
    return end;
}

// A label and a .loc have no sign at their end, so it takes the next token to show that they do
// end.
static inline bool is_followed_by_statement(const Reader *reader, const char *at)
{
    at = skip_gap(reader, at);
    if (*at == '.')
        return starts_with(reader, at, ".loc") || starts_with(reader, at, ".pragma");
    return is_in_word(*at) || *at == '@' || *at == '{' || *at == '}';
}

static inline const char *read_instruction_or_label(const Reader *reader, const char *start,
                                                    Node **node)
{
    Operand *guard = NULL;
    const char *at = start;
    if (*at == '@') {
        if (!(at = read_guard(reader, at + 1, &guard)))
            return NULL;
        at = skip_blanks(at);
    }
    const Name *word;
    TokenKind kind = TOKEN_NAME;
    const char *end =
        *at == '$' ? read_plain_name(reader, at, &word) : read_word(reader, at, &word, &kind);
    bool is_call = kind == TOKEN_CALL || kind == TOKEN_DOTTED_CALL;
    if (!end || (kind != TOKEN_NAME && kind != TOKEN_DOTTED_NAME && !is_call))
        return NULL;
    Span span = span_of(reader, at, end);
    if (*end == ':') {
        if (guard || kind != TOKEN_NAME || !is_followed_by_statement(reader, ++end))
            return NULL;
        *node = build_named(reader->parser, NODE_LABEL, (Identifier){word, span},
                            span_of(reader, at, end));
        return end;
    }
    *node = arena_allocate(reader->parser->tree, sizeof **node);
    Instruction *instruction = &(*node)->instruction;
    *instruction = (Instruction){
        .guard = guard, .opcode = word, .opcode_span = span, .attached_length = word->length};
    end = is_call ? read_call_operands(reader, skip_blanks(end), instruction)
                  : read_operands(reader, skip_blanks(end), instruction);
    if (!end)
        return NULL;
    (*node)->kind = NODE_INSTRUCTION;
    (*node)->next = NULL;
    (*node)->span = instruction->span = span_of(reader, start, end);
    return end;
}

static inline const char *read_number(const Reader *reader, const char *at, Number *number)
{
    if (!at || !is_blank(*at))
        return NULL;
    const char *end = read_decimal(++at, SMALL_DIGITS, &number->value);
    if (end)
        number->span = span_of(reader, at, end);
    return end;
}

static inline const char *read_place(const Reader *reader, const char *at, SourceMark *mark)
{
    Number file, line, column;
    at = read_number(reader, at, &file);
    at = read_number(reader, at, &line);
    if ((at = read_number(reader, at, &column)))
        *mark = build_mark(file, line, column);
    return at;
}

static const char *read_inlining(const Reader *reader, const char *at, SourceMark *mark)
{
    static const char before[] = ", function_name ", after[] = ", inlined_at";
    if (!starts_with(reader, at, before))
        return NULL;
    const char *start = at + strlen(before);
    const Name *name;
    const char *end = read_plain_name(reader, start, &name);
    if (!end || !starts_with(reader, end, after))
        return NULL;
    SourceMark caller;
    if ((at = read_place(reader, end + strlen(after), &caller)))
        build_inlining(mark, (Identifier){name, span_of(reader, start, end)}, &caller);
    return at;
}

static const char *read_loc(const Reader *reader, const char *start, Node **node)
{
    SourceMark mark;
    const char *at = read_place(reader, start + strlen(".loc"), &mark);
    if (at && *at == ',')
        at = read_inlining(reader, at, &mark);
    if (!at || !is_blank(*at) || !is_followed_by_statement(reader, at))
        return NULL;
    *node = build_loc(reader->parser, &mark, span_of(reader, start, at));
    return at;
}

static const char *read_dimension(const Reader *reader, const char *start, Numbers *dimensions)
{
    Number size;
    const char *end = read_decimal(start + 1, SMALL_DIGITS, &size.value);
    if (!end || *end != ']')
        return NULL;
    size.span = span_of(reader, start + 1, end);
    *dimensions = build_numbers(reader->parser, *dimensions, size);
    return end + 1;
}

// As in `.reg .pred p;` and `.param .align 8 .b8 param0[16];`.
static const char *read_declaration(const Reader *reader, const char *start, Node **node)
{
    Parser *parser = reader->parser;
    const Name *space, *type;
    Identifier name;
    TokenKind kind;
    const char *space_end = read_word(reader, start, &space, &kind);
    if (!space_end || (kind != TOKEN_REG && kind != TOKEN_SPACE))
        return NULL;
    const char *type_start = skip_blanks(space_end);
    Number alignment = {0};
    if (starts_with(reader, type_start, ".align")) {
        if (!(type_start = read_number(reader, type_start + strlen(".align"), &alignment)))
            return NULL;
        type_start = skip_blanks(type_start);
    }
    const char *type_end = read_word_of(reader, type_start, TOKEN_TYPE, &type);
    if (!type_end)
        return NULL;
    const char *name_start = skip_blanks(type_end);
    const char *end = read_plain_name(reader, name_start, &name.name);
    if (!end)
        return NULL;
    name.span = span_of(reader, name_start, end);
    Numbers dimensions = {0};
    if ((*end == '[' && !(end = read_dimension(reader, end, &dimensions))) || *end++ != ';')
        return NULL;

    Variable *variable =
        build_alignment(build_declarator(parser, name, dimensions, NULL), alignment);
    build_space(variable, name_slice(space), span_of(reader, start, space_end));
    build_type(variable, name_slice(type), span_of(reader, type_start, type_end));
    variable->span = span_of(reader, start, end);
    *node = build_node(parser, NODE_VARIABLES, variable->span);
    (*node)->variables = variable;
    return end;
}

// Not the body's own, nor one that is nested too deep.
static const char *read_brace(const Reader *reader, const char *at, Node **node)
{
    Parser *parser = reader->parser;
    bool opens = *at == '{';
    if (parser->depth == (opens ? MAX_SCOPE_DEPTH : 0))
        return NULL;
    *node =
        build_node(parser, opens ? NODE_OPEN_SCOPE : NODE_CLOSE_SCOPE, span_of(reader, at, at + 1));
    return at + 1;
}

static inline const char *read_statement(const Reader *reader, const char *at, Node **node)
{
    if (*at == '.')
        return starts_with(reader, at, ".loc") ? read_loc(reader, at, node)
                                               : read_declaration(reader, at, node);
    return *at == '{' || *at == '}' ? read_brace(reader, at, node)
                                    : read_instruction_or_label(reader, at, node);
}

INLINE_CALLEES void shortcut_statements(Parser *parser)
{
    const Reader reader = reader_of(parser);
    for (const char *at = reader.text + parser->position;;) {
        Node *node = NULL;
        tree_prefetch_beyond(parser->tree->cursor);
        at = read_statement(&reader, skip_gap(&reader, at), &node);
        if (!at || at > reader.end)
            return;
        parser_append(parser, node);
        parser->position = node->span.end;
        parser->last_start = node->kind == NODE_LOC ? TOKEN_LOC : TOKEN_NAME;
    }
}

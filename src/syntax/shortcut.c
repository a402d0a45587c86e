// Nearly all of a large file is plain instructions, labels, .loc lines and section data. Read
// directly they cost a fraction of what tokens and reductions do. A shortcut reports nothing: at
// anything unusual it gives up, and the grammar reads that unit from its start. So this file can
// change the speed but never the language, and a test compares its trees with the grammar's.
//
// Each reader returns the end of what it has read, or NULL. The NUL after the text stops them all.
#include "syntax/build.h"

// So many decimal digits always fit in 63 bits, and in 32.
enum { SAFE_DIGITS = 18, SMALL_DIGITS = 9 };

enum { BLANK = 1, DIGIT = 2, WORD = 4 };

#define TEN(class) class, class, class, class, class, class, class, class, class, class
static const uint8_t classes[256] = {
    ['\t'] = BLANK,
    ['\n'] = BLANK,
    ['\r'] = BLANK,
    [' '] = BLANK,
    ['$'] = WORD,
    ['%'] = WORD,
    ['.'] = WORD,
    ['_'] = WORD,
    ['0'] = TEN(DIGIT | WORD),
    ['A'] = TEN(WORD),
    TEN(WORD),
    WORD,
    WORD,
    WORD,
    WORD,
    WORD,
    WORD,
    ['a'] = TEN(WORD),
    TEN(WORD),
    WORD,
    WORD,
    WORD,
    WORD,
    WORD,
    WORD,
};

typedef struct {
    Parser *parser;
    const char *text; // where offsets count from
    const char *end;
} Reader;

static inline bool is(char byte, unsigned class)
{
    return classes[(unsigned char)byte] & class;
}

static inline const char *skip(const char *at, unsigned class)
{
    while (is(*at, class))
        at++;
    return at;
}

static inline Span span_of(const Reader *reader, const char *start, const char *end)
{
    return (Span){(uint32_t)(start - reader->text), (uint32_t)(end - reader->text)};
}

static inline bool starts_with(const Reader *reader, const char *at, const char *prefix)
{
    size_t length = strlen(prefix);
    return reader->end - at >= (ptrdiff_t)length && memcmp(at, prefix, length) == 0;
}

// Skips blanks and line comments.
static inline const char *skip_gap(const Reader *reader, const char *at)
{
    for (;;) {
        at = skip(at, BLANK);
        if (at[0] != '/' || at[1] != '/' || at >= reader->end)
            return at;
        const char *line_end = memchr(at, '\n', (size_t)(reader->end - at));
        if (!line_end)
            return at;
        at = line_end;
    }
}

// The token that the scanner makes of exactly these bytes, or TOKEN_STRAY.
static TokenKind classify(const Reader *reader, const char *start, const char *end)
{
    uint32_t length;
    TokenKind kind = lexer_match(reader->parser->scanner.lexer, (char *)start, &length);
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
    const char *end = skip(at, WORD);
    while (end[0] == ':' && end[1] == ':')
        end = skip(end + 2, WORD);
    if (end == at)
        return NULL;
    *word = names_intern(parser->names, (Slice){at, (size_t)(end - at)});
    *kind = (*word)->id < parser->word_kinds.capacity ? parser->word_kinds.items[(*word)->id] : 0;
    if (!*kind)
        *kind = classify_new_word(reader, *word, at);
    return end;
}

static inline const char *read_decimal(const char *at, ptrdiff_t most_digits, uint64_t *value)
{
    const char *end = at;
    for (*value = 0; is(*end, DIGIT); end++)
        *value = *value * 10 + (uint64_t)(*end - '0');
    bool is_octal = *at == '0' && end - at > 1;
    return end == at || end - at > most_digits || is_octal || is(*end, WORD) ? NULL : end;
}

// Operands

static const char *read_literal(const Reader *reader, const char *at, Constant *value)
{
    Parser *parser = reader->parser;
    const char *end = skip(at, WORD);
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
    TokenKind kind;
    const char *end = read_word(reader, at, &name, &kind);
    if (!end || kind != TOKEN_NAME)
        return NULL;
    *operand = build_operand(reader->parser, OPERAND_NAME, span_of(reader, at, end));
    (*operand)->name = name;
    return end;
}

static inline const char *read_element(const Reader *reader, const char *at, Operand **operand)
{
    return is(*at, DIGIT) || *at == '-' ? read_immediate(reader, at, operand)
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

static const char *read_vector(const Reader *reader, const char *start, Operand **operand)
{
    OperandList elements = {0};
    const char *at = start;
    Operand **link = &elements.first;
    do {
        if (!(at = read_element(reader, skip(at + 1, BLANK), link)))
            return NULL;
        link = &(*link)->next;
        elements.count++;
        at = skip(at, BLANK);
    } while (*at == ',');
    if (*at++ != '}')
        return NULL;
    *operand = build_group(reader->parser, OPERAND_VECTOR, elements, span_of(reader, start, at));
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
             : *at == '{' ? read_vector(reader, at, link)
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
            at = skip(at, BLANK);
            return *at == ';' ? at + 1 : NULL;
        }
        at = skip(at + 1, BLANK);
    }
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
    return is(*at, WORD) || *at == '@' || *at == '{' || *at == '}';
}

static inline const char *read_instruction_or_label(const Reader *reader, const char *start,
                                                    Node **node)
{
    Operand *guard = NULL;
    const char *at = start;
    if (*at == '@') {
        if (!(at = read_guard(reader, at + 1, &guard)))
            return NULL;
        at = skip(at, BLANK);
    }
    const Name *word;
    TokenKind kind;
    const char *end = read_word(reader, at, &word, &kind);
    if (!end || (kind != TOKEN_NAME && kind != TOKEN_DOTTED_NAME))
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
    if (!(end = read_operands(reader, skip(end, BLANK), instruction)))
        return NULL;
    (*node)->kind = NODE_INSTRUCTION;
    (*node)->next = NULL;
    (*node)->span = instruction->span = span_of(reader, start, end);
    return end;
}

static inline const char *read_number(const Reader *reader, const char *at, Number *number)
{
    if (!at || !is(*at, BLANK))
        return NULL;
    const char *end = read_decimal(++at, SMALL_DIGITS, &number->value);
    if (end)
        number->span = span_of(reader, at, end);
    return end;
}

static const char *read_inlining(const Reader *reader, const char *at, SourceMark *mark)
{
    static const char before[] = ", function_name ", after[] = ", inlined_at";
    if (!starts_with(reader, at, before))
        return NULL;
    const char *name = at + strlen(before);
    TokenKind kind;
    at = read_word(reader, name, &mark->function_name.name, &kind);
    if (!at || kind != TOKEN_NAME || !starts_with(reader, at, after))
        return NULL;
    mark->function_name.span = span_of(reader, name, at);
    at = read_number(reader, at + strlen(after), &mark->inlined_file);
    at = read_number(reader, at, &mark->inlined_line);
    return read_number(reader, at, &mark->inlined_column);
}

static const char *read_loc(const Reader *reader, const char *start, Node **node)
{
    if (!starts_with(reader, start, ".loc"))
        return NULL;
    SourceMark *mark = ARENA_NEW(reader->parser->tree, SourceMark);
    const char *at = read_number(reader, start + strlen(".loc"), &mark->file);
    at = read_number(reader, at, &mark->line);
    at = read_number(reader, at, &mark->column);
    if (at && *at == ',')
        at = read_inlining(reader, at, mark);
    if (!at || !is(*at, BLANK) || !is_followed_by_statement(reader, at))
        return NULL;
    *node = build_loc(reader->parser, mark, span_of(reader, start, at));
    return at;
}

static Reader reader_of(Parser *parser)
{
    const char *text = parser->scanner.source->bytes;
    return (Reader){parser, text, text + parser->scanner.end};
}

void shortcut_statements(Parser *parser)
{
    const Reader reader = reader_of(parser);
    for (const char *at = reader.text + parser->position;;) {
        Node *node = NULL;
        at = skip_gap(&reader, at);
        at = *at == '.' ? read_loc(&reader, at, &node)
                        : read_instruction_or_label(&reader, at, &node);
        if (!at || at > reader.end)
            return;
        *parser->tail = node;
        parser->tail = &node->next;
        parser->position = node->span.end;
        parser->last_start = node->kind == NODE_LOC ? TOKEN_LOC : TOKEN_NAME;
    }
}

// Sections

// Reads the type and the blank after it.
static inline const char *read_data_type(const Reader *reader, const char *at, uint64_t *highest)
{
    if (starts_with(reader, at, ".b8 ")) {
        *highest = UINT8_MAX;
        return at + strlen(".b8 ");
    }
    *highest = UINT32_MAX;
    bool is_wide = starts_with(reader, at, ".b32 ") || starts_with(reader, at, ".b64 ");
    return is_wide ? at + strlen(".b32 ") : NULL;
}

static inline const char *read_data(const Reader *reader, const char *at)
{
    uint64_t highest, value;
    if (!(at = read_data_type(reader, at, &highest)))
        return NULL;
    if (highest > UINT8_MAX && !is(*at, DIGIT)) {
        const char *end = skip(at, WORD);
        return classify(reader, at, end) == TOKEN_NAME ? end : NULL;
    }
    for (;; at++) {
        if (!(at = read_decimal(at, SAFE_DIGITS, &value)) || value > highest)
            return NULL;
        if (*at != ',')
            return at;
    }
}

void shortcut_section_data(Parser *parser)
{
    const Reader reader = reader_of(parser);
    for (const char *at = skip_gap(&reader, reader.text + parser->position);;) {
        const char *end = read_data(&reader, at);
        if (!end || !is(*end, BLANK))
            return;
        at = skip_gap(&reader, end);
        if (at >= reader.end || !(is(*at, WORD) || *at == '}'))
            return;
        parser->position = (uint32_t)(end - reader.text);
    }
}

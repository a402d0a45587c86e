// Repairs of words: misspelt directives, types from other languages, and the order of a
// declaration.
#include "base/spelling.h"
#include "syntax/build.h"
#include "syntax/bytes.h"
#include "syntax/recover.h"

// What people write for a keyword, without its dot. Sized integers follow a pattern instead.
static const char synonyms[][2][12] = {
    {"bool", "pred"},       {"predicate", "pred"}, {"i1", "pred"},      {"b1", "pred"},
    {"byte", "b8"},         {"char", "s8"},        {"uchar", "u8"},     {"short", "s16"},
    {"ushort", "u16"},      {"int", "s32"},        {"uint", "u32"},     {"unsigned", "u32"},
    {"word", "b32"},        {"long", "s64"},       {"ulong", "u64"},    {"size_t", "u64"},
    {"quad", "b64"},        {"half", "f16"},       {"fp16", "f16"},     {"float16", "f16"},
    {"half2", "f16x2"},     {"float", "f32"},      {"fp32", "f32"},     {"float32", "f32"},
    {"double", "f64"},      {"fp64", "f64"},       {"float64", "f64"},  {"kernel", "entry"},
    {"function", "func"},   {"globl", "visible"},  {"register", "reg"}, {"constant", "const"},
    {"external", "extern"},
};

// Formats that instructions name, but that are kept in untyped registers.
static const struct {
    char name[8];
    uint8_t bits;
} formats[] = {
    {"bf16", 16},   {"bf16x2", 32}, {"tf32", 32},   {"e4m3", 8},    {"e5m2", 8},   {"e4m3x2", 16},
    {"e5m2x2", 16}, {"e2m1x2", 8},  {"e2m3x2", 16}, {"e3m2x2", 16}, {"ue8m0", 8},  {"ue8m0x2", 16},
    {"e4m3x4", 32}, {"e5m2x4", 32}, {"u16x2", 32},  {"s16x2", 32},  {"f32x2", 64},
};

static TokenKind kind_of_keyword(Slice word)
{
    if (scalar_find(word) != SCALAR_NONE)
        return TOKEN_TYPE;
    for (TokenKind kind = TOKEN_ADDRESS_SIZE; token_is_keyword(kind); kind++)
        if (slice_is(word, token_name(kind) + 1))
            return kind;
    if (slice_is(word, "v2") || slice_is(word, "v4"))
        return TOKEN_VECTOR;
    Space space = space_find(word);
    return space != SPACE_NONE && space != SPACE_SREG ? TOKEN_SPACE : TOKEN_WORD;
}

static void replace_word(const SyntaxError *error, TokenRepair *repair, const char *keyword)
{
    const char *text = string_format(error->arena, ".%s", keyword);
    repair->title = string_format(error->arena, "write %s", text);
    repair_patch(error, repair, repair->span, kind_of_keyword(slice_of(keyword)), text);
}

// The type for i32, uint8_t, u24 and their like: the next width that PTX has.
static Scalar sized_integer(Slice word)
{
    static const struct {
        char prefix[5];
        TypeKind kind;
    } prefixes[] = {{"uint", KIND_UNSIGNED}, {"int", KIND_SIGNED}, {"u", KIND_UNSIGNED},
                    {"s", KIND_SIGNED},      {"i", KIND_SIGNED},   {"b", KIND_UNTYPED}};
    word.length -= slice_ends_with(word, "_t") ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!slice_starts_with(word, prefixes[i].prefix))
            continue;
        unsigned bits = 0, width = 8;
        size_t at = strlen(prefixes[i].prefix);
        for (; at < word.length && bits <= 128 && ascii_is_digit(word.bytes[at]); at++)
            bits = bits * 10 + (unsigned)(word.bytes[at] - '0');
        if (!bits || bits > 128 || at < word.length)
            return SCALAR_NONE;
        while (width < bits)
            width *= 2;
        return scalar_of(width == 128 ? KIND_UNTYPED : prefixes[i].kind, width);
    }
    return SCALAR_NONE;
}

static const char *type_meant_by(Slice word, const char **reason)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (slice_is(word, formats[i].name)) {
            *reason = "is a type only for instructions, and its values are declared as";
            return scalar_name(scalar_of(KIND_UNTYPED, formats[i].bits));
        }
    Scalar scalar = sized_integer(word);
    *reason = "is not a type that can be declared; the nearest is";
    return scalar == SCALAR_NONE ? NULL : scalar_name(scalar);
}

// A typo may be near several keywords, of which the grammar will take only some.
static void propose_nearest(const SyntaxError *error, Repairs *repairs, Span span, Slice word)
{
    Strings keywords = {0};
    for (TokenKind kind = TOKEN_ADDRESS_SIZE; token_is_keyword(kind); kind++)
        VECTOR_PUSH(error->arena, &keywords, token_name(kind) + 1);
    for (Space space = SPACE_CONST; space < SPACE_COUNT; space++)
        VECTOR_PUSH(error->arena, &keywords, space_name(space));
    for (Scalar scalar = SCALAR_PRED; scalar < SCALAR_COUNT; scalar++)
        VECTOR_PUSH(error->arena, &keywords, scalar_name(scalar));
    for (int round = 0; round < 3; round++) {
        Nearest nearest = {.written = word};
        const char **best = NULL;
        VECTOR_EACH (const char *, keyword, &keywords)
            if (**keyword && nearest_offer(&nearest, *keyword))
                best = keyword;
        if (!best)
            return;
        bool is_case = nearest.distance < SPELLING_EDIT;
        replace_word(error,
                     repair_add(error, repairs, is_case ? REPAIR_CERTAIN : REPAIR_LIKELY, span,
                                "PTX has no .%.*s; did you mean .%s?", SLICE_ARGS(word), *best),
                     *best);
        *best = "";
    }
}

static void propose_keyword(const SyntaxError *error, Repairs *repairs, Token token)
{
    bool has_dot = token.kind == TOKEN_WORD;
    if (!has_dot && token.kind != TOKEN_NAME && token.kind != TOKEN_DOTTED_NAME)
        return;
    Slice rest = has_dot ? without_dot(token.text) : token.text, word = slice_split(&rest, '.');
    Slice written = {token.text.bytes, word.length + has_dot};
    Span span = token.span;
    span.end = MIN(span.end, span.start + (uint32_t)written.length);
    if (kind_of_keyword(word) != TOKEN_WORD) {
        replace_word(error,
                     repair_add(error, repairs, REPAIR_CERTAIN, span, "missing '.' before %.*s",
                                SLICE_ARGS(word)),
                     slice_copy(error->arena, word));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (slice_is(word, synonyms[i][0]))
            replace_word(error,
                         repair_add(error, repairs, REPAIR_LIKELY, span,
                                    "PTX has no %.*s; its word for that is .%s",
                                    SLICE_ARGS(written), synonyms[i][1]),
                         synonyms[i][1]);
    const char *reason, *type = type_meant_by(word, &reason);
    if (type)
        replace_word(error,
                     repair_add(error, repairs, REPAIR_LIKELY, span, "%.*s %s .%s",
                                SLICE_ARGS(written), reason, type),
                     type);
    Slice qualifier = word, space = slice_split(&qualifier, ':');
    if (space.length < word.length && space_find(space) != SPACE_NONE)
        replace_word(error,
                     repair_add(error, repairs, REPAIR_CERTAIN, span,
                                "%.*s is only for instructions; a declaration says .%.*s",
                                SLICE_ARGS(written), SLICE_ARGS(space)),
                     slice_copy(error->arena, space));
    if (has_dot && !type)
        propose_nearest(error, repairs, span, word);
}

// `.version` and its number are one token, so any typo in them leaves two others.
static void propose_version(const SyntaxError *error, Repairs *repairs)
{
    Token word = error->refused, number = error->next;
    if (error->count > 1 || (word.kind != TOKEN_WORD && word.kind != TOKEN_NAME) ||
        (number.kind != TOKEN_INTEGER && number.kind != TOKEN_DOUBLE) ||
        spelling_distance(word.text, slice_of(".version")) == SPELLING_UNRELATED)
        return;
    Slice minor = number.text, major = slice_split(&minor, '.');
    minor = minor.length ? minor : slice_of("0");
    const char *text =
        string_format(error->arena, ".version %.*s.%.*s", SLICE_ARGS(major), SLICE_ARGS(minor));
    if (strspn(text, ".version 0123456789") < strlen(text) || !major.length)
        return;
    TokenRepair *repair =
        repair_add(error, repairs, REPAIR_LIKELY, span_join(word.span, number.span),
                   "a version is written on one line, as in %s", text);
    repair->title = string_format(error->arena, "write %s", text);
    repair_patch(error, repair, repair->span, TOKEN_VERSION, text);
}

// Moves `moved`, which ends with the refused token or its number, before the token at `index`.
static void propose_move(const SyntaxError *error, Repairs *repairs, int index, Token last)
{
    Token moved = error->refused, anchor = error->tokens[index];
    Span span = span_join(moved.span, last.span), place = span_at(anchor.span.start);
    Slice text = source_slice(error->parser->scanner.source, span);
    TokenRepair *repair =
        repair_add(error, repairs, REPAIR_CERTAIN, span, "%.*s must come before %.*s",
                   SLICE_ARGS(moved.text), SLICE_ARGS(anchor.text));
    repair->title = "move it there";
    repair_patch(error, repair, place, moved.kind, slice_copy(error->arena, moved.text));
    if (last.span.start != moved.span.start)
        repair_patch(error, repair, place, last.kind, slice_copy(error->arena, last.text));
    repair_patch(error, repair, span, TOKEN_BLANK, "");
    repair_edit(error, repair, place, string_format(error->arena, "%.*s ", SLICE_ARGS(text)));
    repair_edit(error, repair, (Span){error->previous.span.end, span.end}, "");
}

static void propose_order(const SyntaxError *error, Repairs *repairs)
{
    TokenKind kind = error->refused.kind;
    if (!token_is_keyword(kind) && kind != TOKEN_VECTOR)
        return;
    Token last = kind == TOKEN_ALIGN ? error->next : error->refused;
    for (int index = error->count - 2; index >= MAX(0, error->count - 5); index--)
        if (token_has_dot(error->tokens[index]) &&
            !is_line_break_between(error->parser, error->tokens[index], error->refused))
            propose_move(error, repairs, index, last);
}

static void propose_state_space(const SyntaxError *error, Repairs *repairs)
{
    Token type = error->refused, next = error->next;
    if ((type.kind != TOKEN_TYPE && type.kind != TOKEN_VECTOR) || error_is_in_instruction(error) ||
        error->previous.kind == TOKEN_TYPE)
        return;
    Span place = span_at(type.span.start);
    if (next.kind == TOKEN_SPACE || next.kind == TOKEN_REG) {
        const char *space = slice_copy(error->arena, next.text);
        TokenRepair *repair = repair_add(error, repairs, REPAIR_CERTAIN, next.span,
                                         "%s must come before %.*s", space, SLICE_ARGS(type.text));
        repair->title = "swap them";
        repair_patch(error, repair, type.span, next.kind, space);
        repair_patch(error, repair, next.span, type.kind, slice_copy(error->arena, type.text));
        return;
    }
    bool is_parameter =
        error->previous.kind == TOKEN_OPEN_PAREN || error->previous.kind == TOKEN_COMMA;
    bool is_register = !is_parameter && error->parser->place == TOKEN_IN_BODY;
    const char *space = is_parameter ? ".param" : is_register ? ".reg" : ".global";
    TokenRepair *repair = repair_add(error, repairs, REPAIR_LIKELY, type.span,
                                     "a declaration needs a state space, such as %s, before %.*s",
                                     space, SLICE_ARGS(type.text));
    repair->title = string_format(error->arena, "add %s", space);
    repair_patch(error, repair, place, is_register ? TOKEN_REG : TOKEN_SPACE, space);
    repair_edit(error, repair, place, string_format(error->arena, "%s ", space));
}

static void propose_type(const SyntaxError *error, Repairs *repairs)
{
    Token token = error->refused;
    if (!error_expects(error, TOKEN_TYPE) || error_expects(error, TOKEN_NAME) ||
        error_is_in_instruction(error) || error->parser->place == TOKEN_IN_SECTION)
        return;
    TokenRepair *repair;
    if (token.kind == TOKEN_NAME) {
        repair = repair_add(error, repairs, REPAIR_GUESSED, token.span,
                            "%.*s needs a type before it, such as .b32", SLICE_ARGS(token.text));
        repair_patch(error, repair, span_at(token.span.start), TOKEN_TYPE, ".b32");
    } else if (token.kind == TOKEN_WORD && slice_starts_with(token.text, ".v") &&
               error->next.kind == TOKEN_TYPE) {
        repair = repair_add(error, repairs, REPAIR_GUESSED, token.span,
                            "a vector is declared .v2 or .v4, not %.*s", SLICE_ARGS(token.text));
        repair->help = "use an array, or separate registers in braces";
        repair_patch(error, repair, token.span, TOKEN_VECTOR, ".v4");
    } else if (token.kind == TOKEN_WORD) {
        repair = repair_add(error, repairs, REPAIR_GUESSED, token.span,
                            "%.*s is not a type that can be declared", SLICE_ARGS(token.text));
        repair->help = "the types are .pred, .b8 to .b128, .u8 to .u64, .s8 to .s64, .f16, .f16x2, "
                       ".f32 and .f64";
        repair_patch(error, repair, token.span, TOKEN_TYPE, ".b32");
    }
}

void propose_words(const SyntaxError *error, Repairs *repairs)
{
    propose_version(error, repairs);
    propose_keyword(error, repairs, error->refused);
    // Without its dot, `reg .b32 x<2>` has passed for an instruction so far.
    if (error->count > 1 && token_is_name(error->first.kind))
        propose_keyword(error, repairs, error->first);
    propose_order(error, repairs);
    propose_state_space(error, repairs);
    propose_type(error, repairs);
}

// Reads the type at the start of a declaration or in a cast: its keywords, names and stars.
#include "host/cuda/arithmetic.h"
#include "host/cuda/scan.h"

static CType integer(unsigned size, bool is_unsigned)
{
    return size ? (CType){CTYPE_INTEGER, (uint8_t)size, .is_unsigned = is_unsigned} : (CType){0};
}

static CType scalar_named(const CUnit *unit, Slice name)
{
    static const struct {
        const char *name;
        CTypeKind kind;
        uint8_t size;
    } TYPES[] = {
        {"int8_t", CTYPE_INTEGER, 1},   {"int16_t", CTYPE_INTEGER, 2},
        {"int32_t", CTYPE_INTEGER, 4},  {"int64_t", CTYPE_INTEGER, 8},
        {"intptr_t", CTYPE_INTEGER, 8}, {"ptrdiff_t", CTYPE_INTEGER, 8},
        {"char", CTYPE_INTEGER, 1},     {"short", CTYPE_INTEGER, 2},
        {"int", CTYPE_INTEGER, 4},      {"longlong", CTYPE_INTEGER, 8},
        {"float", CTYPE_FLOAT, 4},      {"double", CTYPE_FLOAT, 8},
    };
    if (slice_is(name, "size_t"))
        return integer(8, true);
    bool is_unsigned = slice_starts_with(name, "u");
    name = (Slice){name.bytes + is_unsigned, name.length - is_unsigned};
    if (slice_is(name, "long"))
        return integer(unit->long_size, is_unsigned);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (name.length && name.bytes[0] == TYPES[i].name[0] && slice_is(name, TYPES[i].name))
            return (CType){
                .kind = TYPES[i].kind, .size = TYPES[i].size, .is_unsigned = is_unsigned};
    return (CType){0};
}

CType type_of_component(const CUnit *unit, const Name *vector)
{
    bool is_vector = vector->stem && vector->length == vector->stem->length + 1 &&
                     vector->number >= 1 && vector->number <= 4;
    return is_vector ? scalar_named(unit, name_slice(vector->stem)) : (CType){0};
}

CType type_named(const CUnit *unit, const Name *name)
{
    bool is_record =
        type_of_component(unit, name).kind ||
        (strchr("_hn", name->text[0]) &&
         words_match(
             "__half __half2 half half2 nv_bfloat16 __nv_bfloat16 __nv_bfloat162 nv_bfloat162",
             name_slice(name)));
    return is_record ? (CType){.kind = CTYPE_RECORD, .record = name}
                     : scalar_named(unit, name_slice(name));
}

CType keywords_type(const CUnit *unit, const TypeKeywords *keywords)
{
#define HAS(word) keywords->of[(word)-WORD_BOOL]
    if (HAS(WORD_VOID) || (HAS(WORD_DOUBLE) && HAS(WORD_LONG)))
        return (CType){0};
    if (HAS(WORD_BOOL))
        return BOOL_TYPE;
    if (HAS(WORD_FLOAT) || HAS(WORD_DOUBLE))
        return (CType){.kind = CTYPE_FLOAT, .size = HAS(WORD_FLOAT) ? 4 : 8};
    unsigned size = HAS(WORD_INT128)     ? 16
                    : HAS(WORD_LONG) > 1 ? 8
                    : HAS(WORD_LONG)     ? unit->long_size
                    : HAS(WORD_SHORT)    ? 2
                                         : 4;
    return integer(HAS(WORD_CHAR) ? 1 : size, HAS(WORD_UNSIGNED));
#undef HAS
}

// Reads a name such as a::b<c>::d as a type. Returns its end, or 0 if it is a variable's.
static uint32_t read_type_name(const CUnit *unit, const CScope *scope, uint32_t at, uint32_t end,
                               Specifiers *specifiers)
{
    const CToken *tokens = unit->tokens;
    at += tokens[at].word == WORD_SCOPE;
    const CDeclaration *declaration = unit_lookup(unit, scope, tokens[at].name, at);
    if (declaration && declaration->kind == DECLARED_VARIABLE)
        return 0;
    bool may_be_standard = !declaration;
    for (;;) {
        uint32_t name = at++;
        if (at < end && tokens[at].word == '<') {
            if (!(at = skip_angles(unit, at, end)))
                return 0;
            declaration = NULL;
            may_be_standard = false;
        }
        if (at + 1 >= end || tokens[at].word != WORD_SCOPE) {
            bool is_declared = declaration && declaration->kind == DECLARED_TYPE;
            specifiers->type = is_declared       ? declaration->value.type
                               : may_be_standard ? type_named(unit, tokens[name].name)
                                                 : (CType){0};
            specifiers->is_certainly_type = is_declared || specifiers->type.kind;
            return at;
        }
        at += tokens[at + 1].word == WORD_TEMPLATE ? 2 : 1;
        const CScope *members = declaration ? declaration->value.type.members : NULL;
        declaration = members ? scope_find(unit, members, tokens[at].name) : NULL;
        may_be_standard = string_equals(tokens[name].name->text, "std");
    }
}

// Returns false if the word is no such specifier.
static bool read_qualifier(Specifiers *specifiers, uint8_t word)
{
    specifiers->is_const |= word == WORD_CONST || word == WORD_CONSTEXPR;
    specifiers->is_constexpr |= word == WORD_CONSTEXPR;
    specifiers->is_typedef |= word == WORD_TYPEDEF;
    specifiers->is_shared |= word == WORD_SHARED;
    specifiers->is_in_device_memory |=
        word == WORD_SHARED || word == WORD_DEVICE || word == WORD_CONSTANT;
    return word == WORD_CONST || word == WORD_CONSTEXPR || word == WORD_TYPEDEF ||
           word == WORD_VOLATILE || word == WORD_STATIC || word == WORD_EXTERN ||
           word == WORD_INLINE || word == WORD_QUALIFIER || word == WORD_CLASS ||
           word == WORD_ENUM || (word >= WORD_CONSTANT && word <= WORD_SHARED);
}

// After a type, only a macro of a missing header can have led to a second one.
static bool begins_type(const CToken *token, const Specifiers *specifiers)
{
    if (token->word != WORD_IDENTIFIER)
        return token->word == WORD_SCOPE && !specifiers->has_type;
    return !specifiers->has_type || token[1].word == WORD_IDENTIFIER || token[1].word == '*' ||
           token[1].word == '&' || token[1].word == WORD_CONST;
}

Specifiers read_specifiers(const CUnit *unit, const CScope *scope, TokenRange range)
{
    Specifiers specifiers = {0};
    TypeKeywords keywords = {0};
    uint32_t at = range.start;
    while (at < range.end) {
        const CToken *token = &unit->tokens[at];
        if (token->word >= WORD_BOOL && token->word <= WORD_VOID) {
            keywords.of[token->word - WORD_BOOL] += keywords.of[token->word - WORD_BOOL] < 2;
            specifiers.type = keywords_type(unit, &keywords);
            specifiers.has_type = specifiers.is_certainly_type = true;
            at++;
        } else if (token->word == WORD_AUTO) {
            specifiers.has_type = specifiers.is_auto = true;
            at++;
        } else if (token->word == WORD_ATTRIBUTE || token->word == WORD_DECLTYPE) {
            specifiers.has_type |= token->word == WORD_DECLTYPE;
            at = skip_token(unit, at + 1);
        } else if (read_qualifier(&specifiers, token->word) ||
                   (token->word == '[' && token[1].word == '[') ||
                   (token->word == WORD_STRING && at > range.start)) {
            at = skip_token(unit, at);
        } else if (begins_type(token, &specifiers)) {
            if (!(at = read_type_name(unit, scope, at, range.end, &specifiers)))
                return (Specifiers){0};
            specifiers.has_type = true;
        } else {
            break;
        }
    }
    specifiers.range = (TokenRange){range.start, at};
    return specifiers;
}

uint32_t read_indirection(const CUnit *unit, uint32_t at, uint32_t end, CType *type)
{
    for (; at < end; at++) {
        const CToken *token = &unit->tokens[at];
        bool is_macro = token->word == WORD_IDENTIFIER && token[1].word == WORD_IDENTIFIER;
        if (token->word == '*')
            type->indirection += type->indirection < UINT8_MAX;
        else if (token->word != '&' && token->word != WORD_AND && token->word != WORD_CONST &&
                 token->word != WORD_VOLATILE && token->word != WORD_QUALIFIER &&
                 token->word != WORD_ELLIPSIS && !is_macro)
            break;
    }
    return at;
}

bool read_type(const CUnit *unit, const CScope *scope, TokenRange range, CType *type)
{
    Specifiers specifiers = read_specifiers(unit, scope, range);
    *type = specifiers.type;
    return specifiers.has_type &&
           read_indirection(unit, specifiers.range.end, range.end, type) == range.end &&
           (specifiers.is_certainly_type || specifiers.range.end < range.end);
}

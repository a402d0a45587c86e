// C++'s rules for numbers: literals, promotions, conversions and binary operators.
#include "host/cuda/arithmetic.h"

#include <stdlib.h>

bool type_is_integral(CType type)
{
    return !type.indirection && (type.kind == CTYPE_INTEGER || type.kind == CTYPE_BOOL);
}

bool type_is_arithmetic(CType type)
{
    return type_is_integral(type) || (!type.indirection && type.kind == CTYPE_FLOAT);
}

CValue cvalue_convert(CValue value, CType type)
{
    // A variable of a class such as std::integral_constant converts to a constant.
    value.is_variable &= type_is_arithmetic(value.type) || value.type.indirection;
    value.type = type;
    value.is_known &= type_is_integral(type) && type.size <= sizeof(int64_t);
    if (!value.is_known)
        return value;
    unsigned unused = 64 - 8 * type.size;
    uint64_t bits =
        type.kind == CTYPE_BOOL ? value.value != 0 : (uint64_t)value.value << unused >> unused;
    uint64_t sign = type.is_unsigned ? 0 : (uint64_t)1 << (63 - unused);
    value.value = (int64_t)((bits ^ sign) - sign);
    return value;
}

CValue cvalue_of_number(const Name *spelling, unsigned long_size)
{
    char digits[80];
    size_t length = 0;
    for (const char *at = spelling->text; *at && length + 1 < sizeof digits; at++)
        if (*at != '\'')
            digits[length++] = (char)(ascii_is_letter(*at) ? *at | 0x20 : *at);
    digits[length] = '\0';
    CValue number = {.is_rvalue = true};
    bool is_binary = strncmp(digits, "0b", 2) == 0;
    if (strpbrk(digits, strncmp(digits, "0x", 2) == 0 ? ".p" : ".e")) {
        char last = digits[length - 1];
        if (!strchr(digits, '_') && (last == 'f' || !ascii_is_letter(last)))
            number.type = (CType){.kind = CTYPE_FLOAT, .size = last == 'f' ? 4 : 8};
        return number;
    }
    char *suffix;
    uint64_t value = strtoull(digits + 2 * is_binary, &suffix, is_binary ? 2 : 0);
    if (suffix[strspn(suffix, "ul")])
        return number;
    bool may_be_unsigned = strchr(suffix, 'u') || digits[0] == '0';
    bool is_wide = strstr(suffix, "ll") || value > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    unsigned size = is_wide ? 8 : strchr(suffix, 'l') ? long_size : 4;
    if (!size)
        return number;
    bool is_unsigned = strchr(suffix, 'u') || value > (size == 8 ? INT64_MAX : INT32_MAX);
    number.type = (CType){.kind = CTYPE_INTEGER, .size = (uint8_t)size, .is_unsigned = is_unsigned};
    number.is_known = true;
    number.value = (int64_t)value;
    return number;
}

CType type_promote(unsigned int_size, CType type)
{
    if (type_is_integral(type) && type.size < int_size)
        return (CType){.kind = CTYPE_INTEGER, .size = (uint8_t)int_size};
    return type_is_arithmetic(type) ? type : (CType){0};
}

CType type_in_common(unsigned int_size, CType a, CType b)
{
    a = type_promote(int_size, a);
    b = type_promote(int_size, b);
    if (!a.kind || !b.kind)
        return (CType){0};
    if (a.kind != b.kind)
        return a.kind == CTYPE_FLOAT ? a : b;
    return a.size > b.size || (a.size == b.size && a.is_unsigned) ? a : b;
}

// Returns false if the result is undefined.
static bool compute(uint8_t word, uint64_t a, uint64_t b, bool is_unsigned, uint64_t *result)
{
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    bool is_negative = !is_unsigned && (int64_t)a < 0;
    bool divides = word == '/' || word == '%';
    bool shifts = word == WORD_SHIFT_LEFT || word == WORD_SHIFT_RIGHT;
    if ((divides && (!b || (!is_unsigned && (int64_t)a == INT64_MIN && b == UINT64_MAX))) ||
        (shifts && b >= 64))
        return false;
    // clang-format off
    switch (word) {
    case '+':                *result = a + b; break;
    case '-':                *result = a - b; break;
    case '*':                *result = a * b; break;
    case '/':                *result = is_unsigned ? a / b : (uint64_t)((int64_t)a / (int64_t)b); break;
    case '%':                *result = is_unsigned ? a % b : (uint64_t)((int64_t)a % (int64_t)b); break;
    case '&':                *result = a & b; break;
    case '|':                *result = a | b; break;
    case '^':                *result = a ^ b; break;
    case WORD_SHIFT_LEFT:    *result = a << b; break;
    case WORD_SHIFT_RIGHT:   *result = is_negative ? ~(~a >> b) : a >> b; break;
    case '<':                *result = is_less; break;
    case '>':                *result = !is_less && a != b; break;
    case WORD_LESS_EQUAL:    *result = is_less || a == b; break;
    case WORD_GREATER_EQUAL: *result = !is_less; break;
    case WORD_EQUAL:         *result = a == b; break;
    default:                 *result = a != b;
    }
    // clang-format on
    return true;
}

static bool compares(uint8_t word)
{
    return word == '<' || word == '>' || word == WORD_LESS_EQUAL || word == WORD_GREATER_EQUAL ||
           word == WORD_EQUAL || word == WORD_NOT_EQUAL;
}

static CValue apply_logical(uint8_t word, CValue left, CValue right)
{
    bool deciding = word == WORD_OR;
    CValue result = left.is_known && (left.value != 0) == deciding ? left : right;
    result.is_known &= left.is_known;
    result.is_variable = left.is_variable;
    result.is_rvalue = true;
    return type_is_arithmetic(left.type) && type_is_arithmetic(result.type)
               ? cvalue_convert(result, BOOL_TYPE)
               : (CValue){0};
}

CValue cvalue_apply(unsigned int_size, uint8_t word, CValue left, CValue right)
{
    if (word == WORD_AND || word == WORD_OR)
        return apply_logical(word, left, right);
    CValue result = {.is_variable = left.is_variable || right.is_variable, .is_rvalue = true};
    if (left.type.indirection && (word == '+' || (word == '-' && type_is_integral(right.type)))) {
        result.type = left.type;
        return result;
    }
    CType type = type_in_common(int_size, left.type, right.type);
    if (!type.kind)
        return (CValue){0};
    if (word == WORD_SHIFT_LEFT || word == WORD_SHIFT_RIGHT)
        type = type_promote(int_size, left.type);
    left = cvalue_convert(left, type);
    right = cvalue_convert(right, type);
    uint64_t bits = 0;
    result.type = type;
    result.is_known =
        left.is_known && right.is_known &&
        compute(word, (uint64_t)left.value, (uint64_t)right.value, type.is_unsigned, &bits);
    result.value = (int64_t)bits;
    return cvalue_convert(result, compares(word) ? BOOL_TYPE : type);
}

CValue cvalue_unary(unsigned int_size, uint8_t word, CValue value)
{
    if (!type_is_arithmetic(value.type))
        return (CValue){0};
    uint64_t bits = (uint64_t)value.value;
    value.value = (int64_t)(word == '!' ? !bits : word == '~' ? ~bits : word == '-' ? -bits : bits);
    value.is_rvalue = true;
    return cvalue_convert(value, word == '!' ? BOOL_TYPE : type_promote(int_size, value.type));
}

int binary_precedence(uint8_t word)
{
    static const uint8_t PRECEDENCES[UINT8_MAX + 1] = {['?'] = 1,
                                                       [WORD_OR] = 2,
                                                       [WORD_AND] = 3,
                                                       ['|'] = 4,
                                                       ['^'] = 5,
                                                       ['&'] = 6,
                                                       [WORD_EQUAL] = 7,
                                                       [WORD_NOT_EQUAL] = 7,
                                                       ['<'] = 8,
                                                       ['>'] = 8,
                                                       [WORD_LESS_EQUAL] = 8,
                                                       [WORD_GREATER_EQUAL] = 8,
                                                       [WORD_SHIFT_LEFT] = 9,
                                                       [WORD_SHIFT_RIGHT] = 9,
                                                       ['+'] = 10,
                                                       ['-'] = 10,
                                                       ['*'] = 11,
                                                       ['/'] = 11,
                                                       ['%'] = 11};
    return PRECEDENCES[word];
}

// The values of literals, and the folding of constant expressions as ptxas does it.
#include <errno.h>
#include <stdlib.h>

#include "base/os.h"
#include "syntax/build.h"

enum { DEFAULT_WARP_WIDTH = 32, INTEGER_BITS = 64 };

static Constant integer(uint64_t bits, bool is_unsigned)
{
    return (Constant){.kind = OPERAND_INTEGER, .is_unsigned = is_unsigned, .bits = bits};
}

static Constant real(double value)
{
    return (Constant){.kind = OPERAND_DOUBLE, .real = value};
}

static Constant unknown(OperandKind kind)
{
    return (Constant){.kind = kind, .is_unknown = true};
}

// Literals

static unsigned digit_value(char digit)
{
    return digit <= '9' ? (unsigned)(digit - '0') : (unsigned)((digit | ' ') - 'a' + 10);
}

// Like ptxas, this notices only a digit after the top bit is set. Short of that, values wrap.
static bool read_digits(Slice digits, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (*value > INT64_MAX)
            return false;
        *value = *value * base + digit_value(digits.bytes[i]);
    }
    return true;
}

static Slice after_prefix(Slice literal)
{
    return (Slice){literal.bytes + 2, literal.length - 2};
}

Constant constant_of_integer(Parser *parser, Slice text, Span span)
{
    if (text.bytes[0] == '%')
        return unknown(OPERAND_INTEGER);
    if (text.bytes[0] == 'W') {
        const unsigned *width = parser->request->warp_width;
        return integer(width ? *width : DEFAULT_WARP_WIDTH, false);
    }
    bool has_suffix = text.bytes[text.length - 1] == 'U';
    text.length -= has_suffix;
    int prefix = text.length > 2 ? text.bytes[1] | ' ' : 0;
    unsigned base = text.bytes[0] != '0' ? 10 : prefix == 'x' ? 16 : prefix == 'b' ? 2 : 8;
    uint64_t value;
    if (read_digits(base == 16 || base == 2 ? after_prefix(text) : text, base, &value))
        return integer(value, has_suffix || value > INT64_MAX);
    diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, span,
                "this integer needs more than the 64 bits that a constant has");
    return unknown(OPERAND_INTEGER);
}

Constant constant_of_single(Slice text)
{
    uint64_t digits;
    read_digits(after_prefix(text), 16, &digits);
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)digits};
    return (Constant){.kind = OPERAND_SINGLE, .real = single.value};
}

// The program that we are part of may have chosen a locale with a decimal comma.
static bool read_decimal(Parser *parser, Slice text, double *value)
{
    char buffer[64];
    char *copy =
        text.length < sizeof buffer ? buffer : arena_allocate(parser->tree, text.length + 1);
    memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    int error = os_read_double(copy, value);
    if (error == ENOMEM)
        arena_exhausted(parser->tree);
    return !error;
}

Constant constant_of_double(Parser *parser, Slice text, Span span)
{
    Constant value = real(0);
    if (text.length > 2 && (text.bytes[1] | ' ') == 'd') {
        read_digits(after_prefix(text), 16, &value.bits);
    } else if (!read_decimal(parser, text, &value.real)) {
        Diagnostic *diagnostic = diag_report(
            &parser->faults, RULE_CONSTANT_EXPRESSION, span,
            "this constant is too %s: a decimal must be 0 or lie between 2.3e-308 and 1.7e308",
            value.real > 1 ? "large" : "small");
        diag_help(diagnostic,
                  "write infinities and subnormal numbers by their bits, as in 0d%016llX",
                  (unsigned long long)value.bits);
        return unknown(OPERAND_DOUBLE);
    }
    return value;
}

// Operators

Constant constant_require_integer(Parser *parser, Constant value, Span span, const char *what)
{
    if (value.kind == OPERAND_INTEGER)
        return value;
    if (!value.is_unknown)
        diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, span,
                    "%s needs an integer, but has a floating-point constant", what);
    return unknown(OPERAND_INTEGER);
}

static Constant operand_of(Parser *parser, Operator sign, Constant value, Span span)
{
    if (value.kind == OPERAND_INTEGER)
        return value;
    const char *what = string_format(parser->tree, "'%s'", sign.text);
    return constant_require_integer(parser, value, span, what);
}

Constant constant_cast(Parser *parser, Slice type, Span type_span, Constant value, Span span)
{
    if (!slice_is(type, ".s64") && !slice_is(type, ".u64")) {
        diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, type_span,
                    "a constant can be cast only to .s64 or .u64, not %.*s", SLICE_ARGS(type));
        return unknown(OPERAND_INTEGER);
    }
    value = constant_require_integer(parser, value, span, "a cast");
    value.is_unsigned = slice_is(type, ".u64");
    return value;
}

Constant constant_unary(Parser *parser, Operator sign, Constant value, Span span)
{
    if (sign.kind == TOKEN_MINUS && value.kind != OPERAND_INTEGER) {
        value.kind = OPERAND_DOUBLE;
        value.real = -value.real;
        return value;
    }
    value = operand_of(parser, sign, value, span);
    if (sign.kind == TOKEN_MINUS) {
        value.bits = -value.bits;
    } else {
        value.bits = sign.kind == TOKEN_NOT ? !value.bits : ~value.bits;
        value.is_unsigned = sign.kind == TOKEN_COMPLEMENT;
    }
    return value;
}

// False if `sign` is not a comparison.
static bool compare(Operator sign, bool is_less, bool is_equal, bool is_greater, Constant *result)
{
    switch (sign.kind) {
    case TOKEN_LESS:
    case TOKEN_LESS_EQUAL:
        *result = integer(is_less || (is_equal && sign.kind == TOKEN_LESS_EQUAL), false);
        return true;
    case TOKEN_GREATER:
    case TOKEN_GREATER_EQUAL:
        *result = integer(is_greater || (is_equal && sign.kind == TOKEN_GREATER_EQUAL), false);
        return true;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
        *result = integer(is_equal == (sign.kind == TOKEN_EQUAL), false);
        return true;
    default:
        return false;
    }
}

static uint64_t divide(uint64_t a, uint64_t b, bool is_unsigned)
{
    if (is_unsigned)
        return a / b;
    // The lowest number divided by -1 would trap.
    return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shift_right(Constant value, unsigned count)
{
    bool is_negative = !value.is_unsigned && value.bits > INT64_MAX;
    return is_negative ? ~(~value.bits >> count) : value.bits >> count;
}

static Constant fold_integers(Constant left, Operator sign, Constant right)
{
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    Constant result;
    if (compare(sign, is_less, a == b, !is_less && a != b, &result))
        return result;
    switch (sign.kind) {
    case TOKEN_PLUS:
        return integer(a + b, is_unsigned);
    case TOKEN_MINUS:
        return integer(a - b, is_unsigned);
    case TOKEN_TIMES:
        return integer(a * b, is_unsigned);
    case TOKEN_DIVIDE:
        return integer(b ? divide(a, b, is_unsigned) : 0, is_unsigned);
    case TOKEN_REMAINDER:
        return integer(b ? a % b : 0, true);
    case TOKEN_SHIFT_LEFT:
        return integer(a << (b % INTEGER_BITS), left.is_unsigned);
    case TOKEN_SHIFT_RIGHT:
        return integer(shift_right(left, b % INTEGER_BITS), left.is_unsigned);
    case TOKEN_BIT_AND:
        return integer(a & b, is_unsigned);
    case TOKEN_BIT_OR:
        return integer(a | b, is_unsigned);
    case TOKEN_BIT_XOR:
        return integer(a ^ b, is_unsigned);
    default:
        return integer(sign.kind == TOKEN_AND ? a && b : a || b, false);
    }
}

static Constant fold_reals(Parser *parser, Constant left, Operator sign, Constant right, Span span)
{
    double a = left.real, b = right.real;
    Constant result;
    if (compare(sign, a<b, a == b, a> b, &result))
        return result;
    switch (sign.kind) {
    case TOKEN_PLUS:
        return real(a + b);
    case TOKEN_MINUS:
        return real(a - b);
    case TOKEN_TIMES:
        return real(a * b);
    case TOKEN_DIVIDE:
        return real(b != 0 ? a / b : 0);
    default:
        return operand_of(parser, sign, left, span);
    }
}

Constant constant_binary(Parser *parser, Constant left, Operator sign, Constant right, Span span)
{
    bool are_integers = left.kind == OPERAND_INTEGER;
    bool is_unknown = left.is_unknown || right.is_unknown;
    if (are_integers != (right.kind == OPERAND_INTEGER)) {
        if (!is_unknown)
            diag_help(diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, span,
                                  "'%s' needs two constants of one kind, but has an integer and a "
                                  "floating-point number",
                                  sign.text),
                      "PTX converts neither; write 2.0 for 2");
        return unknown(OPERAND_DOUBLE);
    }
    bool divides = sign.kind == TOKEN_DIVIDE || (sign.kind == TOKEN_REMAINDER && are_integers);
    if (divides && !right.is_unknown && (are_integers ? !right.bits : right.real == 0)) {
        diag_report(&parser->faults, RULE_CONSTANT_EXPRESSION, span,
                    "this constant expression divides by zero");
        return unknown(left.kind);
    }
    Constant result = are_integers ? fold_integers(left, sign, right)
                                   : fold_reals(parser, left, sign, right, span);
    result.is_unknown |= is_unknown;
    return result;
}

Constant constant_choice(Parser *parser, Constant condition, Constant yes, Constant no, Span span)
{
    const Constant parts[] = {condition, yes, no};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].kind != OPERAND_INTEGER)
            return constant_require_integer(parser, parts[i], span, "each part of '?:'");
    Constant result = condition.bits ? yes : no;
    result.is_unknown |= condition.is_unknown;
    return result;
}

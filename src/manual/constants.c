// Decodes constants: the bit fields of grammar/manual/constants.txt, and floating-point literals.
#include <inttypes.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "manual/details.h"
#include "manual/formula.h"

// `meanings` is empty, a factor such as *16, or a list whose entries may name their value: 4=….
static const char *describe_field(Arena *arena, Slice meanings, uint64_t value)
{
    if (!meanings.length || *meanings.bytes == '*') {
        value *= meanings.length ? strtoull(meanings.bytes + 1, NULL, 10) : 1;
        return string_format(arena, "%" PRIu64, value);
    }
    for (uint64_t index = 0; meanings.length; index++) {
        Slice entry = slice_trim(slice_split(&meanings, ','));
        if (memchr(entry.bytes, '=', entry.length))
            index = strtoull(slice_split(&entry, '=').bytes, NULL, 10);
        if (index == value)
            return slice_copy(arena, entry);
    }
    return string_format(arena, "%" PRIu64 ", which has no meaning here", value);
}

typedef struct {
    unsigned low;
    Term term;
} Field;

static int compare_fields(const void *a, const void *b)
{
    return (int)((const Field *)a)->low - (int)((const Field *)b)->low;
}

// For a row such as `0-13 = start address: *16`. Adds its bits to `covered`.
static Field decode_row(Arena *arena, const Term *row, uint64_t value, uint64_t *covered)
{
    char *end;
    unsigned low = (unsigned)strtoul(row->name, &end, 10),
             high = (unsigned)strtoul(end + 1, NULL, 10);
    uint64_t mask = UINT64_MAX >> (63 - (high - low));
    *covered |= mask << low;
    Slice meanings = slice_of(row->meaning), name = slice_split(&meanings, ':');
    return (Field){
        low,
        {low == high ? string_format(arena, "bit %u", low)
                     : string_format(arena, "bits %s", row->name),
         string_format(arena, "%.*s: %s", SLICE_ARGS(name),
                       describe_field(arena, slice_trim(meanings), value >> low & mask))}};
}

Terms constant_fields(const Spelling *spelling, const char *operand, uint64_t value)
{
    Arena *arena = spelling->asked.arena;
    Sections sections = table_read(arena, TABLE_CONSTANTS);
    VECTOR(Field) fields = {0};
    uint64_t covered = 0;
    VECTOR_EACH (const Section, section, &sections) {
        if (!section_applies(section, spelling, operand))
            continue;
        VECTOR_EACH (const Term, row, &section->rows) {
            if (ascii_is_digit(*row->name)) {
                VECTOR_PUSH(arena, &fields, decode_row(arena, row, value, &covered));
            } else if (string_equals(row->name, "formula")) {
                VECTOR_PUSH(
                    arena, &fields,
                    (Field){0, {row->meaning, formula_of_truth_table(arena, (uint8_t)value)}});
                covered |= UINT8_MAX;
            }
        }
    }
    VECTOR_SORT(&fields, compare_fields);
    Terms terms = {0};
    VECTOR_EACH (const Field, field, &fields)
        VECTOR_PUSH(arena, &terms, field->term);
    if (covered && value & ~covered)
        VECTOR_PUSH(
            arena, &terms,
            (Term){"other bits",
                   string_format(arena, "0x%" PRIX64 ", which are in no field", value & ~covered)});
    return terms;
}

// Floating point

typedef union {
    uint32_t bits;
    float value;
} Single;

typedef union {
    uint64_t bits;
    double value;
} Double;

// With the fewest digits that give the same number back.
static const char *shortest_decimal(Arena *arena, double value, bool is_single)
{
    enum { FEWEST_DIGITS = 6, MOST_DIGITS = 17 };
    for (int digits = FEWEST_DIGITS;; digits++) {
        const char *text = string_format(arena, "%.*g", digits, value);
        if (digits == MOST_DIGITS || (is_single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            return text[strspn(text, "-0123456789")] ? text : string_format(arena, "%s.0", text);
    }
}

static Terms decode_float(Arena *arena, uint64_t bits, bool is_single)
{
    unsigned fraction_bits = is_single ? 23 : 52, highest = is_single ? 0xFF : 0x7FF;
    unsigned exponent = (unsigned)(bits >> fraction_bits) & highest;
    uint64_t fraction = bits & ((UINT64_C(1) << fraction_bits) - 1);
    double value = is_single ? (Single){(uint32_t)bits}.value : (Double){bits}.value;
    const char *power = exponent == highest ? "infinite or NaN"
                        : !exponent         ? "zero or subnormal"
                                            : string_format(arena, "2 to the power of %d",
                                                            (int)exponent - (int)(highest / 2));
    Term rows[] = {{is_single ? ".f32" : ".f64", shortest_decimal(arena, value, is_single)},
                   {"sign", bits >> (is_single ? 31 : 63) ? "-" : "+"},
                   {"exponent", string_format(arena, "%u: %s", exponent, power)},
                   {"fraction", string_format(arena, "0x%" PRIX64, fraction)}};
    return (Terms){arena_copy(arena, rows, sizeof rows), COUNT_OF(rows)};
}

Terms constant_float_fields(Arena *arena, const char *literal)
{
    if (literal[0] == '0' && literal[1] && strchr("fFdD", literal[1])) {
        bool is_single = strchr("fF", literal[1]);
        size_t digits = strspn(literal + 2, "0123456789abcdefABCDEF");
        bool is_valid = digits == (is_single ? 8 : 16) && !literal[2 + digits];
        return is_valid ? decode_float(arena, strtoull(literal + 2, NULL, 16), is_single)
                        : (Terms){0};
    }
    char *end;
    double value = strtod(literal, &end);
    if (end == literal || *end || literal[strspn(literal, "0123456789.eE+-")] ||
        !strpbrk(literal, ".eE"))
        return (Terms){0};
    Term rows[] = {{".f32", string_format(arena, "0f%08" PRIX32,
                                          (Single){.value = strtof(literal, NULL)}.bits)},
                   {".f64", string_format(arena, "0d%016" PRIX64, (Double){.value = value}.bits)}};
    return (Terms){arena_copy(arena, rows, sizeof rows), COUNT_OF(rows)};
}

// GitHub's uploader works the fingerprints out as well, and warns of each that differs from its
// own, so this is its formula: a polynomial over the first hundred UTF-16 units from the start of
// the line, without blanks and with plain line ends.
#include "report/fingerprint.h"

#include <inttypes.h>

enum { HASHED_UNITS = 100, FACTOR = 37, END_OF_FILE = 0xFFFF };

typedef struct {
    uint64_t value;
    unsigned units;
} Hash;

static void add_unit(Hash *hash, uint32_t unit)
{
    if (hash->units++ < HASHED_UNITS)
        hash->value = hash->value * FACTOR + unit;
}

static void add_character(Hash *hash, int32_t code)
{
    if (code == ' ' || code == '\t')
        return;
    uint16_t units[2];
    unsigned count = utf16_units(code == '\r' ? '\n' : code, units);
    for (unsigned i = 0; i < count; i++)
        add_unit(hash, units[i]);
}

static uint64_t hash_start(Slice text)
{
    Hash hash = {0};
    while (text.length && hash.units < HASHED_UNITS) {
        Character character = utf8_character(text);
        if (character.code != '\r' || !slice_starts_with(text, "\r\n"))
            add_character(&hash, character.code);
        text = slice_after(text, character.length);
    }
    add_unit(&hash, END_OF_FILE);
    while (hash.units < HASHED_UNITS)
        add_unit(&hash, 0);
    return hash.value;
}

static void add_next_line(Fingerprints *known)
{
    uint32_t start = known->lines.count
                         ? source_line_span(known->source, known->lines.count + 1).start
                         : 0; // a byte-order mark counts
    uint64_t hash = hash_start(slice_after(source_text(known->source), start));
    uint32_t *count = MAP_OBTAIN(known->arena, &known->counts, hash, uint32_t);
    ++*count;
    VECTOR_PUSH(known->arena, &known->lines, (Fingerprint){hash, *count});
}

const char *fingerprint_of_line(Fingerprints *known, uint32_t line)
{
    while (known->lines.count < line)
        add_next_line(known);
    Fingerprint found = known->lines.items[line - 1];
    return string_format(known->arena, "%" PRIx64 ":%u", found.hash, found.occurrence);
}

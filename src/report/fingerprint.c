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
    enum { PLANE = 0x10000, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400 };
    if (code >= PLANE) {
        add_unit(hash, HIGH_SURROGATE + (code - PLANE) / SURROGATES);
        add_unit(hash, LOW_SURROGATE + (code - PLANE) % SURROGATES);
    } else if (code == NOT_A_CHARACTER) {
        add_unit(hash, REPLACEMENT_CHARACTER);
    } else if (code != ' ' && code != '\t') {
        add_unit(hash, code == '\r' ? '\n' : code);
    }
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
    void **slot = map_slot(known->arena, &known->counts, hash);
    if (!*slot)
        *slot = ARENA_NEW(known->arena, uint32_t);
    uint32_t *count = *slot;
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

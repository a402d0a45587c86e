// Reads UTF-8 a character at a time, and converts files that are saved as UTF-16 or UTF-32.
#ifndef PTXTIDY_BASE_ENCODING_H
#define PTXTIDY_BASE_ENCODING_H

#include "base/text.h"

// How the file was saved, by its byte-order mark. Without one, the bytes are taken as they are.
typedef enum {
    ENCODING_BYTES,
    ENCODING_UTF32_LITTLE, // before UTF-16, whose mark starts this one's
    ENCODING_UTF32_BIG,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
} Encoding;

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { NOT_A_CHARACTER = -1, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct {
    int32_t code;    // a Unicode code point, or NOT_A_CHARACTER
    uint32_t length; // in bytes, and at least 1
} Character;

// The character that starts `text`, which must not be empty.
Character utf8_character(Slice text);
// NOT_A_CHARACTER becomes REPLACEMENT_CHARACTER.
void utf8_append(Text *text, int32_t code);
bool utf8_is_valid(Slice text);
Slice without_byte_order_mark(Slice text);
// Returns how many it takes. NOT_A_CHARACTER is replaced here too.
unsigned utf16_units(int32_t code, uint16_t units[2]);

Encoding encoding_detect(Slice saved);
// "UTF-16LE", as iconv knows it.
const char *encoding_name(Encoding encoding);
// Fills the empty `text` with UTF-8. Returns false if `saved` is not valid in its encoding.
bool encoding_decode(Text *text, Slice saved, Encoding encoding);
// The bytes to save for `text`.
Slice encoding_encode(Arena *arena, Slice text, Encoding encoding);

#endif

// The encodings that people save code in.
#ifndef PTXTIDY_BASE_ENCODING_H
#define PTXTIDY_BASE_ENCODING_H

#include "base/text.h"

// How the file was saved. UTF-16 is converted on reading; all else stays byte for byte.
typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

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

// Recognises UTF-16 by its byte-order mark, or else by its zero bytes.
Encoding encoding_detect(Slice saved);
// Appends UTF-16 as UTF-8. Returns false if anything had to be replaced.
bool encoding_decode(Text *text, Slice saved, Encoding encoding);
// The bytes to save for `text`.
Slice encoding_encode(Arena *arena, Slice text, Encoding encoding);

// Decodes GBK, the usual encoding of Chinese comments.
typedef struct Gbk Gbk;

// NULL if `text` is valid UTF-8, or is not valid GBK.
const Gbk *gbk_detect(Arena *arena, Slice text);
Character gbk_character(const Gbk *gbk, Slice text);

#endif

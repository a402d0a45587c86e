// Letters, digits, names and lists of words, whatever the locale. The small scanners all use these.
#ifndef PTXTIDY_BASE_ASCII_H
#define PTXTIDY_BASE_ASCII_H

#include "base/text.h"

static inline bool ascii_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool ascii_is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

// C++ and PTX have the same characters in their names.
static inline bool ascii_is_in_name(char character)
{
    return ascii_is_letter(character) || ascii_is_digit(character) || character == '_' ||
           character == '$';
}

static inline const char *ascii_skip_name(const char *at)
{
    while (ascii_is_in_name(*at))
        at++;
    return at;
}

// `word` is a Slice of each word in turn, in a string of words with single spaces between them.
#define WORDS_EACH(word, list)                                                                     \
    for (Slice word##_rest = slice_of(list), word; (word = slice_split(&word##_rest, ' ')).length;)

// Whether the list has the word. An entry that ends in a star matches every word that starts so.
static inline bool words_match(const char *list, Slice word)
{
    WORDS_EACH (entry, list) {
        bool is_prefix = entry.bytes[entry.length - 1] == '*';
        entry.length -= is_prefix;
        if (slice_equals(entry, (Slice){word.bytes,
                                        is_prefix ? MIN(word.length, entry.length) : word.length}))
            return true;
    }
    return false;
}

#endif

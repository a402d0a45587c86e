// Classes of bytes, and the ends of their runs in a Source, whose padding ends every run.
#ifndef PTXTIDY_SYNTAX_BYTES_H
#define PTXTIDY_SYNTAX_BYTES_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/common.h"

static inline bool is_blank(char byte)
{
    const uint64_t blanks = 1ULL << ' ' | 1 << '\t' | 1 << '\n' | 1 << '\r';
    return (unsigned char)byte <= ' ' && blanks >> byte & 1;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

// What may follow the first character of a name.
static inline bool is_follower(char byte)
{
    return ((byte | ' ') >= 'a' && (byte | ' ') <= 'z') || is_digit(byte) || byte == '_' ||
           byte == '$';
}

static inline bool is_in_word(char byte)
{
    return byte == '.' || byte == '%' || is_follower(byte);
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

// Skips followers and `other`. Words differ in length, so a loop over single bytes would end in a
// mispredicted branch for each.
static inline const char *skip_followers_and(const char *at, char other)
{
#ifdef __SSE2__
    typedef uint8_t Chunk __attribute__((vector_size(sizeof(__m128i))));
    for (;; at += sizeof(Chunk)) {
        Chunk bytes = (Chunk)_mm_loadu_si128((const void *)at);
        __m128i taken = (__m128i)(((bytes | ' ') - 'a' <= 'z' - 'a') | (bytes - '0' <= 9) |
                                  (bytes == '_') | (bytes == '$') | (bytes == (uint8_t)other));
        uint16_t refused = (uint16_t)~_mm_movemask_epi8(taken);
        if (refused)
            return at + __builtin_ctz(refused);
    }
#else
    while (is_follower(*at) || *at == other)
        at++;
    return at;
#endif
}

// An opcode, a number or the like. It takes the scanner to say whether this is one token.
static inline const char *skip_word(const char *at)
{
    return skip_followers_and(at + (*at == '%'), '.');
}

// A name that starts with %, $ or _ is no keyword, so it needs no scanner. Returns `at` unless a
// whole such name stands there.
static inline const char *skip_marked_name(const char *at)
{
    if (*at != '%' && *at != '$' && *at != '_')
        return at;
    const char *end = skip_followers_and(at + 1, '_');
    return end == at + 1 || *end == '.' ? at : end;
}

#endif

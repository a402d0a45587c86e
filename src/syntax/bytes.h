// Classes of bytes, and the ends of their runs in a Source, whose padding ends every run.
#ifndef PTXTIDY_SYNTAX_BYTES_H
#define PTXTIDY_SYNTAX_BYTES_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/ascii.h"

enum {
    BYTE_BLANK = 1 << 0,
    BYTE_FOLLOWER = 1 << 1, // may follow the first character of a name
    BYTE_IN_WORD = 1 << 2,
    BYTE_MARK = 1 << 3, // starts a name, but no keyword
};

extern const uint8_t BYTE_CLASSES[UINT8_MAX + 1];

static inline bool byte_is(char byte, unsigned classes)
{
    return BYTE_CLASSES[(uint8_t)byte] & classes;
}

static inline bool is_blank(char byte)
{
    return byte_is(byte, BYTE_BLANK);
}

static inline bool is_follower(char byte)
{
    return byte_is(byte, BYTE_FOLLOWER);
}

static inline bool is_in_word(char byte)
{
    return byte_is(byte, BYTE_IN_WORD);
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

#ifdef __SSE2__
// Sixteen bytes, and the sixteen answers that comparing them gives.
typedef uint8_t Chunk __attribute__((vector_size(sizeof(__m128i))));
typedef signed char ChunkTest __attribute__((vector_size(sizeof(__m128i))));

static inline Chunk chunk_at(const char *at)
{
    return (Chunk)_mm_loadu_si128((const void *)at);
}

static inline ChunkTest chunk_digits(Chunk bytes)
{
    return bytes - '0' <= 9;
}

// The first byte's answer is the lowest bit.
static inline uint16_t chunk_bits(ChunkTest test)
{
    return (uint16_t)_mm_movemask_epi8((__m128i)test);
}
#endif

// Skips followers and `other`. Words differ in length, so a loop over single bytes would end in a
// mispredicted branch for each.
static inline const char *skip_followers_and(const char *at, char other)
{
#ifdef __SSE2__
    for (;; at += sizeof(Chunk)) {
        Chunk bytes = chunk_at(at);
        uint16_t refused =
            (uint16_t)~chunk_bits(((bytes | ' ') - 'a' <= 'z' - 'a') | chunk_digits(bytes) |
                                  (bytes == '_') | (bytes == '$') | (bytes == (uint8_t)other));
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
    if (!byte_is(*at, BYTE_MARK))
        return at;
    const char *end = skip_followers_and(at + 1, '_');
    return end == at + 1 || *end == '.' ? at : end;
}

#endif

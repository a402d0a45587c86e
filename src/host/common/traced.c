#include "host/common/traced.h"

#include <assert.h>

#include "base/ascii.h"

Traced traced_create(Arena *arena)
{
    Traced traced = {{.arena = arena}};
    text_string(&traced.text);
    return traced;
}

void traced_add(Traced *traced, char byte, Origin origin)
{
    if (traced->text.length == LONGEST_TRACED) {
        traced->text.bytes[LONGEST_TRACED - 1] = HOLE_TEXT;
        return;
    }
    text_append_char(&traced->text, byte ? byte : HOLE_TEXT);
    text_string(&traced->text);
    VECTOR_PUSH(traced->text.arena, &traced->origins, origin);
}

void traced_append(Traced *traced, const Traced *other)
{
    for (uint32_t i = 0; i < other->origins.count; i++)
        traced_add(traced, other->text.bytes[i], other->origins.items[i]);
}

// What is interpolated belongs to the literal around it, for a comment that has no line end.
static uint32_t current_literal(const Traced *traced)
{
    return traced->origins.count ? VECTOR_LAST(&traced->origins)->literal : 0;
}

void traced_append_made(Traced *traced, Slice text, Location location)
{
    Origin origin = {location, current_literal(traced), .is_indirect = true};
    for (size_t i = 0; i < text.length; i++)
        traced_add(traced, text.bytes[i], origin);
}

void traced_append_hole(Traced *traced, char hole, Location location)
{
    traced_append_made(traced, (Slice){&hole, 1}, location);
}

void traced_interpolate(Traced *traced, const Traced *value, Location name)
{
    if (strpbrk(value->text.bytes, " ;"))
        traced_append(traced, value);
    else
        traced_append_made(traced, traced_slice(value), name);
}

void traced_add_doubled(Traced *traced, const Traced *other, uint32_t offset)
{
    Origin origin = other->origins.items[offset];
    origin.location = traced_locate(other, (Span){offset, offset + 2});
    traced_add(traced, other->text.bytes[offset], origin);
}

void traced_require(Traced *traced, uint32_t start, uint8_t quoting)
{
    // What is formatted twice would need four braces for one. No fix goes that far.
    for (Origin *origin = traced->origins.items + start; start++ < traced->origins.count; origin++)
        origin->quoting = origin->quoting && quoting && !(origin->quoting & quoting)
                              ? origin->quoting | quoting
                              : 0;
}

Location traced_locate(const Traced *traced, Span span)
{
    assert(span.start < span.end && span.end <= traced->origins.count);
    Location location = traced->origins.items[span.start].location;
    location.span.end =
        MAX(location.span.end, traced->origins.items[span.end - 1].location.span.end);
    return location;
}

// Reads up to `most` digits. Returns -1 if there is none.
static int read_digits(const char **at, const char *end, int base, int most)
{
    int value = -1;
    for (; most-- && *at < end; ++*at) {
        int digit = ascii_is_digit(**at)    ? **at - '0'
                    : ascii_is_letter(**at) ? (**at | 0x20) - 'a' + 10
                                            : base;
        if (digit >= base)
            break;
        value = MAX(value, 0) * base + digit;
    }
    return value;
}

// `*at` is after the backslash, and moves past the escape. Returns -1 if it stands for nothing.
static int read_escape(Language language, const char **at, const char *end)
{
    static const char LETTERS[] = "abfnrtv\\\"'$", MEANINGS[] = "\a\b\f\n\r\t\v\\\"'$";
    bool is_ir = language == LANGUAGE_LLVM || language == LANGUAGE_MLIR;
    const char *start = *at;
    int value = is_ir ? read_digits(at, end, 16, 2)
                      : read_digits(at, end, 8, language == LANGUAGE_RUST ? 1 : 3);
    if (value >= 0 && (!is_ir || *at == start + 2))
        return value;
    *at = start + 1;
    if (*start == '\n' || *start == '\r') {
        *at += *start == '\r' && **at == '\n';
        if (language == LANGUAGE_RUST || language == LANGUAGE_JULIA)
            *at += strspn(*at, language == LANGUAGE_RUST ? " \t\r\n" : " \t");
        return -1;
    }
    if (!is_ir && *start == 'x')
        return read_digits(at, end, 16, 2);
    if (!is_ir && (*start == 'u' || *start == 'U' || *start == 'N'))
        return HOLE_TEXT;
    const char *letter = strchr(LETTERS, *start);
    if (letter && (*start != '$' || language == LANGUAGE_JULIA) &&
        (language != LANGUAGE_LLVM || *start == '\\'))
        return MEANINGS[letter - LETTERS];
    *at = start;
    return '\\';
}

Traced traced_of_literal(Arena *arena, Source *source, Language language, const Lexeme *literal)
{
    assert(literal->kind == LEXEME_STRING);
    const char *at = literal->text.bytes, *end = at + literal->text.length;
    size_t prefix = strcspn(at, "\"'");
    bool is_raw = memchr(at, 'r', prefix) || memchr(at, 'R', prefix);
    bool is_triple = literal->text.length >= prefix + 6 && at[prefix + 1] == at[prefix] &&
                     at[prefix + 2] == at[prefix] && language != LANGUAGE_RUST;
    while (end[-1] == '#')
        end--;
    at += prefix + (is_triple ? 3 : 1);
    end -= is_triple ? 3 : 1;
    uint8_t quoting =
        is_raw ? is_triple || language == LANGUAGE_RUST ? QUOTING_RAW_LINES : QUOTING_RAW_LINE
        : language == LANGUAGE_LLVM || language == LANGUAGE_MLIR ? QUOTING_HEXADECIMAL
        : language == LANGUAGE_JULIA ? QUOTING_BACKSLASH | QUOTING_ESCAPES_DOLLAR
                                     : QUOTING_BACKSLASH;
    Traced traced = traced_create(arena);
    while (at < end) {
        const char *start = at;
        int byte = (unsigned char)*at++;
        if (byte == '\\' && !is_raw && at < end)
            byte = read_escape(language, &at, end);
        else if (byte == '\r' && *at == '\n')
            byte = (unsigned char)*at++;
        Span span = {(uint32_t)(start - source->bytes), (uint32_t)(at - source->bytes)};
        if (byte >= 0)
            traced_add(&traced, (char)byte,
                       (Origin){{source, span}, lexeme_span(source, literal).start, quoting});
    }
    return traced;
}

const char *traced_quote(Arena *arena, const Origin *origin, Slice text)
{
    uint8_t kind = origin->quoting & QUOTING_KINDS;
    Text quoted = {.arena = arena};
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        bool is_special =
            strchr("\n\t\"'\\", *at) || (*at == '$' && origin->quoting & QUOTING_ESCAPES_DOLLAR);
        bool is_doubled = origin->quoting & (*at == '%'                 ? QUOTING_DOUBLES_PERCENT
                                             : *at == '{' || *at == '}' ? QUOTING_DOUBLES_BRACES
                                                                        : 0);
        if (*at == HOLE_INTEGER || *at == HOLE_TEXT)
            return NULL;
        if (!is_special)
            text_format(&quoted, "%.*s", 1 + is_doubled, (char[]){*at, *at});
        else if (kind == QUOTING_BACKSLASH)
            text_format(&quoted, "\\%c", *at == '\n' ? 'n' : *at == '\t' ? 't' : *at);
        else if (kind == QUOTING_HEXADECIMAL)
            text_format(&quoted, "\\%02X", (unsigned)*at);
        else if (*at == '\t' || (*at == '\n' && kind == QUOTING_RAW_LINES))
            text_append_string(&quoted,
                               *at == '\t' ? "\t" : source_line_end(origin->location.source));
        else
            return NULL;
    }
    return text_string(&quoted);
}

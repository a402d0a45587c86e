#include "lsp/framing.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_HEADER = 4096, LONGEST_CONTENT = INT32_MAX };

static const char LENGTH_FIELD[] = "Content-Length:";

typedef struct {
    size_t size; // with its empty line; 0 while that is still to come
    size_t content_length;
    bool has_length, has_other_charset;
} Header;

static bool take_prefix(Slice *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || strncasecmp(text->bytes, prefix, length) != 0)
        return false;
    *text = slice_after(*text, length);
    return true;
}

static bool read_length(Slice digits, size_t *length)
{
    uint64_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!isdigit((unsigned char)digits.bytes[i]))
            return false;
        value = value * 10 + (uint64_t)(digits.bytes[i] - '0');
        if (value > LONGEST_CONTENT)
            return false;
    }
    *length = (size_t)value;
    return digits.length;
}

static bool names_other_charset(Slice type)
{
    while (type.length) {
        Slice parameter = slice_trim(slice_split(&type, ';'));
        if (!take_prefix(&parameter, "charset="))
            continue;
        take_prefix(&parameter, "\"");
        return !take_prefix(&parameter, "utf-8") && !take_prefix(&parameter, "utf8");
    }
    return false;
}

static bool is_field(Slice line)
{
    size_t length = 0;
    while (length < line.length &&
           (isalnum((unsigned char)line.bytes[length]) || line.bytes[length] == '-'))
        length++;
    return length && length < line.length && line.bytes[length] == ':';
}

// These return NULL, or what is wrong.
static const char *read_field(Header *header, Slice line)
{
    if (!is_field(line))
        return "a message must start with a Content-Length header";
    if (take_prefix(&line, "Content-Type:"))
        header->has_other_charset = names_other_charset(line);
    else if (take_prefix(&line, LENGTH_FIELD) &&
             !(header->has_length = read_length(slice_trim(line), &header->content_length)))
        return "Content-Length needs a number of bytes below 2 GiB";
    return NULL;
}

static const char *read_header(Header *header, Slice input)
{
    Slice rest = {input.bytes, MIN(input.length, LONGEST_HEADER)};
    for (bool has_field = false; memchr(rest.bytes, '\n', rest.length);) {
        Slice line = slice_trim(slice_split(&rest, '\n'));
        if (line.length) {
            const char *problem = read_field(header, line);
            if (problem)
                return problem;
            has_field = true;
        } else if (has_field) {
            header->size = (size_t)(rest.bytes - input.bytes);
            return header->has_length ? NULL : "the header has no Content-Length";
        }
    }
    return input.length < LONGEST_HEADER ? NULL : "the header does not end";
}

static Slice unread(const Framer *framer)
{
    return (Slice){framer->buffer.bytes + framer->taken, framer->buffer.length - framer->taken};
}

static bool find_next_header(Framer *framer)
{
    for (; unread(framer).length >= strlen(LENGTH_FIELD); framer->taken++) {
        Slice rest = unread(framer);
        if (take_prefix(&rest, LENGTH_FIELD))
            return true;
    }
    return false;
}

void framer_feed(Framer *framer, Slice bytes)
{
    if (framer->taken) {
        Slice rest = unread(framer);
        memmove(framer->buffer.bytes, rest.bytes, rest.length);
        framer->buffer.length = rest.length;
        framer->taken = 0;
    }
    text_append(&framer->buffer, bytes);
}

bool framer_next(Framer *framer, Frame *frame)
{
    if (framer->taken == framer->buffer.length || (framer->is_lost && !find_next_header(framer)))
        return false;
    Slice input = unread(framer);
    Header header = {0};
    *frame = (Frame){.problem = read_header(&header, input)};
    framer->is_lost = frame->problem;
    if (framer->is_lost) {
        framer->taken++;
        return true;
    }
    if (!header.size || input.length - header.size < header.content_length)
        return false;
    framer->taken += header.size + header.content_length;
    frame->content = (Slice){input.bytes + header.size, header.content_length};
    if (header.has_other_charset)
        frame->problem = "the only charset is utf-8";
    return true;
}

void frame_append(Text *stream, Slice content)
{
    text_format(stream, "%s %zu\r\n\r\n", LENGTH_FIELD, content.length);
    text_append(stream, content);
}

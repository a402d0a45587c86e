#include "project/words.h"

#include <ctype.h>

#include "base/os.h"

// Whether a backslash escapes what is at `next`. On Windows it parts folders, and escapes only in
// a row of backslashes that ends at a quotation mark.
static bool escapes(char quote, const char *next, const char *end)
{
    if (!OS_IS_WINDOWS)
        return !quote || (quote == '"' && *next && strchr("\"\\$`\n", *next));
    enum { LONGEST_ROW = 64 }; // so that a hostile row does not take quadratic time
    const char *last = next + MIN(end - 1 - next, LONGEST_ROW);
    while (next < last && *next == '\\')
        next++;
    return *next == '"';
}

bool words_of_command(Arena *arena, Slice command, Strings *words)
{
    Text word = {.arena = arena};
    bool is_in_word = false;
    char quote = 0;
    const char *end = command.bytes + command.length;
    for (const char *at = command.bytes; at < end; at++) {
        if (!quote && isspace((unsigned char)*at)) {
            if (is_in_word)
                VECTOR_PUSH(arena, words, slice_copy(arena, text_slice(&word)));
            word.length = 0;
            is_in_word = false;
            continue;
        }
        if (*at == '\\' && at + 1 < end && escapes(quote, at + 1, end)) {
            if (*++at == '\n')
                continue;
            text_append_char(&word, *at);
        } else if (quote && *at == quote) {
            quote = 0;
        } else if (!quote && (*at == '"' || (*at == '\'' && !OS_IS_WINDOWS))) {
            quote = *at;
        } else {
            text_append_char(&word, *at);
        }
        is_in_word = true;
    }
    if (is_in_word)
        VECTOR_PUSH(arena, words, slice_copy(arena, text_slice(&word)));
    return !quote;
}

Strings words_of_list(Arena *arena, Slice list)
{
    Strings items = {0};
    Text item = {.arena = arena};
    bool is_quoted = false;
    int depth = 0;
    for (size_t i = 0; i <= list.length; i++) {
        if (i == list.length || (list.bytes[i] == ',' && !is_quoted && depth <= 0)) {
            Slice trimmed = slice_trim(text_slice(&item));
            if (trimmed.length)
                VECTOR_PUSH(arena, &items, slice_copy(arena, trimmed));
            item.length = 0;
            continue;
        }
        i += slice_starts_with(slice_after(list, i), "\\,");
        char character = list.bytes[i];
        is_quoted ^= character == '"';
        if (!is_quoted)
            depth +=
                (character == '(' || character == '[') - (character == ')' || character == ']');
        text_append_char(&item, character);
    }
    return items;
}

#include "isagen/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "isa/tables.h"

enum { DEEPEST_USE = 8 };

Arena *isagen_arena;
IsaTables isa;

void fail(const Line *line, const char *format, ...)
{
    const char *cause;
    FORMAT_ARGUMENTS(cause, isagen_arena, format);
    fprintf(stderr, "%s:%u: error: %s\n", line->path, line->number, cause);
    exit(EXIT_FAILURE);
}

static size_t word_length(const char *text)
{
    const char *at = text + (text[0] == '%' && islower((unsigned char)text[1]));
    for (;;) {
        bool joins_numbers = at > text && *at == ':' && isdigit((unsigned char)at[1]); // .sp::2:4
        if (isalnum((unsigned char)*at) || *at == '_' || joins_numbers)
            at++;
        else if (at > text && at[0] == ':' && at[1] == ':')
            at += 2;
        else if (*at == '{' && strchr(at, '}'))
            at = strchr(at, '}') + 1;
        else
            return (size_t)(at - text);
    }
}

static size_t punctuation_length(const char *text)
{
    static const char *const LONG[] = {"<=>", "=>", "==", "!=", "<=", ">=", ".."};
    for (size_t i = 0; i < COUNT_OF(LONG); i++)
        if (string_starts_with(text, LONG[i]))
            return strlen(LONG[i]);
    return 1;
}

static void add_token(Line *line, TokenKind kind, const char *text, size_t length)
{
    Token token = {kind, slice_copy(isagen_arena, (Slice){text, length})};
    VECTOR_PUSH(isagen_arena, &line->tokens, token);
}

Line line_from_text(const Line *origin, Slice text)
{
    Line line = {origin->path, origin->number, .is_shared = origin->is_shared};
    const char *at = slice_copy(isagen_arena, text);
    line.is_indented = *at == ' ';
    for (at += strspn(at, " \t\r\n"); *at && *at != '#'; at += strspn(at, " \t\r\n")) {
        size_t length = word_length(at);
        if (length) {
            add_token(&line, TOKEN_WORD, at, length);
        } else if (*at == '"') {
            length = strcspn(at + 1, "\"");
            if (!at[length + 1])
                fail(&line, "a string does not end");
            add_token(&line, TOKEN_STRING, at + 1, length);
            length += 2;
        } else {
            length = punctuation_length(at);
            add_token(&line, TOKEN_PUNCTUATION, at, length);
        }
        at += length;
    }
    return line;
}

bool line_is(const Line *line, const char *keyword)
{
    return cursor_sees(&(Cursor){line, 0}, keyword);
}

// An indented line continues the one above unless it starts with a keyword of its own.
static bool is_continuation(const Line *line)
{
    static const char *const KEYWORDS[] = {
        "form",      "args", "let",        "rule",     "needs", "removed",  "does",
        "successor", "use",  "deprecated", "tolerate", "quirk", "computes", "performs"};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (line_is(line, KEYWORDS[i]))
            return false;
    return line->is_indented;
}

void lines_read(Lines *lines, const char *path)
{
    Line origin = {.path = path};
    FILE *file = fopen(path, "r");
    if (!file)
        fail(&origin, "%s", strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    while (getline(&text, &capacity, file) >= 0) {
        origin.number++;
        Line line = line_from_text(&origin, slice_of(text));
        if (lines->count && is_continuation(&line)) {
            VECTOR_EACH (Token, token, &line.tokens)
                VECTOR_PUSH(isagen_arena, &VECTOR_LAST(lines)->tokens, *token);
        } else if (line.tokens.count) {
            VECTOR_PUSH(isagen_arena, lines, line);
        }
    }
    free(text);
    fclose(file);
}

static const Line *find_block(const Lines *lines, const Line *use)
{
    Cursor cursor = cursor_on(use);
    const char *name = cursor_take(&cursor, TOKEN_WORD);
    cursor_expect_end(&cursor);
    const Line *found = NULL;
    VECTOR_EACH (const Line, line, lines) {
        if (line_is(line, "block") && cursor_sees(&(Cursor){line, 1}, name)) {
            if (found)
                fail(line, "there is another block %s at %s:%u", name, found->path, found->number);
            found = line;
        }
    }
    if (!found)
        fail(use, "there is no block %s", name);
    return found;
}

static void splice(Lines *result, const Lines *lines, Line line, unsigned depth)
{
    line.is_shared = depth > 0;
    if (!line_is(&line, "use")) {
        VECTOR_PUSH(isagen_arena, result, line);
        return;
    }
    if (depth > DEEPEST_USE)
        fail(&line, "this block uses itself");
    const Line *end = lines->items + lines->count;
    for (const Line *inner = find_block(lines, &line) + 1; inner < end && inner->is_indented;
         inner++)
        splice(result, lines, *inner, depth + 1);
}

Lines lines_splice_blocks(const Lines *lines)
{
    Lines result = {0};
    bool in_block = false;
    VECTOR_EACH (const Line, line, lines) {
        in_block = line_is(line, "block") || (in_block && line->is_indented);
        if (!in_block)
            splice(&result, lines, *line, 0);
    }
    return result;
}

static const Line *find_kind(const Lines *kinds, const Token *name)
{
    VECTOR_EACH (const Line, kind, kinds)
        if (name->kind == TOKEN_WORD && cursor_sees(&(Cursor){kind, 1}, name->text))
            return kind;
    return NULL;
}

static void expand(Line *result, const Lines *kinds, Cursor cursor, unsigned depth)
{
    if (depth > DEEPEST_USE)
        fail(cursor.line, "this kind is made of itself");
    for (; !cursor_at_end(&cursor); cursor.position++) {
        const Token *token = &cursor.line->tokens.items[cursor.position];
        const Line *kind = find_kind(kinds, token);
        if (kind) {
            Cursor definition = {kind, 2};
            cursor_expect(&definition, "=");
            add_token(result, TOKEN_PUNCTUATION, "(", 1);
            expand(result, kinds, definition, depth + 1);
            add_token(result, TOKEN_PUNCTUATION, ")", 1);
        } else {
            VECTOR_PUSH(isagen_arena, &result->tokens, *token);
        }
    }
}

Lines lines_expand_kinds(const Lines *lines)
{
    Lines kinds = {0};
    VECTOR_EACH (const Line, line, lines) {
        if (!line_is(line, "kind"))
            continue;
        Cursor cursor = cursor_on(line);
        const char *name = cursor_take(&cursor, TOKEN_WORD);
        if (find_kind(&kinds, &line->tokens.items[1]))
            fail(line, "there is another kind %s", name);
        VECTOR_PUSH(isagen_arena, &kinds, *line);
    }
    Lines result = {0};
    VECTOR_EACH (const Line, line, lines) {
        Line expanded = *line;
        if (line_is(line, "args")) {
            expanded = (Line){line->path, line->number, line->is_indented, line->is_shared};
            expand(&expanded, &kinds, (Cursor){line, 0}, 0);
        }
        if (!line_is(line, "kind"))
            VECTOR_PUSH(isagen_arena, &result, expanded);
    }
    return result;
}

Cursor cursor_on(const Line *line)
{
    return (Cursor){line, 1};
}

bool cursor_at_end(const Cursor *cursor)
{
    return cursor->position >= cursor->line->tokens.count;
}

static const Token *peek(const Cursor *cursor)
{
    return &cursor->line->tokens.items[cursor->position];
}

bool cursor_sees_kind(const Cursor *cursor, TokenKind kind)
{
    return !cursor_at_end(cursor) && peek(cursor)->kind == kind;
}

bool cursor_sees(const Cursor *cursor, const char *text)
{
    return !cursor_at_end(cursor) && peek(cursor)->kind != TOKEN_STRING &&
           string_equals(peek(cursor)->text, text);
}

bool cursor_accept(Cursor *cursor, const char *text)
{
    bool is_there = cursor_sees(cursor, text);
    cursor->position += is_there;
    return is_there;
}

static _Noreturn void fail_expecting(const Cursor *cursor, const char *wanted)
{
    if (cursor_at_end(cursor))
        fail(cursor->line, "expected %s at the end of the line", wanted);
    fail(cursor->line, "expected %s, found '%s'", wanted, peek(cursor)->text);
}

void cursor_expect(Cursor *cursor, const char *text)
{
    if (!cursor_accept(cursor, text))
        fail_expecting(cursor, string_format(isagen_arena, "'%s'", text));
}

void cursor_expect_end(const Cursor *cursor)
{
    if (!cursor_at_end(cursor))
        fail_expecting(cursor, "the end of the line");
}

const char *cursor_take(Cursor *cursor, TokenKind kind)
{
    if (!cursor_sees_kind(cursor, kind))
        fail_expecting(cursor, kind == TOKEN_STRING ? "a string" : "a word");
    return cursor->line->tokens.items[cursor->position++].text;
}

bool cursor_accept_number(Cursor *cursor, int64_t *value)
{
    Cursor ahead = *cursor;
    bool is_negative = cursor_accept(&ahead, "-");
    if (!cursor_sees_kind(&ahead, TOKEN_WORD))
        return false;
    char *end = NULL;
    int64_t number = strtoll(cursor_take(&ahead, TOKEN_WORD), &end, 0);
    if (*end)
        return false;
    *value = is_negative ? -number : number;
    *cursor = ahead;
    return true;
}

int64_t cursor_take_number(Cursor *cursor)
{
    int64_t value = 0;
    if (!cursor_accept_number(cursor, &value))
        fail_expecting(cursor, "a number");
    return value;
}

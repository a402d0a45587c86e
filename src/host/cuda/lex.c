// The C++ lexer. It skips comments and literals for the cutting of files, and makes tokens.
#include "host/cuda/lex.h"

#include "base/lookalike.h"

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_high(char character)
{
    return (unsigned char)character >= 0x80;
}

// Past one character, or past a splice.
static const char *step(const Cursor *cursor, const char *at)
{
    if (is_high(*at))
        return at + (cursor->is_gbk && at + 1 < cursor->end && (unsigned char)at[1] >= '@' ? 2 : 1);
    size_t splice = lex_splice_length(at);
    return MIN(at + (splice ? splice : 1), cursor->end);
}

static const char *skip_line_comment(const Cursor *cursor, const char *at)
{
    const char *line_end = memchr(at, '\n', (size_t)(cursor->end - at));
    if (line_end && !strchr("\\ \t", line_end[line_end[-1] == '\r' ? -2 : -1]))
        return line_end;
    while (at < cursor->end && *at != '\n')
        at = step(cursor, at);
    return at;
}

static const char *skip_block_comment(Cursor *cursor, const char *start)
{
    for (const char *at = start + 3; at < cursor->end; at++) {
        at = memchr(at, '/', (size_t)(cursor->end - at));
        if (!at)
            break;
        if (at[-1] == '*')
            return at + 1;
    }
    cursor->unclosed = start;
    return cursor->end;
}

static const char *skip_quoted(const Cursor *cursor, const char *at)
{
    char quote = *at++;
    while (at < cursor->end && *at != quote && *at != '\n') {
        if (*at == '\\' && !lex_splice_length(at) && at + 1 < cursor->end)
            at++;
        at = step(cursor, at);
    }
    return at < cursor->end && *at == quote ? at + 1 : at;
}

// `at` is the quote after R.
static const char *skip_raw_string(Cursor *cursor, const char *at)
{
    const char *delimiter = at + 1;
    size_t length = 0;
    while (length <= LONGEST_RAW_DELIMITER && !strchr("() \\\t\r\n", delimiter[length]))
        length++;
    if (delimiter[length] != '(')
        return skip_quoted(cursor, at);
    for (at = delimiter + length; at + length + 1 < cursor->end; at++)
        if (*at == ')' && at[length + 1] == '"' && memcmp(at + 1, delimiter, length) == 0)
            return at + length + 2;
    cursor->unclosed = delimiter - 2;
    return cursor->end;
}

static bool is_literal_prefix(Slice word)
{
    if (word.length && word.bytes[word.length - 1] == 'R')
        word.length--;
    return !word.length || slice_is(word, "u8") ||
           (word.length == 1 && strchr("uUL", word.bytes[0]));
}

// `word` lies directly before the quote at its end.
static const char *skip_literal(Cursor *cursor, Slice word)
{
    const char *quote = word.bytes + word.length;
    bool is_raw = *quote == '"' && word.length && quote[-1] == 'R' && is_literal_prefix(word);
    return is_raw ? skip_raw_string(cursor, quote) : skip_quoted(cursor, quote);
}

void lex_skip_blanks(Cursor *cursor)
{
    const char *at = cursor->at;
    while (at < cursor->end) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r' && *at != '\n'))
            at++;
        else if (at[0] == '/' && at[1] == '/')
            at = skip_line_comment(cursor, at);
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(cursor, at);
        else if (lex_splice_length(at))
            at = step(cursor, at);
        else
            break;
    }
    cursor->at = at;
}

void lex_skip_line(Cursor *cursor)
{
    const char *at = cursor->at;
    const char *plain = at; // no literal or comment lies between here and `at`
    while ((at += strcspn(at, "\n\"'/\\")) < cursor->end && *at != '\n') {
        if (*at == '"' || *at == '\'') {
            const char *word = at;
            while (word > plain && ascii_is_in_name(word[-1]))
                word--;
            if (*at == '\'' && ascii_is_digit(*word)) {
                for (plain = word; *at == '\'' || ascii_is_in_name(*at);)
                    at++;
            } else {
                plain = at = skip_literal(cursor, (Slice){word, (size_t)(at - word)});
            }
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(cursor, at);
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_block_comment(cursor, at);
        } else {
            at = step(cursor, at);
        }
    }
    cursor->at = MIN(at, cursor->end);
}

static const char *skip_number(const char *at)
{
    for (at++;; at++) {
        bool is_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_separator = *at == '\'' && ascii_is_in_name(at[1]);
        if (!ascii_is_in_name(*at) && *at != '.' && !is_sign && !is_separator)
            return at;
    }
}

static Lookalike lookalike_in(const Cursor *cursor, const char *at)
{
    return lookalike_at((Slice){at, (size_t)(cursor->end - at)});
}

static const char *skip_name(const Cursor *cursor, const char *at)
{
    for (;;) {
        at = ascii_skip_name(at);
        if (!is_high(*at) || lookalike_in(cursor, at).length)
            return at;
        at = step(cursor, at);
    }
}

static size_t punctuator_length(const char *at)
{
    switch (*at) {
    case '<':
    case '>':
        if (at[1] == at[0])
            return at[2] == '=' ? 3 : 2;
        return at[1] == '=' ? 2 : 1;
    case '-':
        return at[1] == '-' || at[1] == '=' || at[1] == '>' ? 2 : 1;
    case '+':
    case '&':
    case '|':
        return at[1] == at[0] || at[1] == '=' ? 2 : 1;
    case '*':
    case '/':
    case '%':
    case '^':
    case '=':
    case '!':
        return at[1] == '=' ? 2 : 1;
    case ':':
    case '#':
        return at[1] == at[0] ? 2 : 1;
    case '.':
        return at[1] == '.' && at[2] == '.' ? 3 : 1;
    default:
        return 1;
    }
}

// Sets the token's word and flags, as far as its first characters decide them, and returns its end.
static const char *classify(Cursor *cursor, CToken *token)
{
    const char *at = cursor->at;
    if (ascii_is_digit(at[0]) || (at[0] == '.' && ascii_is_digit(at[1]))) {
        token->word = WORD_NUMBER;
        return skip_number(at);
    }
    Lookalike lookalike = is_high(*at) ? lookalike_in(cursor, at) : (Lookalike){0};
    if (lookalike.length) {
        bool gives_shape = lookalike.twin && strchr("()[]{};,:", lookalike.twin);
        token->word = gives_shape ? (uint8_t)lookalike.twin : WORD_STRAY;
        token->flags |= TOKEN_LOOKALIKE;
        return at + lookalike.length;
    }
    const char *end = skip_name(cursor, at);
    Slice name = {at, (size_t)(end - at)};
    if ((*end == '"' || *end == '\'') && is_literal_prefix(name)) {
        token->word = *end == '"' ? WORD_STRING : WORD_CHARACTER;
        return skip_literal(cursor, name);
    }
    if (name.length) {
        token->word = WORD_IDENTIFIER;
        token->flags |= TOKEN_NAME;
        return end;
    }
    token->word = *at > ' ' ? (uint8_t)*at : WORD_STRAY;
    return at + punctuator_length(at);
}

// A backslash at the end of a line may cut a name in two.
static Slice join_spliced_name(Cursor *cursor, Arena *arena, Slice first_part)
{
    Text name = {.arena = arena};
    text_append(&name, first_part);
    for (size_t splice; (splice = lex_splice_length(cursor->at));) {
        const char *part = cursor->at + splice;
        if (!ascii_is_in_name(*part))
            break;
        cursor->at = skip_name(cursor, part);
        text_append(&name, (Slice){part, (size_t)(cursor->at - part)});
    }
    return text_slice(&name);
}

void lex_tokens(Lexicon *lexicon, Cursor cursor, Arena *arena, CTokens *tokens)
{
    for (uint8_t spacing = 0; cursor.at < cursor.end;) {
        const char *start = cursor.at;
        if (*start <= ' ' || *start == '/' || *start == '\\') {
            cursor.at += *start == '\n';
            lex_skip_blanks(&cursor);
            if (cursor.at != start) {
                spacing = TOKEN_SPACED;
                continue;
            }
        }
        CToken token = {.offset = (uint32_t)(start - cursor.start), .flags = spacing};
        cursor.at = classify(&cursor, &token);
        Slice spelling = {start, (size_t)(cursor.at - start)};
        if (token.word == WORD_IDENTIFIER && *cursor.at == '\\')
            spelling = join_spliced_name(&cursor, arena, spelling);
        if (spelling.length == 1 && token.word == (unsigned char)*start) {
            token.name = lexicon->punctuators[token.word];
        } else {
            token.name = names_intern(&lexicon->names, spelling);
            if (token.name->id < lexicon->words.count && lexicon->words.items[token.name->id])
                token.word = lexicon->words.items[token.name->id];
        }
        VECTOR_PUSH(arena, tokens, token);
        spacing = 0;
    }
}

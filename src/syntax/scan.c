// The part of scanning that flex leaves to C: comments, strings, and characters that PTX does not
// allow. It reports their faults once, however often the parser reads the same text.
#include "syntax/scan.h"

#include "base/lookalike.h"
#include "syntax/bytes.h"

enum { RESPELLING_SIZE = 256 };

void scanner_start(Scanner *scanner, Arena *arena, Diagnostics *diagnostics, Span span)
{
    Source *source = diagnostics->source;
    *scanner = (Scanner){.arena = arena,
                         .source = source,
                         .end = span.end,
                         .diagnostics = diagnostics,
                         .lexer = lexer_create(arena, source_text(source))};
}

static bool is_ascii(char byte)
{
    return (unsigned char)byte < 0x80;
}

static Slice rest_from(const Scanner *scanner, uint32_t offset)
{
    return source_slice(scanner->source, (Span){offset, scanner->end});
}

// The end of the text if there is none.
static uint32_t find_byte(const Scanner *scanner, uint32_t offset, char byte)
{
    Slice rest = rest_from(scanner, offset);
    const char *found = memchr(rest.bytes, byte, rest.length);
    return found ? offset + (uint32_t)(found - rest.bytes) : scanner->end;
}

static bool is_first_reading(Scanner *scanner, Span fault)
{
    bool is_first = fault.end > scanner->reported_end;
    scanner->reported_end = MAX(scanner->reported_end, fault.end);
    return is_first;
}

// Characters

// A run of one look-alike, such as an indentation, is one fault.
static void report_lookalike(Scanner *scanner, uint32_t offset, Lookalike lookalike)
{
    Span span = {offset, offset + lookalike.length};
    if (span.end <= scanner->reported_end)
        return;
    Text twins = {.arena = scanner->arena};
    span.end = offset;
    // One character has other lengths in other encodings, and a file may mix them.
    for (Lookalike next = lookalike; next.code_point == lookalike.code_point;
         next = lookalike_at(rest_from(scanner, span.end))) {
        span.end += next.length;
        if (lookalike.twin)
            text_append_char(&twins, lookalike.twin);
    }
    scanner->reported_end = span.end;

    const char *twin = lookalike.twin == ' '
                           ? "a plain space"
                           : string_format(scanner->arena, "'%c'", lookalike.twin);
    Diagnostic *diagnostic = diag_report(
        scanner->diagnostics, RULE_INVALID_CHARACTER, span, "%s (U+%04X) %s%s", lookalike.name,
        lookalike.code_point, lookalike.twin ? "in place of " : "where PTX allows only ASCII",
        lookalike.twin ? twin : "");
    Fix *fix = lookalike.twin ? diag_fix(diagnostic, FIX_SAFE, "replace it with %s", twin)
                              : diag_fix(diagnostic, FIX_SAFE, "remove the %s", lookalike.name);
    fix_replace(fix, span, text_string(&twins));
}

static void report_lookalikes(Scanner *scanner, Span span)
{
    for (uint32_t offset = span.start; offset < span.end; offset++) {
        if (is_ascii(scanner->source->bytes[offset]))
            continue;
        Lookalike lookalike = lookalike_at(rest_from(scanner, offset));
        report_lookalike(scanner, offset, lookalike);
        offset += lookalike.length - 1;
    }
}

// Matches a token that touches a byte outside ASCII, as if each look-alike were its twin.
// Leaves `token` alone if look-alikes make no difference to it.
static void match_respelled(Scanner *scanner, Token *token)
{
    char respelling[RESPELLING_SIZE];
    uint32_t offsets[RESPELLING_SIZE + 1];
    uint32_t count = 0, offset = token->span.start;
    while (count < RESPELLING_SIZE && offset < scanner->end) {
        char byte = scanner->source->bytes[offset];
        Lookalike next = is_ascii(byte) ? (Lookalike){.length = 1, .twin = byte}
                                        : lookalike_at(rest_from(scanner, offset));
        if (!next.length || !byte)
            break;
        offsets[count] = offset;
        if (next.twin || !count)
            respelling[count++] = next.twin ? next.twin : ' ';
        offset += next.length;
    }
    if (!count)
        return;
    offsets[count] = offset;
    if (!scanner->respelling_lexer)
        scanner->respelling_lexer = lexer_create(scanner->arena, (Slice){0});
    lexer_restart(scanner->respelling_lexer, (Slice){respelling, count});
    uint32_t length;
    TokenKind kind = lexer_match(scanner->respelling_lexer, 0, &length);
    if (offsets[length] <= token->span.end && is_ascii(*token->text.bytes))
        return;
    token->kind = kind;
    token->span.end = offsets[length];
    token->text = (Slice){arena_copy(scanner->arena, respelling, length), length};
    report_lookalikes(scanner, token->span);
}

// Such as ESC [ 3 1 m. Empty if none starts at `offset`.
static Span find_terminal_code(const Scanner *scanner, uint32_t offset)
{
    const char *bytes = scanner->source->bytes;
    if (bytes[offset] != '\033' || bytes[offset + 1] != '[')
        return span_at(offset);
    uint32_t end = offset + 2 + (uint32_t)strspn(bytes + offset + 2, "0123456789;:");
    bool is_whole = end < scanner->end && (bytes[end] == 'm' || bytes[end] == 'K');
    return (Span){offset, is_whole ? end + 1 : offset};
}

static void report_terminal_code(Scanner *scanner, Span code)
{
    Diagnostic *diagnostic = diag_report(scanner->diagnostics, RULE_INVALID_CHARACTER, code,
                                         "a terminal's colour code is not allowed in PTX");
    diag_help(diagnostic, "the program that wrote this text needs its colours turned off");
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "remove it"), code, "");
}

// Returns the end of the run of control characters at `offset`.
static uint32_t skip_controls(Scanner *scanner, uint32_t offset)
{
    Span code = find_terminal_code(scanner, offset);
    if (!span_is_empty(code)) {
        if (is_first_reading(scanner, code))
            report_terminal_code(scanner, code);
        return code.end;
    }
    const char *bytes = scanner->source->bytes;
    Span span = {offset, offset};
    while (span.end < scanner->end && bytes[span.end] == bytes[offset])
        span.end++;
    if (!is_first_reading(scanner, span))
        return span.end;
    bool is_last = span.end + strspn(bytes + span.end, "\r\n") >= scanner->end;
    Diagnostic *diagnostic;
    if (!bytes[offset] && is_last) {
        diagnostic = diag_report(scanner->diagnostics, RULE_TRAILING_NUL, span,
                                 "the text ends in a NUL byte, which ptxas 13 refuses in a file");
        diag_help(diagnostic, "the size that nvrtcGetPTXSize gives counts the NUL; write one less");
    } else {
        diagnostic = diag_report(scanner->diagnostics, RULE_INVALID_CHARACTER, span,
                                 "%s (U+%04X) is not allowed in PTX",
                                 bytes[offset] ? "control character" : "NUL byte", bytes[offset]);
    }
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "remove it"), span, is_last ? "" : " ");
    return span.end;
}

// Comments and strings

static uint32_t skip_line_comment(Scanner *scanner, Span opening)
{
    uint32_t end = find_byte(scanner, opening.end, '\n');
    if (end < scanner->end)
        return end;
    // ptxas does not end a comment at a lone CR, so in such a file the first takes all the rest.
    end = find_byte(scanner, opening.end, '\r');
    Span line_end = {end, end + 1};
    if (line_end.end + strspn(scanner->source->bytes + end, "\r \t") > scanner->end)
        return scanner->end;
    if (is_first_reading(scanner, line_end)) {
        Diagnostic *diagnostic =
            diag_report(scanner->diagnostics, RULE_INVALID_CHARACTER, (Span){opening.start, end},
                        "this comment hides the rest of the file: it needs a line feed to end it, "
                        "but its line ends in a lone carriage return");
        diagnostic->severity = SEVERITY_WARNING;
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "end the line with a line feed"), line_end,
                    "\n");
    }
    return scanner->end;
}

static uint32_t skip_block_comment(Scanner *scanner, Span opening)
{
    for (uint32_t star = find_byte(scanner, opening.end, '*'); star + 1 < scanner->end;
         star = find_byte(scanner, star + 1, '*'))
        if (scanner->source->bytes[star + 1] == '/')
            return star + 2;
    scanner->is_truncated = true;
    if (is_first_reading(scanner, opening))
        diag_report(scanner->diagnostics, RULE_SYNTAX, opening,
                    "this comment is never closed; it needs '*/'");
    return scanner->end;
}

static void report_foreign_text(Scanner *scanner, Span span)
{
    if (!is_first_reading(scanner, span))
        return;
    Diagnostic *diagnostic = diag_report(scanner->diagnostics, RULE_INVALID_CHARACTER, span,
                                         "a string may hold only ASCII characters");
    Text escapes = {.arena = scanner->arena};
    for (uint32_t i = span.start; i < span.end; i++) {
        char byte = scanner->source->bytes[i];
        text_format(&escapes, is_ascii(byte) && byte ? "%c" : "\\%03o", (unsigned char)byte);
    }
    fix_replace(diag_fix(diagnostic, FIX_SAFE, "write the bytes as octal escapes"), span,
                text_string(&escapes));
}

// The first quote, plain or smart, or an empty span at `limit`.
static Span find_any_quote(const Scanner *scanner, uint32_t offset, uint32_t limit)
{
    for (uint32_t step; offset < limit; offset += step) {
        Slice rest = rest_from(scanner, offset);
        Lookalike lookalike = is_ascii(*rest.bytes) ? (Lookalike){0} : lookalike_at(rest);
        if (*rest.bytes == '"' || lookalike.twin == '"')
            return (Span){offset, offset + MAX(lookalike.length, 1)};
        if (*rest.bytes == '\n')
            break;
        step = utf8_character(rest).length;
    }
    return span_at(MIN(offset, limit));
}

// A string may span lines and has no escapes. One that runs into what is plainly the opening of
// the next string was left open.
static bool closes_on_later_line(const Scanner *scanner, uint32_t quote)
{
    const char *after = scanner->source->bytes + quote + 1;
    return quote < scanner->end && strchr(",; \t\r\n/", *after);
}

// A text with only smart quotes would otherwise be searched to its end for each string.
static uint32_t find_plain_quote(Scanner *scanner, uint32_t offset)
{
    if (!span_holds(scanner->quoteless, offset))
        scanner->quoteless = (Span){offset, find_byte(scanner, offset, '"')};
    return scanner->quoteless.end;
}

// For the string whose text begins at `start`. Empty, at the end of its line, if it is left open.
static Span find_closing_quote(Scanner *scanner, uint32_t start)
{
    const char *bytes = scanner->source->bytes;
    uint32_t plain = find_plain_quote(scanner, start);
    Span smart = find_any_quote(scanner, start, plain);
    if (!span_is_empty(smart) && !is_ascii(bytes[start - 1]))
        return smart;
    bool spans_lines = plain == scanner->end || memchr(bytes + start, '\n', plain - start);
    bool ends_plainly =
        !spans_lines || (span_is_empty(smart) && closes_on_later_line(scanner, plain));
    return ends_plainly ? (Span){plain, plain + 1} : smart;
}

static void finish_string(Scanner *scanner, Token *token)
{
    const char *bytes = scanner->source->bytes;
    uint32_t start = token->span.end;
    Span quote = find_closing_quote(scanner, start);
    bool is_open = quote.start == quote.end;
    while (is_open && quote.end > start && strchr("\r \t;", bytes[quote.end - 1]))
        quote = span_at(quote.end - 1);
    token->span.end = quote.end;
    token->text = (Slice){bytes + start, quote.start - start};

    Span foreign = {0};
    for (uint32_t i = start; i < quote.start; i++)
        if (!is_ascii(bytes[i]) || !bytes[i])
            foreign = (Span){foreign.end ? foreign.start : i, i + 1};
    if (is_open && is_first_reading(scanner, token->span))
        fix_replace(diag_fix(diag_report(scanner->diagnostics, RULE_SYNTAX, token->span,
                                         "this string is never closed; it needs '\"'"),
                             FIX_UNSAFE, "close the string"),
                    quote, "\"");
    report_foreign_text(scanner, foreign);
    report_lookalikes(scanner, quote);
}

// The text from .source_begin to .source_end is another language's, and is one token.
static void finish_source_text(Scanner *scanner, Token *token)
{
    static const char CLOSING[] = ".source_end";
    uint32_t dot = find_byte(scanner, token->span.end, '.');
    while (dot < scanner->end && !slice_starts_with(rest_from(scanner, dot), CLOSING))
        dot = find_byte(scanner, dot + 1, '.');
    if (dot == scanner->end) {
        scanner->is_truncated = true;
        if (is_first_reading(scanner, token->span))
            diag_report(scanner->diagnostics, RULE_SYNTAX, token->span,
                        "this text is never closed; it needs %s", CLOSING);
    }
    token->span.end = MIN(dot + (uint32_t)strlen(CLOSING), scanner->end);
}

// Returns the end of the directive, which backslashes may continue.
static uint32_t skip_preprocessor_line(Scanner *scanner, Span hash)
{
    const char *bytes = scanner->source->bytes;
    uint32_t end = find_byte(scanner, hash.end, '\n');
    while (end < scanner->end && bytes[end - 1 - (bytes[end - 1] == '\r')] == '\\')
        end = find_byte(scanner, end + 1, '\n');
    Span word = hash;
    word.end += (uint32_t)strspn(bytes + word.end, " \t");
    size_t letters = strspn(bytes + word.end, "abcdefghijklmnopqrstuvwxyz");
    word.end = letters ? word.end + (uint32_t)letters : hash.end;
    if (is_first_reading(scanner, hash))
        diag_help(diag_report(scanner->diagnostics, RULE_SYNTAX, word,
                              "PTX has no preprocessor: '#' may only start a line marker, "
                              "such as # 10 \"file\""),
                  "run the file through cpp first; if this is a comment, start it with '//'");
    return end;
}

// Tokens

// A '#' that starts a line or a word is the preprocessor's or a comment; `#4` is another
// assembler's immediate.
static bool starts_preprocessor_line(const Scanner *scanner, Span hash)
{
    char next = scanner->source->bytes[hash.end];
    bool is_within_word = hash.start && is_follower(scanner->source->bytes[hash.start - 1]);
    return !is_within_word && (!next || !strchr("0123456789-", next));
}

static Token match(Scanner *scanner, uint32_t offset)
{
    const char *start = scanner->source->bytes + offset;
    uint32_t length = (uint32_t)(skip_marked_name(start) - start);
    TokenKind kind = length ? TOKEN_NAME : lexer_match(scanner->lexer, offset, &length);
    length = MIN(length, scanner->end - offset);
    Token token = {kind, {offset, offset + length}, {start, length}};
    bool opens_text = kind == TOKEN_STRING || kind == TOKEN_LINE_COMMENT ||
                      kind == TOKEN_BLOCK_COMMENT || kind == TOKEN_BLANK;
    // `%r1．x` and `add．u32` change at the byte after them, `.version 9．2` a little later.
    if (!is_ascii(*start) || (!is_ascii(start[length]) && !opens_text))
        match_respelled(scanner, &token);
    if (token.kind == TOKEN_STRAY && !is_ascii(*start) && token.span.end == offset + 1) {
        while (token.span.end < scanner->end && !is_ascii(start[token.text.length]))
            token.span.end++, token.text.length++;
    }
    return token;
}

Token scanner_token(Scanner *scanner, uint32_t offset)
{
    const char *bytes = scanner->source->bytes;
    while ((offset = (uint32_t)(skip_blanks(bytes + offset) - bytes)) < scanner->end) {
        Token token = match(scanner, offset);
        switch (token.kind) {
        case TOKEN_BLANK:
            offset = token.span.end;
            break;
        case TOKEN_LINE_COMMENT:
            offset = skip_line_comment(scanner, token.span);
            break;
        case TOKEN_BLOCK_COMMENT:
            offset = skip_block_comment(scanner, token.span);
            break;
        case TOKEN_STRING:
            finish_string(scanner, &token);
            return token;
        case TOKEN_SOURCE_TEXT:
            finish_source_text(scanner, &token);
            return token;
        case TOKEN_PLACEHOLDER:
            token.kind = scanner->is_template ? TOKEN_INTEGER : TOKEN_STRAY;
            return token;
        case TOKEN_HASH:
            if (!starts_preprocessor_line(scanner, token.span))
                return token;
            offset = skip_preprocessor_line(scanner, token.span);
            break;
        case TOKEN_STRAY:
            if ((unsigned char)*token.text.bytes >= ' ' && *token.text.bytes != '\x7f')
                return token;
            offset = skip_controls(scanner, offset);
            break;
        default:
            return token;
        }
    }
    return (Token){TOKEN_END, span_at(scanner->end), {"", 0}};
}

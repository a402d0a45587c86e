// The comments are found by their marker and not by a lexer, so that they also work inside an asm
// template, and a file without any costs one search.
#include "project/suppress.h"

#include "base/ascii.h"
#include "base/spelling.h"

static const char MARKER[] = "ptx-tidy:";

// The spans of one scope never nest, which is why the next PTX statement in a template has its own.
typedef enum { SCOPE_LINE, SCOPE_NEXT, SCOPE_FILE, SCOPE_NEXT_IN_TEMPLATE, SCOPE_COUNT } Scope;

static const char *const SCOPE_WORDS[] = {"disable-line", "disable-next", "disable-file"};

// One rule's name in one comment.
typedef struct {
    RuleId rule;
    Scope scope;
    Span name, covered;
    bool is_used;
} Suppression;

typedef struct {
    Source *source;
    const char
        *line_sign; // starts the comments of a language whose statements end with their lines
    Diagnostics complaints;
    VECTOR(Suppression) list;
    const char *code;   // what follows the last run of comments
    Span statements[2]; // the last ones, outside and inside a template, so that none is read twice
} Reader;

static const char *line_sign_of(Language language)
{
    return language == LANGUAGE_LLVM                                 ? ";"
           : language == LANGUAGE_MLIR                               ? "//"
           : language_is_host(language) && language != LANGUAGE_RUST ? "#"
                                                                     : NULL;
}

static bool follows(const Source *source, const char *at, const char *sign)
{
    while (at > source->bytes && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return sign && slice_ends_with((Slice){source->bytes, (size_t)(at - source->bytes)}, sign);
}

static Span read_word(const Source *source, uint32_t offset)
{
    Span word = span_at(offset + (uint32_t)strspn(source->bytes + offset, " \t,"));
    if (ascii_is_letter(source->bytes[word.start]))
        while (ascii_is_in_name(source->bytes[word.end]) || source->bytes[word.end] == '-')
            word.end++;
    return word;
}

static const char *after_block_comment(const char *at)
{
    const char *end = strstr(at, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *skip_comments(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n\\");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        at = at[1] == '/' ? at + strcspn(at, "\n") : after_block_comment(at + 2);
    }
}

static const char *after_literal(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static bool ends_with_its_line(const char *at)
{
    static const char *const STARTS[] = {".version", ".target", ".address_size", ".loc ", ".file"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (string_starts_with(at, STARTS[i]))
            return true;
    return *at == '#';
}

// A statement ends with its semicolon, and a function's head with the brace of its body. Between
// the literals of an asm template, the statement meant is the PTX one.
static const char *end_of_statement(const char *at)
{
    if (ends_with_its_line(at))
        return at + strcspn(at, "\n");
    bool is_in_template = *at == '"';
    char previous = 0;
    for (int depth = 0; *(at = skip_comments(at));) {
        const char *next = *at == '"' ? after_literal(at) : at + 1;
        depth += (*at == '(') - (*at == ')');
        bool opens_body = *at == '{' && (previous == ')' || strchr("\r\n", at[1]));
        if (depth < 0 || (!depth && (*at == ';' || opens_body)) ||
            (is_in_template && memchr(at, ';', (size_t)(next - at))))
            return next;
        previous = *at;
        at = next;
    }
    return at;
}

// The lines from the first with code up to the one on which its brackets and strings are closed.
static Span next_lines(Reader *reader, const char *at)
{
    const char *bytes = reader->source->bytes, *sign = reader->line_sign;
    if (reader->code && at < reader->code)
        return reader->statements[0];
    do {
        at += strcspn(at, "\n");
        at += strspn(at, " \t\r\n");
    } while (string_starts_with(at, sign));
    Span *lines = &reader->statements[0];
    lines->start = (uint32_t)((reader->code = at) - bytes);
    if (lines->start < lines->end)
        return *lines;
    for (int depth = 0; *at && (*at != '\n' || depth > 0 || at[-1] == '\\');) {
        bool is_triple = string_starts_with(at, "\"\"\"") || string_starts_with(at, "'''");
        const char *closing = is_triple ? strstr(at + 3, *at == '"' ? "\"\"\"" : "'''") : NULL;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        at = closing                        ? closing + 3
             : *at == '"' || *at == '\''    ? after_literal(at)
             : string_starts_with(at, sign) ? at + strcspn(at, "\n")
                                            : at + 1;
    }
    lines->end = (uint32_t)(at - bytes);
    return *lines;
}

static Span covered_by(Reader *reader, Scope *scope, uint32_t marker)
{
    Source *source = reader->source;
    if (*scope == SCOPE_FILE)
        return (Span){0, source->size};
    if (*scope == SCOPE_LINE)
        return source_line_span(source, source_line(source, marker));
    const char *comment = source->bytes + marker;
    if (follows(source, comment, reader->line_sign))
        return next_lines(reader, comment);
    if (!reader->code || comment >= reader->code) {
        while (*comment != '/')
            comment--;
        reader->code = skip_comments(comment[1] == '*' ? comment : comment - 1);
    }
    bool is_in_template = *reader->code == '"';
    Span *statement = &reader->statements[is_in_template];
    statement->start = (uint32_t)(reader->code - source->bytes);
    if (statement->start >= statement->end)
        statement->end = (uint32_t)(end_of_statement(reader->code) - source->bytes);
    *scope = is_in_template ? SCOPE_NEXT_IN_TEMPLATE : SCOPE_NEXT;
    return *statement;
}

static void complain(Reader *reader, Span word, const char *kind, const Nearest *nearest,
                     const char *advice)
{
    Diagnostic *diagnostic = diag_report(&reader->complaints, RULE_INVALID_SUPPRESSION, word,
                                         "unknown %s \"%.*s\", so nothing is suppressed by it",
                                         kind, SLICE_ARGS(nearest->written));
    if (nearest->best)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write %s", nearest->best), word,
                    nearest->best);
    else
        diag_help(diagnostic, "%s", advice);
}

static Scope read_scope(Reader *reader, Span word)
{
    Nearest nearest = {.written = source_slice(reader->source, word)};
    for (Scope scope = 0; scope < COUNT_OF(SCOPE_WORDS); scope++) {
        if (slice_is(nearest.written, SCOPE_WORDS[scope]))
            return scope;
        nearest_offer(&nearest, SCOPE_WORDS[scope]);
    }
    complain(reader, word, "request", &nearest,
             "write disable-line, disable-next or disable-file, and then the rules");
    return SCOPE_COUNT;
}

static void add_rule(Reader *reader, Suppression suppression)
{
    Nearest nearest = {.written = source_slice(reader->source, suppression.name)};
    suppression.rule = rule_find(nearest.written);
    if (suppression.rule != RULE_COUNT) {
        VECTOR_PUSH(reader->complaints.arena, &reader->list, suppression);
        return;
    }
    for (RuleId id = 0; id < RULE_COUNT; id++)
        nearest_offer(&nearest, rule_get(id)->name);
    complain(reader, suppression.name, "rule", &nearest,
             "`ptx-tidy rules` lists them; a reason goes after --");
}

static void read_comment(Reader *reader, uint32_t marker)
{
    Span word = read_word(reader->source, marker + (uint32_t)strlen(MARKER));
    Scope scope = read_scope(reader, word);
    if (scope == SCOPE_COUNT)
        return;
    Span covered = covered_by(reader, &scope, marker);
    Span name = read_word(reader->source, word.end + (reader->source->bytes[word.end] == '='));
    if (name.start == name.end)
        diag_help(diag_report(&reader->complaints, RULE_INVALID_SUPPRESSION, word,
                              "%.*s names no rule, so it suppresses nothing",
                              SLICE_ARGS(source_slice(reader->source, word))),
                  "add the name that stands in brackets at the end of the diagnostic");
    for (; name.start < name.end; name = read_word(reader->source, name.end))
        add_rule(reader, (Suppression){.scope = scope, .name = name, .covered = covered});
}

static void read_comments(Reader *reader)
{
    const char *start = reader->source->bytes;
    const char *end = start + reader->source->size;
    // Every file is searched whole, and a hyphen is rare enough to make that quick.
    ptrdiff_t lead = strchr(MARKER, '-') - MARKER;
    for (const char *at = start; (at = memchr(at, '-', (size_t)(end - at))); at++) {
        if (at - start >= lead && strncmp(at - lead, MARKER, strlen(MARKER)) == 0 &&
            (follows(reader->source, at - lead, "//") || follows(reader->source, at - lead, "/*") ||
             follows(reader->source, at - lead, reader->line_sign)))
            read_comment(reader, (uint32_t)(at - lead - start));
    }
}

static int compare_suppressions(const void *first, const void *second)
{
    const Suppression *a = first;
    const Suppression *b = second;
    if (a->rule != b->rule)
        return (int)a->rule - (int)b->rule;
    if (a->scope != b->scope)
        return (int)a->scope - (int)b->scope;
    int order = span_compare(a->covered, b->covered);
    return order ? order : span_compare(a->name, b->name);
}

// Marks the last suppression of that rule and scope that starts in time, if it reaches far enough.
static bool use_suppression(Reader *reader, const Diagnostic *diagnostic, Scope scope)
{
    uint32_t offset = diagnostic->location.span.start;
    Suppression wanted = {diagnostic->rule, scope, .covered = {offset, UINT32_MAX}};
    uint32_t before;
    BISECT(before, reader->list.count, i,
           compare_suppressions(&reader->list.items[i], &wanted) < 0);
    Suppression *found = before ? &reader->list.items[before - 1] : NULL;
    if (!found || found->rule != wanted.rule || found->scope != scope ||
        offset > found->covered.end)
        return false;
    return found->is_used = true;
}

static void keep_uncovered(Reader *reader, const Diagnostics *from, Diagnostics *into)
{
    VECTOR_EACH (Diagnostic *const, diagnostic, &from->found) {
        Scope scope = 0;
        while (scope < SCOPE_COUNT && !use_suppression(reader, *diagnostic, scope))
            scope++;
        if (scope == SCOPE_COUNT)
            VECTOR_PUSH(into->arena, &into->found, *diagnostic);
    }
}

static Diagnostics report_unused(Reader *reader, const RuleSet *enabled)
{
    static const char *const PLACES[] = {"this line", "the next statement", "this file",
                                         "the next statement"};
    Diagnostics unused = {.arena = reader->complaints.arena, .source = reader->source};
    VECTOR_EACH (const Suppression, each, &reader->list)
        if (!each->is_used && enabled->enabled[each->rule] && each->rule != RULE_UNUSED_SUPPRESSION)
            diag_help(diag_report(&unused, RULE_UNUSED_SUPPRESSION, each->name,
                                  "%s has no %s left to suppress", PLACES[each->scope],
                                  rule_get(each->rule)->name),
                      "remove the name, or the comment if it names nothing else");
    return unused;
}

void suppress_apply(Diagnostics *diagnostics, Language language, const RuleSet *enabled)
{
    Diagnostics kept = {.arena = diagnostics->arena, .source = diagnostics->source};
    Reader reader = {
        .source = diagnostics->source, .complaints = kept, .line_sign = line_sign_of(language)};
    read_comments(&reader);
    if (!reader.list.count && !reader.complaints.found.count)
        return;
    VECTOR_SORT(&reader.list, compare_suppressions);
    keep_uncovered(&reader, diagnostics, &kept);
    keep_uncovered(&reader, &reader.complaints, &kept);
    Diagnostics unused = report_unused(&reader, enabled);
    keep_uncovered(&reader, &unused, &kept);
    *diagnostics = kept;
}

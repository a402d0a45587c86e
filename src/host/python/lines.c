#include "host/python/lines.h"

#include "base/ascii.h"

static const struct {
    const char *keywords;
    LineKind kind;
} KEYWORDS[] = {
    {"return", LINE_RETURN},
    {"raise break continue", LINE_EXIT},
    {"assert", LINE_ASSERT},
    {"def fn", LINE_FUNCTION},
    {"class struct trait", LINE_CLASS},
    {"if elif else", LINE_BRANCH},
    {"for", LINE_FOR},
    {"with", LINE_WITH},
    {"while try except finally match case", LINE_OPAQUE},
};

// A line before its place in the vector is settled.
typedef struct {
    Line line;
    size_t indentation;
} Draft;

typedef VECTOR(Draft) Drafts;

// x = 1, x += 1, x.append(1), and any statement that imports or deletes.
static Lexemes simple_targets(Lexemes code)
{
    Lexemes targets = {code.at, code.at};
    if (words_match("import from global nonlocal del", code.at->text))
        return code;
    LEXEMES_EACH(at, code)
    if (at->kind == LEXEME_SIGN && slice_ends_with(at->text, "=") &&
        !words_match("== != <= >=", at->text))
        targets.end = at;
    if (targets.end == targets.at && lexeme_is(code.at + 1, ".") &&
        words_match("append extend insert pop remove reverse sort clear update", code.at[2].text))
        targets.end++;
    return targets;
}

static Lexemes targets_of(const Line *line)
{
    Lexemes code = line->code;
    const Lexeme *word = lexemes_find(code, line->kind == LINE_FOR ? "in" : "as");
    // `assert x in ...` and `if x not in ...: raise` tell what x is.
    const Lexeme *tested = code.at + (lexeme_is(code.at, "const_expr") ? 2 : 0);
    if (lexemes_are_empty(code))
        return code;
    switch (line->kind) {
    case LINE_SIMPLE:
        return simple_targets(code);
    case LINE_FUNCTION:
    case LINE_CLASS:
        return (Lexemes){code.at, code.at + 1};
    case LINE_FOR:
        return (Lexemes){code.at, word ? word : code.end};
    case LINE_ASSERT:
        return (Lexemes){tested, tested + lexeme_is(tested + 1, "in")};
    case LINE_BRANCH:
        return (Lexemes){tested, tested + lexeme_is(tested + 1, "not")};
    default:
        return (Lexemes){word ? word : code.end, code.end};
    }
}

// Reads one statement, and returns where the next starts.
static const Lexeme *read_line(const Lexeme *start, bool is_mojo, Line *line)
{
    const Lexeme *at = start;
    while (lexeme_is(at, "async") || (is_mojo && words_match("var let alias comptime", at->text)))
        at++;
    const Lexeme *end = at, *colon = NULL;
    for (; end->kind && (end == start || !end->starts_line) && !lexeme_is(end, ";");
         end = lexeme_skip(end))
        if (!colon && lexeme_is(end, ":"))
            colon = end;
    *line = (Line){LINE_SIMPLE, start, {at, end}};
    for (size_t i = 0; at < end && i < COUNT_OF(KEYWORDS); i++)
        if (words_match(KEYWORDS[i].keywords, at->text) &&
            (colon || KEYWORDS[i].kind < LINE_MODULE) && !words_match("= . ,", at[1].text) &&
            (at + 1 != colon || !words_match("match case fn struct", at->text)))
            *line = (Line){
                KEYWORDS[i].kind, start, {at + 1, KEYWORDS[i].kind > LINE_MODULE ? colon : end}};
    if (line->kind == LINE_ASSERT && words_match("False 0", line->code.at->text))
        line->kind = LINE_EXIT;
    line->targets = targets_of(line);
    return line->kind > LINE_MODULE ? colon + 1 : end + lexeme_is(end, ";");
}

static Drafts read_drafts(HostFile *file)
{
    Drafts drafts = {0};
    VECTOR_PUSH(file->arena, &drafts, (Draft){{LINE_MODULE, file->lexemes.at}});
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end;) {
        // What follows a colon on its line is the block, and what follows a semicolon is not.
        const Draft *last = VECTOR_LAST(&drafts);
        Draft draft = {.indentation = last->indentation + (last->line.kind > LINE_MODULE)};
        if (at->starts_line)
            draft.indentation =
                1 + source_indentation(file->source, lexeme_span(file->source, at).start).length;
        at = read_line(at, file->language == LANGUAGE_MOJO, &draft.line);
        VECTOR_PUSH(file->arena, &drafts, draft);
    }
    return drafts;
}

Lines lines_read(HostFile *file)
{
    Drafts drafts = read_drafts(file);
    Line *lines = ARENA_NEW_ARRAY(file->arena, Line, drafts.count);
    uint32_t open[DEEPEST_BLOCK] = {0}, depth = 0;
    lines[0] = drafts.items[0].line;
    for (uint32_t i = 1; i < drafts.count; i++) {
        Line *line = &lines[i], *sibling = NULL;
        *line = drafts.items[i].line;
        line->end = line + 1;
        for (; depth && drafts.items[open[depth]].indentation >= drafts.items[i].indentation;
             depth--) {
            sibling = &lines[open[depth]];
            sibling->end = line;
        }
        line->parent = &lines[open[depth]];
        lines[open[depth]].leaves = line->kind == LINE_RETURN || line->kind == LINE_EXIT;
        if (line->kind == LINE_BRANCH && !lexeme_is(line->code.at - 1, "if")) {
            line->previous = sibling && sibling->kind == LINE_BRANCH ? sibling : NULL;
            line->kind = line->previous ? LINE_BRANCH : LINE_OPAQUE;
        }
        if (line->kind > LINE_MODULE && depth + 1 < DEEPEST_BLOCK)
            open[++depth] = i;
    }
    for (uint32_t i = 0; i <= depth; i++)
        lines[open[i]].end = lines + drafts.count;
    return (Lines){lines, drafts.count};
}

const Line *lines_find(const Lines *lines, const Lexeme *lexeme)
{
    uint32_t started;
    BISECT(started, lines->count, i, lines->module[i].start <= lexeme);
    return &lines->module[started - 1];
}

const Line *line_scope(const Line *line)
{
    while (line->parent && (line = line->parent)->kind != LINE_FUNCTION)
        continue;
    return line;
}

Lexemes line_parameters(const Line *function, const char *bracket)
{
    const Lexeme *open = function->code.at + 1;
    if (!lexeme_is(open, bracket) && lexeme_is(open, "["))
        open = lexeme_skip(open);
    return lexeme_is(open, bracket) ? lexeme_inside(open) : (Lexemes){0};
}

Lexemes call_argument(Lexemes arguments, int position, const char *keyword)
{
    Lexemes found = {0};
    for (int index = 0; !lexemes_are_empty(arguments); index++) {
        const Lexeme *comma = lexemes_find(arguments, ",");
        Lexemes item = {arguments.at, comma ? comma : arguments.end};
        bool has_keyword = item.at->kind == LEXEME_NAME && lexeme_is(item.at + 1, "=");
        if (has_keyword && keyword && lexeme_is(item.at, keyword))
            return (Lexemes){item.at + 2, item.end};
        if (!found.at &&
            (lexeme_is(item.at, "**") || (lexeme_is(item.at, "*") && index <= position)))
            found = (Lexemes){item.at, item.at + 1};
        else if (!found.at && !has_keyword && index == position)
            found = item;
        arguments.at = item.end + 1;
    }
    return found;
}

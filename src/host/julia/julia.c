#include "host/julia/julia.h"

#include "base/ascii.h"

enum { DEEPEST_NAME = 16 };

static size_t indentation(const HostFile *file, const Lexeme *lexeme)
{
    return source_indentation(file->source, lexeme_span(file->source, lexeme).start).length;
}

static Lexemes rest_of_line(const Lexeme *start)
{
    const Lexeme *end = start;
    while (end->kind && (end == start || !end->starts_line || lexeme_is(end - 1, "*")) &&
           !lexeme_is(end, ";"))
        end = lexeme_skip(end);
    return (Lexemes){start, end};
}

// The value of the last `name = ...` before `use`, if every way to the use leads through it. Code
// is indented by its blocks, so that is where no line between them is further left. Else empty.
static Lexemes find_definition(HostFile *file, Slice name, const Lexeme *use)
{
    size_t leftmost = indentation(file, use);
    bool is_mentioned = false; // on the line at hand
    for (const Lexeme *at = use - 1; at->kind && host_spend(file, 1); at--) {
        is_mentioned |= slice_equals(at->text, name);
        if (!at->starts_line)
            continue;
        const Lexeme *first = at + words_match("const local", at->text);
        if (slice_equals(first->text, name) && lexeme_is(first + 1, "="))
            return indentation(file, at) <= leftmost ? rest_of_line(first + 2) : (Lexemes){0};
        bool binds = words_match("for function let macro", at->text) ||
                     lexemes_find(rest_of_line(at), "*=") || lexemes_find(rest_of_line(at), "do") ||
                     (at + 1)->reach || lexeme_is(at + 1, ",");
        if (is_mentioned && binds)
            break;
        is_mentioned = false;
        leftmost = MIN(leftmost, indentation(file, at));
    }
    return (Lexemes){0};
}

static void append_expression(HostFile *file, Traced *out, Lexemes expression, unsigned depth);

static void append_name(HostFile *file, Traced *out, Slice name, const Lexeme *use,
                        Location location, unsigned depth)
{
    Lexemes definition = depth && name.length ? find_definition(file, name, use) : (Lexemes){0};
    Traced value = traced_create(file->arena);
    if (lexemes_are_empty(definition))
        traced_append_hole(&value, HOLE_TEXT, location);
    else
        append_expression(file, &value, definition, depth - 1);
    traced_interpolate(out, &value, location);
}

// A $ that has no backslash interpolates a name, or an expression in parentheses.
static void append_literal(HostFile *file, Traced *out, const Lexeme *literal, unsigned depth)
{
    Traced text = traced_of_literal(file->arena, file->source, LANGUAGE_JULIA, literal);
    const char *bytes = text.text.bytes;
    host_spend(file, COST_OF_BYTE * (int64_t)text.text.length);
    for (uint32_t at = 0; at < text.text.length;) {
        Origin origin = text.origins.items[at];
        if (bytes[at] != '$' || *literal->text.bytes == 'r' ||
            origin.location.span.end > origin.location.span.start + 1) {
            traced_add(out, bytes[at++], origin);
            continue;
        }
        bool is_enclosed = bytes[at + 1] == '(';
        Slice name = {bytes + at + 1 + is_enclosed, 0};
        while (ascii_is_in_name(name.bytes[name.length]) && name.bytes[name.length] != '$')
            name.length++;
        uint32_t end = at + 1 + (is_enclosed ? 0 : (uint32_t)name.length);
        for (int open = 0; is_enclosed && bytes[end] && (open || end == at + 1); end++)
            open += (bytes[end] == '(') - (bytes[end] == ')');
        if (is_enclosed && name.bytes[name.length] != ')')
            name.length = 0;
        append_name(file, out, name, literal, traced_locate(&text, (Span){at, end}), depth);
        at = end;
    }
}

// Literals, names and integers, joined by *. Under @eval, each may have a $ before it.
static void append_expression(HostFile *file, Traced *out, Lexemes expression, unsigned depth)
{
    Location whole = host_locate(file, expression);
    while (!lexemes_are_empty(expression)) {
        const Lexeme *at =
            expression.at + (lexeme_is(expression.at, "$") && expression.at + 1 < expression.end);
        const Lexeme *next = lexeme_skip(at);
        int64_t number;
        if (file->steps <= 0 || (next < expression.end && !lexeme_is(next, "*")))
            break;
        if (at->kind == LEXEME_STRING)
            append_literal(file, out, at, depth);
        else if (at->kind == LEXEME_NAME)
            append_name(file, out, at->text, at, host_locate(file, (Lexemes){at, next}), depth);
        else if (next >= expression.end && !out->text.length && lexeme_integer(at, &number))
            traced_append_made(out, at->text, whole);
        else if (lexeme_is(at, "(") && at->reach > 1 && depth)
            append_expression(file, out, lexeme_inside(at), depth - 1);
        else
            break;
        expression.at = next + 1;
    }
    if (!lexemes_are_empty(expression))
        traced_append_hole(out, HOLE_TEXT, whole);
}

static void read_types(HostFile *file, const Lexemes *result, const Lexemes *end, Site *site)
{
    if (result == end || lexemes_are(*result, "Cvoid") || lexemes_are(*result, "Nothing"))
        site->outputs = passed_count(0);
    else if (result->end == result->at + 1 && type_bits(result->at->text))
        site->outputs = passed_by_types(file, &(LexemeRuns){(Lexemes *)result, 1});
    const Lexeme *tuple = end - result > 1 ? result[1].at : NULL;
    if (!tuple) {
        site->inputs = passed_count(0);
    } else if (lexeme_is(tuple, "Tuple") && tuple[1].reach) {
        LexemeRuns types = lexemes_split(file->arena, lexeme_inside(tuple + 1));
        bool is_spliced = false;
        for (const Lexeme *at = tuple; at < result[1].end; at++)
            is_spliced |= words_match("... Vararg", at->text);
        if (!is_spliced)
            site->inputs = passed_by_types(file, &types);
    }
}

// The macro tells which of its first arguments are left out by their being literals.
static void read_call(HostFile *file, const Lexeme *function, const Lexeme *keyword)
{
    Site site = site_create(file, function, keyword);
    LexemeRuns items = lexemes_split(file->arena, lexeme_inside(keyword + 1));
    bool is_whole = items.count;
    VECTOR_EACH (const Lexemes, item, &items)
        is_whole &= !lexemes_are_empty(*item);
    if (!is_whole) {
        traced_append_hole(&site.template, HOLE_TEXT, (Location){file->source, site.span});
        site.skipped = "its arguments are not in parentheses";
        site_add(file, site);
        return;
    }
    const Lexemes *item = items.items, *end = item + items.count;
    append_expression(file, &site.template, *item++, DEEPEST_NAME);
    if (item < end && (item->at->kind == LEXEME_STRING || lexeme_is(item->at, "$")))
        append_expression(file, &site.constraints, *item++, DEEPEST_NAME);
    bool is_sure = item == end || !lexeme_is(item->at, "$");
    site.is_pure = is_sure && (item == end || !lexemes_are(*item, "true"));
    if (item < end && lexemes_are(*item, "false")) {
        site.purity = lexemes_span(file->source, *item);
        site.impure_spelling = "true";
    }
    item += item < end && (lexemes_are(*item, "true") || lexemes_are(*item, "false"));
    if (is_sure)
        read_types(file, item, end, &site);
    site_add(file, site);
}

void julia_read(HostFile *file)
{
    const Lexeme *function = file->lexemes.at;
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end; at++) {
        if (at->starts_line && !indentation(file, at))
            function = at;
        // In `using LLVM.Interop: @asmcall` nothing follows.
        if (lexeme_is(at, "@asmcall") && !at[1].starts_line && !lexeme_is(at + 1, ","))
            read_call(file, function, at);
    }
}

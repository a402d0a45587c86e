#include "host/python/programs.h"

#include "base/ascii.h"
#include "host/cuda/literal.h"

// Takes the place of a hole in C++, where it is a macro that nothing defines.
#define UNKNOWN_MACRO "A_VALUE_FROM_PYTHON"

static bool has_asm_statement(const char *text)
{
    for (const char *at = text; (at = strstr(at, "asm")); at++) {
        const char *next = at + 3 + strspn(at + 3, "_ \t\n");
        if ((at == text || !ascii_is_in_name(at[-1]) ||
             (at - text > 1 && at[-1] == '_' && at[-2] == '_')) &&
            (*next == '(' || string_starts_with(next, "volatile")))
            return true;
    }
    return false;
}

// A module is more than a piece of its header that a test looks for.
static bool is_module(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '/' && text[1] == '/')
        text += strcspn(text, "\n");
    return string_starts_with(text, ".version") && strstr(text, ".target") && strchr(text, '}');
}

// Past the calls of format() and replace() and the % operators that follow an expression.
static const Lexeme *skip_formatting(const Lexeme *at)
{
    for (;;) {
        if (lexeme_is(at, ".") && words_match("format replace", at[1].text) && at[2].reach)
            at = lexeme_skip(at + 2);
        else if (lexeme_is(at, "%") && at[1].kind)
            for (at = lexeme_skip(at + 1);
                 !at->starts_line && (at->reach || lexeme_is(at, ".") || lexeme_is(at - 1, "."));)
                at = lexeme_skip(at);
        else
            return at;
    }
}

Lexemes embedded_find(Evaluator *evaluator, const Lexeme **at)
{
    HostFile *file = evaluator->file;
    const Line *line = lines_find(&evaluator->lines, *at);
    Lexemes code = {*at, *at};
    bool may_be_program = false;
    for (; code.end->kind == LEXEME_STRING && (code.end == code.at || code.end < line->code.end);
         code.end++) {
        const char *text = slice_copy(evaluator->arena, code.end->text);
        may_be_program |= strstr(text, "asm") || strstr(text, ".version");
    }
    *at = code.end;
    if (!may_be_program || code.at == line->start) // a docstring
        return (Lexemes){0};
    // With textwrap.dedent(...) or plain parentheses around it.
    if (code.at[-1].reach && lexeme_skip(code.at - 1) == code.end + 1 &&
        lexeme_is(code.at - 1, "(") &&
        (lexeme_is(code.at - 2, "dedent") || code.at[-2].kind == LEXEME_SIGN) &&
        skip_formatting(code.end + 1) > code.end + 1)
        code = (Lexemes){code.at - 1, code.end + 1};
    const Lexeme *end = skip_formatting(code.end);
    if (end > code.end || line->targets.end != line->targets.at + 1)
        return (Lexemes){code.at, end};
    // A template that has a name is filled in where it is used.
    for (const Lexeme *use = code.end; use < file->lexemes.end && host_spend(file, 1); use++)
        if (slice_equals(use->text, line->targets.at->text) && skip_formatting(use + 1) > use + 1)
            return (Lexemes){use, skip_formatting(use + 1)};
    return code;
}

// The length of the hole at `at`, or 0. string.Template and Jinja have theirs in plain strings.
static size_t hole_length(const char *at)
{
    if (*at == HOLE_TEXT || *at == HOLE_INTEGER)
        return 1;
    const char *name = at + 2 + (at[0] == '{' && at[1] == '{' && at[2] == ' ');
    if (((at[0] != '$' && at[0] != '{') || at[1] != '{') ||
        !(ascii_is_letter(*name) || *name == '_'))
        return 0;
    const char *end = ascii_skip_name(name);
    end += *end == ' ';
    return *end != '}' || (*at == '{' && end[1] != '}') ? 0 : (size_t)(end - at) + 1 + (*at == '{');
}

// A hole in a literal of C++ becomes a macro between two literals, so that statement is skipped.
static Traced fill_holes(Arena *arena, const Traced *text)
{
    Traced filled = traced_create(arena);
    const char *bytes = text->text.bytes;
    bool is_in_literal = false;
    for (uint32_t at = 0; bytes[at];) {
        uint32_t length = (uint32_t)hole_length(bytes + at);
        if (length) {
            traced_append_made(&filled,
                               slice_of(is_in_literal ? "\" " UNKNOWN_MACRO " \"" : UNKNOWN_MACRO),
                               traced_locate(text, (Span){at, at + length}));
            at += length;
            continue;
        }
        if (bytes[at] == '\n' || (bytes[at] == '"' && (!at || bytes[at - 1] != '\\')))
            is_in_literal = bytes[at] == '"' && !is_in_literal;
        traced_add(&filled, bytes[at], text->origins.items[at]);
        at++;
    }
    return filled;
}

void embedded_add(HostFile *file, const Lexeme *literal, const Traced *text)
{
    const char *bytes = text->text.bytes;
    bool has_function = strstr(bytes, "__global__") || strstr(bytes, "__device__");
    EmbeddedProgram program = {is_module(bytes) ? LANGUAGE_PTX
                               : has_function   ? LANGUAGE_SOURCE
                                                : LANGUAGE_STATEMENTS};
    if (program.language != LANGUAGE_PTX &&
        (!has_asm_statement(bytes) ||
         (!has_function && assembly_language(traced_slice(text)) != ASSEMBLY_PTX)))
        return;
    program.text = fill_holes(file->arena, text);
    if (program.language != LANGUAGE_PTX || !strstr(program.text.text.bytes, UNKNOWN_MACRO)) {
        VECTOR_PUSH(file->arena, &file->programs, program);
        return;
    }
    Site site = site_create(file, literal, literal);
    site.span.end = site.span.start + 1;
    site.machine = MACHINE_NVIDIA;
    site.skipped = "a part of this module is known only when the program runs";
    site_add(file, site);
}

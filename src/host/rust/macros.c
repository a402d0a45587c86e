#include "host/rust/macros.h"

#include "base/ascii.h"

enum { DEEPEST_PATTERN = 16 };

static RustMacro *read_definition(Arena *arena, const Lexeme *name)
{
    RustMacro *macro = ARENA_NEW(arena, RustMacro);
    *macro = (RustMacro){name, lexeme_skip(name + 1)};
    LEXEMES_EACH(at, lexeme_inside(name + 1))
    {
        const Lexeme *arrow = lexeme_skip(at);
        if (at->reach && lexeme_is(arrow, "=>") && arrow[1].reach)
            VECTOR_PUSH(arena, &macro->rules,
                        (MacroRule){lexeme_inside(at), lexeme_inside(arrow + 1)});
    }
    return macro;
}

RustMacros macros_read(HostFile *file)
{
    RustMacros macros = {file};
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end; at++) {
        if (lexeme_is(at, "macro_rules") && lexeme_is(at + 1, "!") && at[3].reach) {
            RustMacro *macro = read_definition(file->arena, at + 2);
            VECTOR_PUSH(file->arena, &macros.all, macro);
            *map_slot(file->arena, &macros.by_name, key_with_text(0, at[2].text)) = macro;
        } else if (lexeme_is(at + 1, "!") && at[2].reach) {
            RustMacro *macro = map_find(&macros.by_name, key_with_text(0, at->text));
            if (macro)
                VECTOR_PUSH(file->arena, &macro->uses, at + 2);
        }
    }
    return macros;
}

Lexemes expansion_find(const Expansion *expansion, Slice name)
{
    for (uint32_t i = 0; expansion && i < expansion->captures.count; i++) {
        const Capture *capture = &expansion->captures.items[i];
        uint32_t turn = capture->is_repeated ? expansion->turn : 0;
        if (slice_equals(capture->name, name) && turn < capture->matches.count)
            return capture->matches.items[turn];
    }
    return (Lexemes){0};
}

typedef struct {
    HostFile *file;
    Expansion *expansion;
    unsigned repetitions; // around the pattern at hand
    bool is_unsure;       // a rule may have been passed over wrongly
} Matcher;

static void capture(Matcher *matcher, Slice name, Lexemes match)
{
    Arena *arena = matcher->file->arena;
    Capture *found = NULL;
    VECTOR_EACH (Capture, each, &matcher->expansion->captures)
        if (slice_equals(each->name, name))
            found = each;
    if (!found) {
        VECTOR_PUSH(arena, &matcher->expansion->captures, (Capture){name, matcher->repetitions});
        found = VECTOR_LAST(&matcher->expansion->captures);
    }
    // In which turn a nested repetition has matched is not kept.
    VECTOR_PUSH(arena, &found->matches, matcher->repetitions > 1 ? (Lexemes){0} : match);
}

// Where a fragment of that kind ends. `at` if there is none.
static const Lexeme *end_of_fragment(Slice kind, Lexemes input)
{
    const Lexeme *at = input.at;
    if (lexeme_is(at, "$"))
        return MIN(at + 2, input.end);
    if (slice_is(kind, "ident"))
        return at + (at->kind == LEXEME_NAME);
    if (slice_is(kind, "literal"))
        return at + (at->kind == LEXEME_STRING || at->kind == LEXEME_NUMBER ||
                     words_match("true false", at->text));
    if (words_match("tt block", kind))
        return lexeme_skip(at);
    if (slice_is(kind, "vis"))
        return !lexeme_is(at, "pub") ? at : lexeme_is(at + 1, "(") ? lexeme_skip(at + 1) : at + 1;
    while (at < input.end && !words_match(", ; =>", at->text))
        at = lexeme_skip(at);
    return at;
}

// Whether the input starts with that lexeme of a pattern, perhaps by way of a metavariable.
static const Lexeme *match_lexeme(Matcher *matcher, const Lexeme *wanted, Lexemes input)
{
    if (!lexeme_is(input.at, "$"))
        return slice_equals(input.at->text, wanted->text) ? input.at + 1 : NULL;
    Lexemes value = expansion_find(matcher->expansion->caller, input.at[1].text);
    matcher->is_unsure |= lexemes_are_empty(value) || lexeme_is(value.at, "$");
    return value.end == value.at + 1 && slice_equals(value.at->text, wanted->text) ? input.at + 2
                                                                                   : NULL;
}

static const Lexeme *match(Matcher *matcher, Lexemes pattern, Lexemes input, unsigned depth);

// $( ... ) separator *. `*pattern` moves past it.
static const Lexeme *match_repetition(Matcher *matcher, const Lexeme **pattern, Lexemes input,
                                      unsigned depth)
{
    Lexemes repeated = lexeme_inside(*pattern + 1);
    const Lexeme *after = lexeme_skip(*pattern + 1);
    const Lexeme *separator =
        words_match("+ ?", after->text) || lexeme_is(after, "*") ? NULL : after;
    *pattern = after + 1 + (separator != NULL);
    matcher->repetitions++;
    for (const Lexeme *start = input.at; start < input.end;) {
        const Lexeme *end = match(matcher, repeated, (Lexemes){start, input.end}, depth);
        if (!end || end == start)
            break;
        input.at = end;
        if (separator && (end == input.end || !slice_equals(end->text, separator->text)))
            break;
        start = end + (separator != NULL);
    }
    matcher->repetitions--;
    return input.at;
}

// Returns where the pattern's match ends, or NULL if there is none.
static const Lexeme *match(Matcher *matcher, Lexemes pattern, Lexemes input, unsigned depth)
{
    for (const Lexeme *at = pattern.at; input.at && at < pattern.end;) {
        if (!depth || !host_spend(matcher->file, COST_OF_BYTE)) {
            matcher->is_unsure = true;
            return NULL;
        }
        if (lexeme_is(at, "$") && at[1].reach) {
            input.at = match_repetition(matcher, &at, input, depth - 1);
        } else if (lexemes_are_empty(input)) {
            return NULL;
        } else if (lexeme_is(at, "$") && lexeme_is(at + 2, ":")) {
            const Lexeme *end = MIN(end_of_fragment(at[3].text, input), input.end);
            if (end == input.at && !lexeme_is(at + 3, "vis"))
                return NULL;
            capture(matcher, at[1].text, (Lexemes){input.at, end});
            input.at = end;
            at += 4;
        } else if (at->reach) {
            Lexemes inside = lexeme_inside(input.at);
            if (!input.at->reach || !slice_equals(input.at->text, at->text) ||
                match(matcher, lexeme_inside(at), inside, depth - 1) != inside.end)
                return NULL;
            input.at = lexeme_skip(input.at);
            at = lexeme_skip(at);
        } else {
            input.at = match_lexeme(matcher, at++, input);
        }
    }
    return input.at;
}

Expansion macro_expand(const RustMacros *macros, const RustMacro *macro, Lexemes arguments,
                       const Expansion *caller)
{
    VECTOR_EACH (const MacroRule, rule, &macro->rules) {
        Expansion expansion = {rule, .caller = caller};
        Matcher matcher = {macros->file, &expansion};
        if (match(&matcher, rule->pattern, arguments, DEEPEST_PATTERN) == arguments.end)
            return expansion;
        if (matcher.is_unsure)
            break;
    }
    return (Expansion){0};
}

// Projects wrap the compiler's version macros in their own, so a guard is judged by how its names
// are spelt and by the numbers that they are compared with, and not by what they expand to.
#include "host/cuda/inline/guard.h"

#include "host/cuda/lex.h"

// Before Blackwell, a number that the tables lack is that of no chip.
enum { FIRST_OPEN_ARCHITECTURE = 100 };

static bool is_unknown_architecture(const Catalog *catalog, unsigned long number)
{
    VECTOR_EACH (const Target *const, target, &catalog->targets)
        if ((*target)->architecture.number == number)
            return false;
    return number >= FIRST_OPEN_ARCHITECTURE && number < 10UL * FIRST_OPEN_ARCHITECTURE;
}

// Whether the tables end before `least`, as a value of the macro `name`. `major` is the toolkit's
// major version that the condition has named so far.
static bool is_beyond(const Catalog *catalog, const char *name, unsigned long least,
                      unsigned long *major)
{
    const Release *newest = catalog_newest_release(catalog);
    if (strstr(name, "ARCH"))
        return is_unknown_architecture(catalog, least < 300 ? least : least / 10) ||
               least > (*VECTOR_LAST(&catalog->targets))->architecture.number * 10UL;
    if (strstr(name, "ptx_isa") || strstr(name, "PTX_ISA"))
        return least > newest->highest_version * 10UL;
    if (!strstr(name, "CUDA") || !strstr(name, "VER"))
        return false;
    if (strstr(name, "MAJOR"))
        return (*major = least) > newest->number / 10;
    if (strstr(name, "MINOR"))
        return *major == newest->number / 10 && least > newest->number % 10;
    // 13020 for 13.2, as in CUDA_VERSION
    return least > newest->number / 10 * 1000UL + newest->number % 10 * 10UL + 9;
}

// As __CUDA_ARCH_FEAT_SM130_ALL and NV_PROVIDES_SM_130 do.
static bool names_unknown_architecture(const Catalog *catalog, const char *name)
{
    for (const char *at = name; (at = strstr(at, "SM")); at++)
        if (is_unknown_architecture(catalog, strtoul(at + 2 + (at[2] == '_'), NULL, 10)))
            return true;
    return false;
}

// Whether the condition's having that value can take something newer than the tables.
static bool asks_for_newer(const Catalog *catalog, Arena *arena, Slice condition, bool value)
{
    const char *text = slice_copy(arena, condition);
    unsigned long major = 0;
    bool is_negated = false;
    for (const char *at = text; *at;) {
        Slice word = {at, (size_t)(ascii_skip_name(at) - at)};
        is_negated |= at[0] == '!' && at[1] != '=';
        at += MAX(word.length, 1);
        if (!word.length || slice_is(word, "defined"))
            continue;
        const char *name = slice_copy(arena, word);
        const char *sign = at + strspn(at, " \t)"), *number = sign + strspn(sign, "<>=!");
        bool holds = value != is_negated;
        is_negated = slice_is(word, "ifndef");
        if (holds && names_unknown_architecture(catalog, name))
            return true;
        bool is_upper_bound = *sign == '<' || *sign == '!';
        bool is_strict = (*sign == '>' && sign[1] != '=') || (*sign == '<' && sign[1] == '=');
        if (number > sign && holds != is_upper_bound &&
            is_beyond(catalog, name, strtoul(number, NULL, 10) + is_strict, &major))
            return true;
    }
    return false;
}

// The directive that starts on that line, with the lines that continue it. Empty if there is none.
static Slice directive_on(Source *source, uint32_t line)
{
    Slice text = slice_trim(source_slice(source, source_line_span(source, line)));
    if (!slice_starts_with(text, "#"))
        return (Slice){0};
    Cursor cursor = {
        .start = source->bytes, .at = text.bytes + 1, .end = source->bytes + source->size};
    lex_skip_blanks(&cursor);
    const char *start = cursor.at;
    lex_skip_line(&cursor);
    return (Slice){start, (size_t)(cursor.at - start)};
}

// In these lists, a stretch that lies within another is left out.
static bool is_within(const Spans *stretches, uint32_t offset)
{
    uint32_t started;
    BISECT(started, stretches->count, i, stretches->items[i].start <= offset);
    return started && offset < stretches->items[started - 1].end;
}

static Spans *find_newer_branches(const Catalog *catalog, Arena *arena, Source *source)
{
    Spans *branches = ARENA_NEW(arena, Spans);
    VECTOR(bool) chains = {0}; // for each open #if: whether passing over its branches has asked
    uint32_t depth = 0;        // of the chain whose branch is the last of `branches`, if it is open
    for (uint32_t line = 1, last = source_line(source, source->size); line <= last; line++) {
        Slice directive = directive_on(source, line);
        if (slice_starts_with(directive, "if"))
            VECTOR_PUSH(arena, &chains, false);
        bool ends = slice_starts_with(directive, "endif");
        if (!chains.count ||
            !(ends || slice_starts_with(directive, "if") || slice_starts_with(directive, "el")))
            continue;
        uint32_t offset = (uint32_t)(directive.bytes - source->bytes);
        if (depth == chains.count) {
            VECTOR_LAST(branches)->end = offset;
            depth = 0;
        }
        if (!depth && !ends &&
            (*VECTOR_LAST(&chains) || asks_for_newer(catalog, arena, directive, true))) {
            VECTOR_PUSH(arena, branches, (Span){offset, source->size});
            depth = chains.count;
        }
        *VECTOR_LAST(&chains) |= asks_for_newer(catalog, arena, directive, false);
        chains.count -= ends;
    }
    return branches;
}

// The text of the condition that starts at that token, and in `end` the end of what it governs.
static Slice condition_at(const CUnit *unit, uint32_t at, uint32_t *end)
{
    const CToken *token = &unit->tokens[at];
    // NV_IF_TARGET and its kin leave only a block, whose braces have the place of the macro's name.
    if (token->word == '{' && token->flags & TOKEN_FROM_MACRO) {
        const char *use = unit_source(unit, token)->bytes + token->offset;
        *end = unit_partner(unit, at);
        return (Slice){use, string_starts_with(use, "NV_IF_") ? strcspn(use, ",") : 0};
    }
    if (token->word != WORD_IF)
        return slice_of("");
    uint32_t open = at + 1 + (token[1].word == WORD_CONSTEXPR), close = unit_partner(unit, open);
    for (*end = close; *end < unit->token_count && !strchr(";{", unit->tokens[*end].word);)
        ++*end;
    *end = unit_partner(unit, *end);
    Location condition =
        unit_locate_range(unit, (TokenRange){open, MIN(close + 1, unit->token_count)});
    return source_slice(condition.source, condition.span);
}

static Spans *find_newer_statements(const Catalog *catalog, const CUnit *unit)
{
    Spans *statements = ARENA_NEW(unit->arena, Spans);
    for (uint32_t at = 0, end = 0; at + 2 < unit->token_count; at++) {
        Slice condition = condition_at(unit, at, &end);
        if (condition.length && asks_for_newer(catalog, unit->arena, condition, true)) {
            VECTOR_PUSH(unit->arena, statements, (Span){at, end});
            at = MAX(at, end);
        }
    }
    return statements;
}

bool guard_is_newer_than_tables(NewerGuards *known, const CUnit *unit, uint32_t token,
                                const Catalog *catalog)
{
    Location location = unit_locate(unit, &unit->tokens[token]);
    void **branches = map_slot(unit->arena, &known->of_sources, (uintptr_t)location.source);
    if (!*branches)
        *branches = find_newer_branches(catalog, unit->arena, location.source);
    if (!known->of_tokens)
        known->of_tokens = find_newer_statements(catalog, unit);
    return is_within(*branches, location.span.start) || is_within(known->of_tokens, token);
}

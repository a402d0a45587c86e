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
        Slice word = {at, 0};
        while (ascii_is_in_name(at[word.length]))
            word.length++;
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

static bool is_under_newer_directive(const Catalog *catalog, Arena *arena, Location location)
{
    unsigned depth = 0;
    bool is_own_branch = true; // of the chain at hand, as against one that was passed over
    for (uint32_t line = source_line(location.source, location.span.start); --line;) {
        Slice directive = directive_on(location.source, line);
        bool opens = slice_starts_with(directive, "if");
        if (slice_starts_with(directive, "endif")) {
            depth++;
        } else if (depth) {
            depth -= opens;
        } else if (opens || slice_starts_with(directive, "el")) {
            if (asks_for_newer(catalog, arena, directive, is_own_branch))
                return true;
            is_own_branch = opens;
        }
    }
    return false;
}

// Looks outward for `if (...)` and `if constexpr (...)`.
static bool is_under_newer_if(const CUnit *unit, uint32_t token, const Catalog *catalog)
{
    for (uint32_t at = token; at-- > 0;) {
        if (unit->tokens[at].word != WORD_IF)
            continue;
        uint32_t open = at + 1 + (unit->tokens[at + 1].word == WORD_CONSTEXPR);
        uint32_t close = unit_partner(unit, open);
        uint32_t end = close + 1;
        while (end < token && unit->tokens[end].word != ';' && unit->tokens[end].word != '{')
            end++;
        if (close >= token || unit_partner(unit, end) < token)
            continue;
        Location condition = unit_locate_range(unit, (TokenRange){open, close + 1});
        if (asks_for_newer(catalog, unit->arena, source_slice(condition.source, condition.span),
                           true))
            return true;
    }
    return false;
}

// NV_IF_TARGET and its kin leave only a block, whose braces have the place of the macro's name.
static bool is_under_newer_query(const CUnit *unit, uint32_t token, const Catalog *catalog)
{
    for (uint32_t at = token; at-- > 0;) {
        const CToken *brace = &unit->tokens[at];
        if (brace->word != '{' || !(brace->flags & TOKEN_FROM_MACRO) ||
            unit_partner(unit, at) < token)
            continue;
        const char *use = unit_source(unit, brace)->bytes + brace->offset;
        if (string_starts_with(use, "NV_IF_") &&
            asks_for_newer(catalog, unit->arena, (Slice){use, strcspn(use, ",")}, true))
            return true;
    }
    return false;
}

bool guard_is_newer_than_tables(const CUnit *unit, uint32_t token, const Catalog *catalog)
{
    return is_under_newer_directive(catalog, unit->arena,
                                    unit_locate(unit, &unit->tokens[token])) ||
           is_under_newer_if(unit, token, catalog) || is_under_newer_query(unit, token, catalog);
}

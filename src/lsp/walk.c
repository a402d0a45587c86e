#include "lsp/walk.h"

#include "base/ascii.h"
#include "isa/isa.h"

static bool starts_name(const char *at)
{
    return ascii_is_letter(*at) || *at == '%' || *at == '_' || *at == '$';
}

static const char *skip_name(const char *at)
{
    do
        at++;
    while (ascii_is_in_name(*at));
    return at;
}

// The last one may be unfinished, as in "ld.shared:".
static const char *skip_modifiers(const char *at)
{
    if (*at == '.')
        while (ascii_is_in_name(*at) || *at == '.' || *at == ':')
            at++;
    return at;
}

// Returns `at` if no comment or string starts there.
static const char *skip_prose(const char *at)
{
    if (*at == '#' || (at[0] == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (*at != '"')
        return at;
    at += 1 + strcspn(at + 1, "\"\n");
    return at + (*at == '"');
}

static bool is_followed_by_colon(const char *end)
{
    return end[strspn(end, " \t")] == ':';
}

static bool may_end_with_line(const Walk *walk)
{
    if (walk->role == ROLE_OPCODE)
        return slice_ends_with(walk_text(walk), ".");
    return walk->within == WITHIN_LINE ||
           (walk->within == WITHIN_INSTRUCTION && !walk->awaits_operand);
}

// Whether a line starts a statement, though the one above is unfinished or lacks its semicolon.
static bool starts_afresh(const Walk *walk, const char *at)
{
    if (walk->within == WITHIN_LINE || *at == '@')
        return true;
    if (!ascii_is_letter(*at))
        return false;
    const char *end = skip_name(at);
    return may_end_with_line(walk) ||
           (*end == '.' && isa_longest_op((Slice){at, (size_t)(skip_modifiers(end) - at)}));
}

static void begin_statement(Walk *walk, Within within)
{
    walk->within = within;
    walk->head = walk->span;
    walk->operand = walk->depth = 0;
    walk->awaits_operand = true;
}

static void begin_directive(Walk *walk)
{
    static const char *const LINES[] = {".loc", ".file", ".version", ".target", ".address_size"};
    begin_statement(walk, WITHIN_DIRECTIVE);
    for (size_t i = 0; i < COUNT_OF(LINES); i++)
        if (slice_is(walk_text(walk), LINES[i]))
            walk->within = WITHIN_LINE;
    walk->is_in_section |= slice_is(walk_text(walk), ".section");
}

static void follow_sign_in_instruction(Walk *walk, char sign)
{
    bool closes = sign == ')' || sign == ']' || sign == '}';
    if (closes && walk->depth)
        walk->depth--;
    else if (sign == '}')
        walk->within = WITHIN_NOTHING;
    walk->depth += sign == '(' || sign == '[' || sign == '{';
    walk->operand += sign == ',' && !walk->depth;
    walk->awaits_operand = !closes;
}

static void follow_sign(Walk *walk, char sign)
{
    if (walk->within == WITHIN_INSTRUCTION && sign != ';')
        follow_sign_in_instruction(walk, sign);
    else if (sign == ';' || (walk->within != WITHIN_INITIALIZER && (sign == '{' || sign == '}')))
        walk->within = WITHIN_NOTHING;
    else if (sign == '=' && walk->within == WITHIN_DIRECTIVE)
        walk->within = WITHIN_INITIALIZER;
    else if (sign == '@' && walk->within == WITHIN_NOTHING)
        walk->within = WITHIN_GUARD;
    walk->is_in_section &= sign != '}';
}

// Sets the role of the word that starts at `at`, and returns its end.
static const char *classify(Walk *walk, const char *at)
{
    const char *end = skip_prose(at);
    walk->role = ROLE_PROSE;
    if (end > at)
        return end;
    walk->role = *at == '.' ? ROLE_DOTTED : starts_name(at) ? ROLE_NAME : ROLE_OTHER;
    if (walk->role == ROLE_OTHER && !ascii_is_digit(*at))
        return at + 1;
    end = skip_name(at);
    if (walk->within != WITHIN_NOTHING || !ascii_is_letter(*at) || is_followed_by_colon(end))
        return end;
    walk->role = ROLE_OPCODE;
    return skip_modifiers(end);
}

bool walk_next(Walk *walk)
{
    const char *bytes = walk->source->bytes;
    const char *gap = bytes + walk->span.end;
    const char *at = gap + strspn(gap, " \t\r\n\f");
    if (at >= bytes + walk->source->size)
        return false;
    if (memchr(gap, '\n', (size_t)(at - gap)) && starts_afresh(walk, at))
        walk->within = WITHIN_NOTHING;
    walk->span = (Span){(uint32_t)(at - bytes), (uint32_t)(classify(walk, at) - bytes)};

    if (walk->role == ROLE_OPCODE)
        begin_statement(walk, WITHIN_INSTRUCTION);
    else if (walk->role == ROLE_DOTTED && walk->within == WITHIN_NOTHING)
        begin_directive(walk);
    else if (walk->role == ROLE_NAME && walk->within == WITHIN_GUARD)
        walk->within = WITHIN_NOTHING;
    else if (walk->role == ROLE_OTHER && !ascii_is_digit(*at))
        follow_sign(walk, *at);
    else if (walk->role == ROLE_NAME || walk->role == ROLE_OTHER)
        walk->awaits_operand = false;
    return true;
}

// `next` gets the word after the result, or ROLE_NONE.
static Walk walk_before(const Source *source, uint32_t offset, Walk *next)
{
    Walk last = *next = (Walk){.source = source};
    while (walk_next(next)) {
        if (next->span.start >= offset)
            return last;
        last = *next;
    }
    next->role = ROLE_NONE;
    return last;
}

static bool is_word(const Walk *walk)
{
    return walk->role == ROLE_NAME || walk->role == ROLE_OPCODE;
}

Walk walk_to_word(const Source *source, uint32_t offset)
{
    Walk next;
    Walk last = walk_before(source, offset, &next);
    if (is_word(&next) && next.span.start == offset)
        return next;
    if (last.span.end < offset + !is_word(&last))
        last.role = ROLE_NONE;
    return last;
}

Walk walk_to_cursor(const Source *source, uint32_t cursor)
{
    Walk next;
    Walk last = walk_before(source, cursor, &next);
    if (last.span.end >= cursor)
        return last;
    bool is_on_new_line = memchr(source->bytes + last.span.end, '\n', cursor - last.span.end);
    if (is_on_new_line && may_end_with_line(&last))
        last.within = WITHIN_NOTHING;
    last.role = ROLE_NONE;
    return last;
}

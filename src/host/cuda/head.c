// Reads the head of a declaration: all that comes before its semicolon or brace. A macro of a
// missing header may stand anywhere, so a declaration is judged by what is nearest to its end.
#include "host/cuda/scan.h"

// A requires-clause is names and parentheses that && and || join.
static uint32_t skip_constraint(const CUnit *unit, uint32_t at, uint32_t end)
{
    const CToken *tokens = unit->tokens;
    do {
        at += tokens[at + 1].word == WORD_SCOPE && tokens[at].word != WORD_SCOPE ? 2 : 1;
        at += tokens[at].word == WORD_SUFFIX;
        at = skip_token(unit, at);
        if (tokens[at].word == '<' || (tokens[at].word == '{' && tokens[at - 1].word == ')'))
            at =
                tokens[at].word == '<' ? MAX(skip_angles(unit, at, end), at) : skip_token(unit, at);
    } while (at < end && (tokens[at].word == WORD_AND || tokens[at].word == WORD_OR ||
                          tokens[at].word == WORD_SCOPE));
    return MIN(at, end);
}

static uint32_t read_template_header(const CUnit *unit, Head *head, uint32_t open, uint32_t end)
{
    uint32_t after = skip_angles(unit, open, end);
    Head fresh = {.start = after ? after : open + 1, .header_count = MIN(head->header_count, 1)};
    fresh.headers[0] = head->headers[0];
    fresh.headers[fresh.header_count++] = open;
    if (after && string_equals(unit->tokens[after].name->text, "requires")) {
        fresh.start = skip_constraint(unit, after, end);
        fresh.constraint = (TokenRange){after + 1, fresh.start};
    }
    *head = fresh;
    return head->start;
}

// Whether a brace after `before` opens a function's body, given that its parameters were seen.
static bool may_precede_body(const Head *head, const CToken *before)
{
    if (head->has_colon)
        return before->word == ')' || before->word == '}' || before->word == WORD_ELLIPSIS;
    return !head->keyword || head->has_arrow ||
           (before->word != WORD_IDENTIFIER && before->word != '>' &&
            before->word != WORD_SHIFT_RIGHT && !string_equals(before->name->text, "final"));
}

// Takes in the token at `at`, and returns where the next one is.
static uint32_t extend_head(const CUnit *unit, Head *head, uint32_t at, uint32_t end)
{
    const CToken *token = &unit->tokens[at];
    uint8_t before = at > head->start ? token[-1].word : WORD_END;
    bool is_named = head->has_colon || head->has_arrow || head->is_initialised;
    switch (token->word) {
    case WORD_TEMPLATE:
        if (token[1].word == '<' && !is_named)
            return read_template_header(unit, head, at + 1, end);
        break;
    case WORD_NAMESPACE:
    case WORD_CLASS:
    case WORD_ENUM:
        if (before != WORD_ENUM && !head->is_initialised && !head->has_arrow) {
            head->keyword = at + 1;
            head->parameters = 0;
            head->has_colon = false;
        }
        break;
    case WORD_VISIBILITY:
        if (token[1].word != ':')
            break;
        *head = (Head){.start = at + 2};
        return at + 2;
    case WORD_OPERATOR:
        for (at += 2; at < end && unit->tokens[at].word != '(' && unit->tokens[at].word != ';';)
            at++;
        if (unit->tokens[at].word == '(' && !is_named)
            head->parameters = at;
        head->is_operator = true;
        return at;
    case '(':
        if (!is_named && !head->is_operator &&
            (before == WORD_IDENTIFIER || before == '>' || before == WORD_SHIFT_RIGHT))
            head->parameters = at;
        break;
    case '<':
        return MAX(skip_angles(unit, at, end), at + 1);
    case ':':
        head->has_colon = true;
        break;
    case WORD_SUFFIX:
    case WORD_ARROW:
        head->has_arrow |= head->parameters && !string_equals(token->name->text, "final");
        break;
    case '=':
        head->is_initialised = true;
        break;
    default:
        break;
    }
    return skip_token(unit, at);
}

Head head_read(const CUnit *unit, TokenRange range)
{
    Head head = {.start = range.start};
    uint32_t at = range.start;
    for (; at < range.end; at = extend_head(unit, &head, at, range.end)) {
        const CToken *token = &unit->tokens[at];
        if (token->word == ';' || token->word == '}')
            break;
        bool initialises_member = head.parameters && !head.keyword && head.has_colon &&
                                  !may_precede_body(&head, token - 1);
        if (token->word == '{' && !head.is_initialised && !initialises_member)
            break;
    }
    head.end = MIN(at, range.end);
    return head;
}

uint32_t head_function_name(const CUnit *unit, const Head *head)
{
    uint32_t name = head->start;
    for (uint32_t at = head->start; at < head->parameters;) {
        if (unit->tokens[at].word == WORD_IDENTIFIER)
            name = at;
        bool has_arguments = unit->tokens[at].word == '<';
        at = has_arguments ? MAX(skip_angles(unit, at, head->parameters), at + 1)
                           : skip_token(unit, at);
    }
    return name;
}

bool head_precedes_body(const CUnit *unit, const Head *head)
{
    return head->parameters && may_precede_body(head, &unit->tokens[head->end - 1]);
}

uint32_t head_class_name(const CUnit *unit, const Head *head)
{
    const CToken *tokens = unit->tokens;
    uint32_t name = 0;
    for (uint32_t at = head->keyword;
         at < head->end && tokens[at].word != ':' && tokens[at].word != '<';
         at = skip_token(unit, at))
        if (tokens[at].word == WORD_IDENTIFIER)
            name = at;
    return name;
}

TokenRange head_declarators(const CUnit *unit, const Head *head, uint32_t end)
{
    TokenRange range = {skip_token(unit, head->end), skip_token(unit, head->end)};
    while (range.end < end && unit->tokens[range.end].word != ';' &&
           unit->tokens[range.end].word != '{')
        range.end = skip_token(unit, range.end);
    return range;
}

bool head_is_inline_namespace(const CUnit *unit, const Head *head, uint32_t name)
{
    uint32_t before = name == head->keyword ? name - 1 : name;
    return before && unit->tokens[before - 1].word == WORD_INLINE;
}

// Scans a function's body for variables, calls and asm statements, and judges how surely each is
// compiled: a condition that may be constant can remove code before the assembler sees it.
#include "host/cuda/expression.h"
#include "host/cuda/scan.h"

typedef struct {
    CUnit *unit;
    CFunction *function;
    bool may_have_jumped; // a jump that may be taken at compile time lies behind
} Scanner;

// What holds for the statements being scanned.
typedef struct {
    const CScope *scope;
    Presence presence;
    bool is_device, is_host;
    bool is_branch; // it lies under a condition of some kind
    uint32_t depth;
} Context;

static uint32_t scan_statement(Scanner *scanner, Context context, TokenRange range);

static Context nested(Scanner *scanner, Context context)
{
    context.scope = scope_create(scanner->unit, context.scope);
    context.depth++;
    return context;
}

static DeclarationContext declaration_context(const Scanner *scanner, Context context, Site site)
{
    return (DeclarationContext){scanner->unit, context.scope, scanner->function, site};
}

static Presence presence_of(const Scanner *scanner, Context context)
{
    context.presence.is_conditional |= scanner->may_have_jumped;
    return context.presence;
}

// Returns the index after the statement's parenthesis.
static uint32_t scan_asm(Scanner *scanner, Context context, uint32_t keyword)
{
    CAsm statement = {.presence = presence_of(scanner, context), .is_device = context.is_device};
    if (!asm_read(scanner->unit, context.scope, keyword, &statement))
        return keyword + 1;
    VECTOR_PUSH(scanner->unit->arena, &scanner->function->statements, statement);
    return statement.close + 1;
}

static void scan_block(Scanner *scanner, Context context, TokenRange range)
{
    while (range.start < range.end)
        range.start = scan_statement(scanner, context, range);
}

// Braces within an expression: a lambda's body, a local class or a list of values. `introduction`
// is what lies between them and the last bracket or other braces.
static void scan_inner_braces(Scanner *scanner, Context context, TokenRange introduction)
{
    CUnit *unit = scanner->unit;
    context = nested(scanner, context);
    context.presence = (Presence){.is_conditional = true};
    bool is_device = false, is_host = false;
    for (uint32_t at = introduction.start; at < introduction.end; at++) {
        const CToken *token = &unit->tokens[at];
        is_device |= token->word == WORD_DEVICE;
        is_host |= token->word == WORD_HOST;
        if (token->word == ']' && token[1].word == '<') {
            uint32_t after =
                declare_template_parameters(unit, context.scope, at + 1, introduction.end);
            at = after ? after - 1 : at;
        }
        if (token->word == WORD_CLASS)
            ((CScope *)context.scope)->is_opaque = true;
        if (token->word == WORD_IDENTIFIER && token[1].word == '=' && at > introduction.start)
            scope_declare(unit, context.scope, at, DECLARED_OPAQUE);
        if (token->word == '(' && unit_partner(unit, at) < introduction.end) {
            declare_parameters(declaration_context(scanner, context, SITE_PARAMETER),
                               inside(unit, at));
            at = unit_partner(unit, at);
        }
    }
    if (is_device) {
        context.is_device = true;
        context.is_host = is_host;
    }
    bool had_jumped = scanner->may_have_jumped;
    scan_block(scanner, context, inside(unit, introduction.end));
    scanner->may_have_jumped = had_jumped;
}

static void scan_call(Scanner *scanner, Context context, uint32_t name, uint32_t end)
{
    CUnit *unit = scanner->unit;
    uint32_t open = name + 1;
    if (unit->tokens[open].word == '<' &&
        map_find(&unit->functions_by_name, unit->tokens[name].name->id))
        open = skip_angles(unit, open, end);
    if (!open || unit->tokens[open].word != '(')
        return;
    Presence presence = presence_of(scanner, context);
    CCall call = {name, open, context.scope, presence, context.is_device, context.is_host};
    VECTOR_PUSH(unit->arena, &scanner->function->calls, call);
    if (string_equals(unit->tokens[name].name->text, "__builtin_unreachable"))
        scanner->may_have_jumped |= context.presence.is_conditional || !context.is_branch;
}

static void scan_expression(Scanner *scanner, Context context, TokenRange range)
{
    CUnit *unit = scanner->unit;
    uint32_t introduction = range.start;
    for (uint32_t at = range.start; at < range.end;) {
        const CToken *token = &unit->tokens[at];
        if (token->word == WORD_ASM) {
            context.presence.is_conditional = true;
            at = scan_asm(scanner, context, at);
            continue;
        }
        if (token->word == '{' && context.depth < DEEPEST_NESTING) {
            scan_inner_braces(scanner, context, (TokenRange){introduction, at});
            introduction = at = skip_token(unit, at);
            continue;
        }
        bool is_subscript = at > range.start && (token[-1].word == WORD_IDENTIFIER ||
                                                 token[-1].word == ']' || token[-1].word == ')');
        if (token->word == '[' && !is_subscript)
            introduction = at;
        else if (token->word == WORD_IDENTIFIER || token->word == WORD_DEVICE_SYNCHRONIZE)
            scan_call(scanner, context, at, range.end);
        else if (token->word == '?' || token->word == WORD_AND || token->word == WORD_OR ||
                 token->word == WORD_SIZEOF || token->word == WORD_DECLTYPE)
            context.presence.is_conditional = true;
        at++;
    }
}

// Scans the parentheses of an if, switch or loop. Returns their condition.
static TokenRange scan_header(Scanner *scanner, Context context, uint32_t open, bool is_for)
{
    TokenRange all = inside(scanner->unit, open);
    TokenRange condition = all;
    uint32_t semicolon = find_word(scanner->unit, all, ';');
    if (semicolon < all.end || is_for) {
        declare_all(declaration_context(scanner, context, SITE_STATEMENT),
                    (TokenRange){all.start, semicolon});
        condition.start = MIN(semicolon + 1, all.end);
        condition.end = find_word(scanner->unit, condition, ';');
    }
    declare_all(declaration_context(scanner, context, SITE_CONDITION), condition);
    scan_expression(scanner, context, all);
    return condition;
}

static uint32_t scan_selection(Scanner *scanner, Context context, TokenRange range)
{
    const CToken *tokens = scanner->unit->tokens;
    context = nested(scanner, context);
    context.is_branch = true;
    for (;;) {
        uint32_t open = range.start + 1;
        while (open < range.end && tokens[open].flags & TOKEN_NAME)
            open++;
        if (tokens[open].word != '(')
            return open;
        TokenRange condition = scan_header(scanner, context, open, false);
        context.presence.is_conditional |=
            open > range.start + 1 ||
            !is_runtime_expression(scanner->unit, context.scope, condition);
        range.start = skip_token(scanner->unit, open);
        range.start = scan_statement(scanner, nested(scanner, context), range);
        if (range.start >= range.end || tokens[range.start].word != WORD_ELSE)
            return range.start;
        if (tokens[++range.start].word != WORD_IF)
            return scan_statement(scanner, nested(scanner, context), range);
    }
}

// How often a loop of the form `for (int i = a; i < b; i++)` runs, or -1.
static int64_t count_iterations(const CUnit *unit, const CScope *scope, TokenRange condition)
{
    const CToken *tokens = &unit->tokens[condition.start];
    const CDeclaration *counter = scope_find(unit, scope, tokens->name);
    if (!counter || (tokens[1].word != '<' && tokens[1].word != WORD_LESS_EQUAL))
        return -1;
    const CToken *step = &unit->tokens[condition.end + 1];
    CValue first = expression_evaluate(unit, scope, counter->initializer);
    CValue bound =
        expression_evaluate(unit, scope, (TokenRange){condition.start + 2, condition.end});
    if (!first.is_known || !bound.is_known || first.value < 0 || bound.value > INT32_MAX ||
        (step[0].word != WORD_STEP && step[1].word != WORD_STEP))
        return -1;
    return bound.value < first.value ? 0 : bound.value - first.value + (tokens[1].word != '<');
}

static uint32_t scan_for(Scanner *scanner, Context context, TokenRange range)
{
    CUnit *unit = scanner->unit;
    uint32_t open = range.start + 1;
    if (unit->tokens[open].word != '(')
        return open;
    context = nested(scanner, context);
    TokenRange condition = scan_header(scanner, context, open, true);
    int64_t iterations = count_iterations(unit, context.scope, condition);
    context.is_branch = true;
    context.presence.is_repeated |=
        iterations > 1 && range.start && unit->tokens[range.start - 1].word == WORD_UNROLL;
    context.presence.is_conditional |= iterations < 1 && condition.start < condition.end &&
                                       !is_runtime_expression(unit, context.scope, condition);
    range.start = skip_token(unit, open);
    return scan_statement(scanner, nested(scanner, context), range);
}

// A class or enumeration within a function only hides outer names.
static void declare_local_type(DeclarationContext context, TokenRange range, uint32_t brace)
{
    CUnit *unit = context.unit;
    TokenRange declarators = {skip_token(unit, brace), range.end};
    if (unit->tokens[range.start + 1].word == WORD_IDENTIFIER)
        scope_declare(unit, context.scope, range.start + 1, DECLARED_OPAQUE);
    if (unit->tokens[range.start].word == WORD_ENUM)
        declare_enumerators(unit, context.scope, inside(unit, brace));
    else if (brace == range.start + 1 && declarators.start >= declarators.end)
        ((CScope *)context.scope)->is_opaque = true; // an anonymous union
    declare_with_type(context, (CType){0}, false, declarators);
}

static uint32_t scan_simple_statement(Scanner *scanner, Context context, TokenRange range)
{
    CUnit *unit = scanner->unit;
    range.end = find_statement_end(unit, range);
    uint8_t word = unit->tokens[range.start].word;
    DeclarationContext where = declaration_context(scanner, context, SITE_STATEMENT);
    uint32_t brace =
        word == WORD_CLASS || word == WORD_ENUM ? find_word(unit, range, '{') : range.end;
    if (brace < range.end)
        declare_local_type(where, range, brace);
    else
        declare_all(where, range);
    scan_expression(scanner, context, range);
    if (word == WORD_RETURN || word == WORD_GOTO || word == WORD_BREAK)
        scanner->may_have_jumped |= context.presence.is_conditional || !context.is_branch;
    return range.end + (unit->tokens[range.end].word == ';');
}

// Returns where the next one starts.
static uint32_t scan_statement(Scanner *scanner, Context context, TokenRange range)
{
    CUnit *unit = scanner->unit;
    while (range.start < range.end && unit->tokens[range.start].word == WORD_UNROLL)
        range.start++;
    if (range.start >= range.end)
        return range.end;
    if (context.depth >= DEEPEST_NESTING) {
        context = nested(scanner, context);
        ((CScope *)context.scope)->is_opaque = true;
        scan_expression(scanner, context, range);
        return range.end;
    }
    const CToken *token = &unit->tokens[range.start];
    switch (token->word) {
    case '{':
        scan_block(scanner, nested(scanner, context), inside(unit, range.start));
        return skip_token(unit, range.start);
    case WORD_IF:
    case WORD_SWITCH:
    case WORD_WHILE:
        scanner->function->has_while |= token->word == WORD_WHILE;
        return scan_selection(scanner, context, range);
    case WORD_FOR:
        return scan_for(scanner, context, range);
    case WORD_DO:
        range.start++;
        return scan_statement(scanner, nested(scanner, context), range);
    case WORD_ASM:
        range.start = scan_asm(scanner, context, range.start);
        return range.start + (unit->tokens[range.start].word == ';');
    case WORD_CASE:
        return find_word(unit, range, ':') + 1;
    default:
        if (token->word == WORD_IDENTIFIER && token[1].word == ':')
            return range.start + 2;
        return scan_simple_statement(scanner, context, range);
    }
}

void unit_scan_body(CUnit *unit, CFunction *function)
{
    if (function->is_scanned)
        return;
    function->is_scanned = true;
    CScope *scope = scope_create(unit, function->scope);
    scope->is_local = true;
    Scanner scanner = {unit, function, false};
    Context context = {
        .scope = scope, .is_device = function->is_device, .is_host = function->is_host};
    declare_parameters(declaration_context(&scanner, context, SITE_PARAMETER),
                       function->parameters);
    scan_block(&scanner, context, function->body);
}

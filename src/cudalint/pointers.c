// Follows pointers to __shared__ variables from C++ into templates.
#include "cudalint/rules.h"
#include "host/cuda/inline/advice.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/scan.h"

enum { DEEPEST_POINTER = 4 };

// Stands for a __shared__ variable in the flow's values.
typedef struct {
    Symbol symbol; // first, so that a value's `variable` leads here
    uint32_t name; // the token in its declaration
} SharedVariable;

typedef struct {
    const CUnit *unit;
    const CFunction *function;
    Map *changes; // from the variables that were searched for to whether they may change
    const CDeclaration *variable; // that the expression points into
    bool is_converted;            // by __cvta_generic_to_shared
} Pointer;

// Whether anything but its declaration could give the variable a value.
static bool is_assigned(const Pointer *pointer, const CDeclaration *variable)
{
    const CToken *tokens = pointer->unit->tokens;
    for (uint32_t at = variable->token + 1; at < pointer->function->body.end; at++) {
        if (tokens[at].name != tokens[variable->token].name)
            continue;
        bool is_output =
            tokens[at - 2].word == WORD_STRING && strpbrk(tokens[at - 2].name->text, "=+");
        if (tokens[at + 1].word == '=' ||
            (tokens[at - 1].word == '&' && tokens[at + 1].word != '[') || is_output)
            return true;
    }
    return false;
}

static bool may_change(const Pointer *pointer, const CDeclaration *variable)
{
    bool is_new = !map_find(pointer->changes, (uintptr_t)variable);
    bool *changes = MAP_OBTAIN(pointer->unit->arena, pointer->changes, (uintptr_t)variable, bool);
    if (is_new)
        *changes = is_assigned(pointer, variable);
    return *changes;
}

// Past what may stand before the variable: parentheses, casts, & and the conversion.
static uint32_t find_base(Pointer *pointer, const CScope *scope, TokenRange range)
{
    const CToken *tokens = pointer->unit->tokens;
    for (uint32_t at = range.start; at < range.end; at++) {
        uint8_t next = tokens[at + 1].word;
        if (variable_at(pointer->unit, scope, at))
            return at;
        if (slice_is(name_slice(tokens[at].name), "__cvta_generic_to_shared"))
            pointer->is_converted = true;
        else if ((tokens[at].word == WORD_IDENTIFIER && next == '(') ||
                 tokens[at].word == WORD_SIZEOF || tokens[at].word == WORD_NUMBER ||
                 tokens[at].word == WORD_THREAD_INDEX ||
                 (tokens[at].word == '*' && next != ')' && next != '>' && next != '*'))
            break;
    }
    return range.end;
}

// How many subscripts its declarator has, as in `a[2][3]` and `(*a)[3]`.
static uint32_t count_dimensions(const CUnit *unit, const CDeclaration *variable)
{
    uint32_t count = 0, at = variable->token + 1;
    for (at += unit->tokens[at].word == ')'; unit->tokens[at].word == '['; count++)
        at = skip_token(unit, at);
    return count;
}

// Past the subscripts and members after the variable at `base`. Returns 0 if a subscript may follow
// a pointer that is stored there, since that can lead anywhere.
static uint32_t skip_selectors(const CUnit *unit, const CDeclaration *variable, uint32_t base)
{
    uint32_t at = base + 1;
    // One that is not itself __shared__ is the pointer that is being followed.
    for (uint32_t dimensions = count_dimensions(unit, variable) + !variable->is_shared;;) {
        if (unit->tokens[at].word == '[') {
            if (!dimensions--)
                return 0;
            at = skip_token(unit, at);
        } else if (unit->tokens[at].word == '.') {
            const CScope *members = variable ? variable->value.type.members : NULL;
            variable = members ? scope_find(unit, members, unit->tokens[at + 1].name) : NULL;
            dimensions = variable ? count_dimensions(unit, variable) : 0;
            at += 2;
        } else {
            return at;
        }
    }
}

// Whether all that follows the variable only moves the pointer along.
static bool only_advances(const CUnit *unit, TokenRange rest)
{
    uint32_t at = rest.start;
    for (; at < rest.end && unit->tokens[at].word != '+'; at++)
        if (unit->tokens[at].word != ')')
            return false;
    for (; at < rest.end; at++) {
        const CToken *token = &unit->tokens[at];
        bool is_followed =
            token->word == ')' && (token[1].word == '[' || token[1].word == WORD_ARROW);
        if (token->word == '-' || token->word == '?' || is_followed)
            return false;
    }
    return true;
}

static bool follow(Pointer *pointer, const CScope *scope, TokenRange range, unsigned depth)
{
    const CToken *tokens = pointer->unit->tokens;
    uint32_t base = find_base(pointer, scope, range);
    if (base == range.end)
        return false;
    const CDeclaration *variable = variable_at(pointer->unit, scope, base);
    bool has_ampersand = base > range.start && tokens[base - 1].word == '&';
    uint32_t rest = has_ampersand ? skip_selectors(pointer->unit, variable, base) : base + 1;
    if (!rest || !only_advances(pointer->unit, (TokenRange){rest, range.end}))
        return false;
    if (variable->is_shared) {
        pointer->variable = variable;
        bool is_array = tokens[variable->token + 1].word == '[';
        return is_array || (has_ampersand && tokens[base + 1].word != '[');
    }
    bool is_copy = depth && variable->token >= pointer->function->body.start &&
                   tokens[variable->token - 1].word != '&' &&
                   tokens[variable->token + 1].word != '[' &&
                   (!has_ampersand || tokens[base + 1].word == '[');
    return is_copy && follow(pointer, variable->scope, variable->initializer, depth - 1) &&
           !may_change(pointer, variable);
}

static const Symbol *symbol_for(const Lint *whole, const CUnit *unit, Map *symbols, uint32_t token)
{
    void **slot = map_slot(whole->arena, symbols, token);
    if (!*slot) {
        const CToken *name = &unit->tokens[token];
        bool is_unsized = name[1].word == '[' && name[2].word == ']';
        SharedVariable variable = {{.kind = SYMBOL_VARIABLE,
                                    .space = SPACE_SHARED,
                                    .is_array = is_unsized,
                                    .name = name->name,
                                    .size = is_unsized ? 0 : UINT32_MAX,
                                    .alignment = 1},
                                   token};
        *slot = arena_copy(whole->arena, &variable, sizeof variable);
    }
    return *slot;
}

// The value's origin is an operand with no place in the module, whose symbol is the asm operand's.
static void give_values(const Lint *whole, CudaStatement *statement, Map *symbols, Map *changes)
{
    const CAsm *syntax = statement->syntax;
    for (uint32_t i = 0; i < statement->base.operands.count && !statement->base.has_fault; i++) {
        AsmOperand *operand = &statement->base.operands.items[i];
        Operand origin = {.symbol = &operand->symbol};
        Register *reg = operand->is_written || !operand->symbol.name
                            ? NULL
                            : flow_register(whole->flow, &origin);
        Pointer pointer = {statement->unit, cuda_block(statement->base.block)->function, changes};
        CAsmOperand known = syntax->operands.items[i];
        if (!reg || reg->first)
            continue;
        if (!statement->call &&
            follow(&pointer, syntax->scope, known.expression, DEEPEST_POINTER)) {
            known.address = pointer.is_converted ? CADDRESS_OFFSET : CADDRESS_GENERIC;
            known.shared = pointer.variable->token;
        }
        if (!known.address)
            continue;
        Value value = {.space = SPACE_SHARED,
                       .is_generic = known.address == CADDRESS_GENERIC,
                       .variable = symbol_for(whole, pointer.unit, symbols, known.shared),
                       .origin = arena_copy(whole->arena, &origin, sizeof origin)};
        reg->any_value = arena_copy(whole->arena, &value, sizeof value);
    }
}

static void check_address(const AsmFlow *flow, const Step *step, const Operand *operand,
                          Space wanted)
{
    const Lint *whole = &flow->lint;
    const AsmStatement *statement = asm_block_statement_at(flow->block, operand->span.start);
    Value value = flow_value(whole->flow, step, operand);
    int index = value.origin && !value.origin->span.end
                    ? asm_operand_of(statement, value.origin->symbol)
                    : -1;
    if (index < 0 || !address_is_in_wrong_space(whole, step, &value, wanted))
        return;
    Diagnostic *diagnostic =
        ASM_FLOW_REPORT(flow, RULE_WRONG_ADDRESS_SPACE, operand->span,
                        "%s needs %s, but %%%d holds %s", step->instruction->opcode->text,
                        address_describe(whole, wanted), index,
                        address_describe(whole, value.is_generic ? SPACE_NONE : SPACE_SHARED))
            .diagnostic;
    note_at(diagnostic, statement->operands.items[index].location,
            string_format(whole->arena,
                          value.is_generic
                              ? "a C++ pointer is generic, even one to the __shared__ variable %s"
                              : "this is an offset into shared memory, of %s",
                          value.variable->name->text));
    const CAsmOperand *written = &cuda_statement(statement)->syntax->operands.items[index];
    CType type = written->value.type;
    bool is_instance = cuda_statement(statement)->syntax->instance_key;
    if (is_instance)
        advice_add_chain(cuda_statement(statement), diagnostic);
    if (!value.is_generic || wanted != SPACE_SHARED)
        diag_help(diagnostic, "use the .shared form with the result of __cvta_generic_to_shared");
    else if (!is_instance && *constraint_letters(written) == 'l' &&
             (type.indirection || type.kind != CTYPE_INTEGER))
        offer_conversion(cuda_statement(statement), diagnostic, (uint32_t)index, 'l',
                         "__cvta_generic_to_shared");
    else
        diag_help(diagnostic,
                  "a cast does not convert it; pass the pointer through __cvta_generic_to_shared");
}

static void check_addresses(const AsmFlow *flow, const Step *step)
{
    const Signature *signature = step->instruction->match->signature;
    const Operand *operand = step->instruction->operands;
    for (uint32_t i = 0; !signature->is_call && i < signature->count;
         i++, operand = operand->next) {
        const Expectation *expected =
            expectation_find(&signature->parameters[i].expected, ISA_SHAPE_ADDRESS);
        if (expected && expected->kind->argument && operand->kind == OPERAND_ADDRESS)
            check_address(flow, step, operand, isa_word(expected->word)->space);
    }
}

// The name in the last `array[…] = …` before `end`, or 0.
static uint32_t find_store(const CUnit *unit, uint32_t array, TokenRange range)
{
    for (uint32_t at = range.end; at-- > MAX(range.start, array + 1);) {
        if (unit->tokens[at].name != unit->tokens[array].name)
            continue;
        uint32_t next = at + 1;
        while (unit->tokens[next].word == '[')
            next = unit_partner(unit, next) + 1;
        if (next > at + 1 &&
            (unit->tokens[next].word == '=' || unit->tokens[next].word == WORD_UPDATE))
            return at;
    }
    return 0;
}

static void report_store(const AsmFlow *flow, const CUnit *unit, const Step *step,
                         const Operand *source, const Name *array, uint32_t store)
{
    const char *fence = lint_opcode_that_does(flow->lint.arena, EFFECT(FENCES_PROXY), 0);
    Diagnostic *diagnostic = ASM_FLOW_REPORT(flow, RULE_MISSING_PROXY_FENCE, source->span,
                                             "%s reads %s through the async proxy, and may miss an "
                                             "earlier store: no %s lies between them",
                                             step_name(step), array->text, fence)
                                 .diagnostic;
    note_at(diagnostic, unit_locate(unit, &unit->tokens[store]), "this stores to it");
    uint32_t end = store;
    while (unit->tokens[end].word != ';' && end < cuda_block(flow->block)->function->body.end)
        end++;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "fence the store");
    fix_keep_if(diagnostic,
                unit->tokens[end + 1].word != WORD_ELSE &&
                    edit_tokens(unit, NULL, fix, (TokenRange){end, end + 1},
                                string_format(flow->lint.arena,
                                              "; asm volatile(\"%s;\" ::: \"memory\");", fence)));
}

// Whether a `for`, `while` or `do` has both tokens in its block.
static bool share_a_loop(const CUnit *unit, TokenRange body, uint32_t first, uint32_t second)
{
    for (uint32_t at = body.start; at < MIN(first, second); at++) {
        uint8_t word = unit->tokens[at].word;
        uint32_t open = word == WORD_DO ? at + 1 : skip_token(unit, at + 1);
        if ((word == WORD_FOR || word == WORD_WHILE || word == WORD_DO) &&
            unit_partner(unit, open) > MAX(first, second))
            return true;
    }
    return false;
}

// The token at which it stands in the block's function.
static uint32_t position_of(const CudaStatement *statement)
{
    return statement->call ? statement->call : statement->syntax->keyword;
}

// A fence before the store orders nothing. One after the read serves the next turn of a loop.
static bool is_fenced(const AsmFlow *flow, uint32_t store, const CudaStatement *reader,
                      const Step *read)
{
    FLOW_EACH_STEP (step, flow->lint.flow) {
        if (!step_does(step, EFFECT(FENCES_PROXY)))
            continue;
        uint32_t fence = position_of(
            cuda_statement(asm_block_statement_at(flow->block, step->instruction->span.start)));
        TokenRange body = cuda_block(flow->block)->function->body;
        if (fence >= store &&
            (step < read || share_a_loop(reader->unit, body, position_of(reader), fence)))
            return true;
    }
    return false;
}

static void check_stores(const AsmFlow *flow, const Step *step)
{
    const Operand *source = match_operand(step->instruction, "source");
    const Symbol *array = source ? flow_value(flow->lint.flow, step, source).variable : NULL;
    // Only those that stand for C++ variables have no place in the module.
    if (!array || array->span.end || !array->size)
        return;
    const CudaStatement *reader =
        cuda_statement(asm_block_statement_at(flow->block, source->span.start));
    uint32_t name = ((const SharedVariable *)array)->name;
    uint32_t store = find_store(
        reader->unit, name,
        (TokenRange){cuda_block(flow->block)->function->body.start, position_of(reader)});
    VECTOR_EACH (const CStore, each, &cuda_block(flow->block)->stores)
        if (each->shared == name && reader->unit->tokens[name + 1].word == '[' &&
            each->call < position_of(reader))
            store = MAX(store, each->call);
    if (store && !is_fenced(flow, store, reader, step))
        report_store(flow, reader->unit, step, source, array->name, store);
}

void pointers_check(const AsmFlow *flow)
{
    Map symbols = {0}, changes = {0};
    VECTOR_EACH (AsmStatement *const, statement, &flow->block->statements)
        if (strchr((*statement)->ptx.code, '['))
            give_values(&flow->lint, cuda_statement(*statement), &symbols, &changes);
    if (!symbols.count)
        return;
    FLOW_EACH_STEP (step, flow->lint.flow) {
        check_addresses(flow, step);
        if (flow->is_whole_kernel && step_does(step, EFFECT(READS_THROUGH_PROXY)))
            check_stores(flow, step);
    }
}

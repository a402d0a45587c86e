#include "host/cuda/inline/context.h"

#include "asm/code.h"

// With no kernel in sight, the file may be a part whose includer declares a predicate once for all.
// A typo would not be repeated in another statement.
static bool is_shared_with_includer(const CudaStatement *user, const Name *name)
{
    if (name->text[0] != '%' || cuda_block(user->base.block)->root ||
        user->base.scoping.names.count || user->request->is_pasted || user->request->includer ||
        user->unit->files.count > FIRST_HEADER)
        return false;
    bool is_repeated = false, is_predicate = false;
    VECTOR_EACH (AsmStatement *const, other, &user->base.block->statements) {
        const char *code = (*other)->ptx.code;
        if (!code_mentions(code, name->text, false))
            continue;
        if ((*other)->scoping.names.count)
            return false;
        is_repeated |= *other != &user->base;
        is_predicate |= strpbrk(code, "@|") || strstr(code, "setp.");
    }
    return is_repeated && is_predicate;
}

bool context_may_declare(const CudaStatement *statement, const Name *name)
{
    const CUnit *unit = statement->unit;
    const Name *in_source = names_find(unit->names, name_slice(name));
    return (in_source && map_find(&unit->symbols, in_source->id)) ||
           string_starts_with(name->text, "_Z") || strstr(name->text, "_param_") ||
           string_equals(name->text, "vprintf") || is_shared_with_includer(statement, name) ||
           (unit_headers_mention(unit, name->text,
                                 "__device__ __shared__ __constant__ __managed__") &&
            !cuda_variable(statement, name_slice(name)));
}

bool context_is_uninitialized(const AsmStatement *statement, uint32_t output)
{
    const CUnit *unit = cuda_statement(statement)->unit;
    const CAsm *syntax = cuda_statement(statement)->syntax;
    TokenRange expression = syntax->operands.items[output].expression;
    const CDeclaration *variable = NULL;
    for (uint32_t at = expression.start; !variable && at < expression.end; at++)
        variable = variable_at(unit, syntax->scope, at);
    if (!variable || variable->token < cuda_block(statement->block)->function->body.start ||
        variable->initializer.end > variable->initializer.start)
        return false;
    // Other elements of an array may have been written, by statements like this one.
    bool is_plain = expression.end == expression.start + 1;
    for (uint32_t at = variable->token + 1; at < syntax->keyword; at++)
        if (unit->tokens[at].name == unit->tokens[variable->token].name &&
            (is_plain || unit->tokens[at - 2].word != WORD_STRING))
            return false;
    return true;
}

static uint64_t key_of_spelling(const CUnit *unit, TokenRange range)
{
    uint64_t key = 0;
    for (uint32_t at = range.start; at < range.end; at++)
        key = key_with_number(key, unit->tokens[at].name->id);
    return key;
}

static void list_volatile_inputs(const CUnit *unit, CudaBlock *block)
{
    VECTOR_EACH (AsmStatement *const, statement, &block->base.statements)
        VECTOR_EACH (const CAsmOperand, operand, &cuda_statement(*statement)->syntax->operands)
            if (!operand->is_output && (*statement)->is_volatile)
                map_add(block->base.arena, &block->volatile_inputs,
                        key_of_spelling(unit, operand->expression));
    block->has_listed_inputs = true;
}

bool context_may_see_stores(const AsmStatement *load)
{
    const CudaStatement *statement = cuda_statement(load);
    CudaBlock *block = cuda_block(load->block);
    if (block->function->has_while || block->root)
        return true;
    if (!block->has_listed_inputs)
        list_volatile_inputs(statement->unit, block);
    VECTOR_EACH (const CAsmOperand, operand, &statement->syntax->operands)
        if (!operand->is_output && map_find(&block->volatile_inputs,
                                            key_of_spelling(statement->unit, operand->expression)))
            return true;
    return false;
}

// Checks operands that name a variable or a function: which parameters may be read, written or have
// their address taken. It records each use for program.c.
#include "check/reference.h"

#include <assert.h>

#include "check/checker.h"

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_PARAMETER_ACCESS, span, __VA_ARGS__)

Identifier reference_name(const Checker *checker, const Operand *operand)
{
    const char *bytes = checker->diagnostics->source->bytes;
    const Name *name = operand->name;
    for (uint32_t start = operand->span.start; start + name->length <= operand->span.end; start++)
        if (memcmp(bytes + start, name->text, name->length) == 0)
            return (Identifier){name, {start, start + name->length}};
    return (Identifier){name, operand->span};
}

// ::entry is for a kernel's parameters and ::func for those of calls. A .func's own take either.
static void check_subspace(Checker *checker, const Instruction *instruction, const Operand *operand)
{
    const char *space = match_modifier(instruction->match, "space");
    bool is_of_kernel = operand->symbol->is_formal && checker->function->is_kernel;
    bool is_of_call = !operand->symbol->is_formal;
    if (space && ((is_of_kernel && string_equals(space, "param::func")) ||
                  (is_of_call && string_equals(space, "param::entry"))))
        REPORT(checker, operand->span,
               "%s is a parameter of %s, so it needs .param or .param::%s, not .%s",
               operand->name->text, is_of_kernel ? "the kernel" : "a call",
               is_of_kernel ? "entry" : "func", space);
}

static void check_parameter_access(Checker *checker, const Instruction *instruction,
                                   const Operand *operand)
{
    const Symbol *symbol = operand->symbol;
    const char *name = operand->name->text;
    bool loads = match_does(instruction->match, ISA_EFFECT_LOADS_PARAMETER);
    bool stores = match_does(instruction->match, ISA_EFFECT_STORES_PARAMETER);
    if (stores && symbol->is_formal && !symbol->is_result)
        diag_help(REPORT(checker, operand->span,
                         "%s is an input of the function, which cannot be written", name),
                  "load it into a register, and change that");
    else if (loads && symbol->is_result)
        diag_help(REPORT(checker, operand->span,
                         "%s is the function's result, which cannot be read", name),
                  "keep the value in a register, and store it once");
    else if ((loads || stores) && !symbol->is_formal && instruction->guard)
        diag_help(REPORT(checker, instruction->guard->span,
                         "%s is a parameter of a call, so an access to it cannot have a guard",
                         name),
                  "guard only the call, or branch around the whole sequence");
    else if (loads || stores)
        check_subspace(checker, instruction, operand);
}

static void check_parameter_address(Checker *checker, const Operand *operand)
{
    if (operand->symbol->is_result)
        feature_require(checker, operand->span, "the address of a result", 60, 0);
    else if (!operand->symbol->is_formal)
        diag_help(REPORT(checker, operand->span,
                         "%s is a parameter of a call, which has no address", operand->name->text),
                  "use a .local variable, and copy it");
}

static void check_function_address(Checker *checker, const Operand *operand)
{
    Global *function = operand->symbol->global;
    program_take_address(checker, function, operand->span);
    function->is_address_kept = true;
    if (function->symbol.is_kernel)
        feature_require(checker, operand->span, "a kernel's address", 31, 35);
    else
        feature_require(checker, operand->span, "a function's address", 21, 0);
}

// `group` holds them, or is NULL.
static void check_operands(Checker *checker, const Instruction *instruction, const Operand *group)
{
    LIST_EACH (const Operand, operand, group ? group->items : instruction->operands) {
        const Symbol *symbol = operand->symbol;
        if (operand->items)
            check_operands(checker, instruction, operand);
        if (!symbol)
            continue;
        if (symbol->kind == SYMBOL_FUNCTION)
            check_function_address(checker, operand);
        else if (symbol->global)
            program_use(checker, symbol->global);
        else if (symbol->kind != SYMBOL_VARIABLE || symbol->space != SPACE_PARAM ||
                 (group && group->kind == OPERAND_VECTOR))
            continue;
        else if (!group && operand->kind == OPERAND_NAME)
            check_parameter_address(checker, operand);
        else
            check_parameter_access(checker, instruction, operand);
    }
}

void references_check(Checker *checker, const Instruction *instruction)
{
    assert(instruction->match && checker->function);
    check_operands(checker, instruction, NULL);
}

// What the CUDA host keeps beside each block and statement that it hands to asm/.
#ifndef PTXTIDY_HOST_CUDA_INLINE_STATEMENT_H
#define PTXTIDY_HOST_CUDA_INLINE_STATEMENT_H

#include "asm/block.h"
#include "asm/request.h"
#include "host/cuda/eval/instances.h"
#include "host/cuda/inline/guard.h"
#include "target/toolchain.h"

typedef struct {
    AsmRequest base;
    const Toolchain *toolchain;
    Source *includer; // the source that is compiled, if that only includes the checked one
    bool is_pasted;   // statements, with no function around them
    // For an editor, which shows one file and must be quick. A fault in a header's wrapper stands
    // at the source's call, and the headers are read only if they are small.
    bool reports_at_calls;
    bool is_for_summary; // which may ask about functions that no kernel reaches
} CudaRequest;

typedef struct {
    AsmBlock base;
    CFunction *function;
    const CFunction *root; // what certainly has it assembled, or NULL
    Map volatile_inputs;   // the spellings of those of its volatile statements, once listed
    CStores stores;        // of the calls that are inlined in it
    bool has_listed_inputs;
    bool is_extra; // it is made of instances, and is in no CudaUnit
} CudaBlock;

typedef struct {
    AsmStatement base;
    const CudaRequest *request;
    CUnit *unit;
    NewerGuards *newer_guards; // the unit's
    const CAsm *syntax;
    const CInstance *instance; // in which it is assembled, or NULL
    uint32_t call;             // where it is shown in the place of its text, or 0
    uint32_t intrinsic;        // the name of the one that it stands for, or 0
    bool substitutes;          // % has its meaning; otherwise the template is copied
    Diagnostic **undirected;   // for each output with neither = nor +: the error that says so
} CudaStatement;

static inline CudaStatement *cuda_statement(const AsmStatement *statement)
{
    return (CudaStatement *)statement;
}

static inline CudaBlock *cuda_block(const AsmBlock *block)
{
    return (CudaBlock *)block;
}

static inline bool is_clang(const CudaRequest *request)
{
    return request->toolchain->compiler == COMPILER_CLANG;
}

static inline const char *compiler_name(const CudaRequest *request)
{
    return is_clang(request) ? "clang" : "nvcc";
}

// The list for findings that hold for all the targets of the statement's unit.
static inline Diagnostics *cuda_findings(const CudaStatement *statement)
{
    return &statement->base.block->unit->found;
}

// An operand's constraint without its =, + and &.
static inline const char *constraint_letters(const CAsmOperand *operand)
{
    return operand->letters.bytes + strspn(operand->letters.bytes, "=+&");
}

static inline const char *cuda_spell_operand(const CudaStatement *statement, uint32_t operand)
{
    return unit_spell(statement->unit, statement->base.arena,
                      statement->syntax->operands.items[operand].expression);
}

// The variable that the name means in `scope`, at the token `use`. NULL if it means none.
static inline const CDeclaration *variable_named(const CUnit *unit, const CScope *scope,
                                                 const Name *name, uint32_t use)
{
    const CDeclaration *declaration = name ? unit_lookup(unit, scope, name, use) : NULL;
    return declaration && declaration->kind == DECLARED_VARIABLE ? declaration : NULL;
}

static inline const CDeclaration *variable_at(const CUnit *unit, const CScope *scope,
                                              uint32_t token)
{
    const CToken *name = &unit->tokens[token];
    return name->word == WORD_IDENTIFIER ? variable_named(unit, scope, name->name, token) : NULL;
}

static inline const CDeclaration *cuda_variable(const CudaStatement *statement, Slice name)
{
    return variable_named(statement->unit, statement->syntax->scope,
                          names_find(statement->unit->names, name), statement->syntax->keyword);
}

#endif

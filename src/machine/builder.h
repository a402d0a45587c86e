// Builds one routine: numbers its registers, lays out its frame, and turns operands into args.
#ifndef PTXTIDY_MACHINE_BUILDER_H
#define PTXTIDY_MACHINE_BUILDER_H

#include "base/map.h"
#include "machine/routine.h"
#include "syntax/instruction.h"
#include "syntax/symbol.h"

// What a name meant when it was last looked up. This spares most operands a search.
typedef struct {
    uint32_t routine, declaration, reg;
} RecentName;

// Lasts as long as the module.
typedef struct {
    Arena *arena;
    Module *module;
    Map routines, storage; // by their names, and by their globals
    VECTOR(RecentName) recent;
} ModuleBuilder;

typedef struct {
    ModuleBuilder *shared;
    Arena *scratch;
    Routine *routine;
    Map places; // from a declaration to one more than its register or offset
    Map named;  // the routines and storage that are listed already
    Step model; // has the span, guard and effects of the instruction at hand
} Builder;

// The routine of that name, which may not have been defined yet.
Routine *builder_routine(ModuleBuilder *shared, const Name *name, Span span);

static inline Arg arg_constant(uint64_t number)
{
    return (Arg){ARG_CONSTANT, .number = number};
}

// A register that nothing else uses.
Arg builder_temporary(Builder *builder, unsigned bits);
// Appends a step like the model. `args` has the results and then the inputs, and is copied.
Step *builder_emit(Builder *builder, IsaAction action, const Arg *args, unsigned results,
                   unsigned inputs);
void builder_calculate(Builder *builder, IsaCalculation how, Arg result, Arg a, Arg b);

// A register, a part of the frame or a kernel's parameter, for a name in a signature.
Arg builder_formal(Builder *builder, const Symbol *symbol);
// Appends the operand, or each element if it is a vector. Steps that it needs come first.
void builder_add_operand(Builder *builder, Args *args, const Operand *operand, unsigned bits);

#endif

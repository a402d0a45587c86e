// Instantiates the templates of a unit as far as its asm statements depend on them, and follows the
// calls from its kernels. This is all that the evaluator shows to other folders.
#ifndef PTXTIDY_HOST_CUDA_EVAL_INSTANCES_H
#define PTXTIDY_HOST_CUDA_EVAL_INSTANCES_H

#include "host/cuda/unit.h"

// A function with its template arguments, and the calls that lead to it.
typedef struct CInstance CInstance;

// An asm statement in one instance of its function.
typedef struct {
    uint32_t keyword;
    const CInstance *instance;
    uint32_t call; // at which it is shown, or 0. In a list of inlined statements, the outermost
    uint32_t intrinsic; // for a statement of the library: the name in the call that leads there
    bool is_certain;
    bool is_in_loop; // in a list of inlined statements
    uint32_t operand_count;
    const CAsmOperand *operands; // with only their values, texts and addresses filled in
} CAsmUse;

typedef VECTOR(CAsmUse) CAsmUses;

typedef struct {
    struct Evaluator *evaluator;
    CAsmUses uses; // that the assembler is certain to get, with the shortest chains first
    // Those of libcu++'s own wrappers that call an undefined function, to refuse the target.
    CAsmUses refusals;
    VECTOR(const CInstance *) kernels;
    Map whole_roots;   // the names of the kernels and kept functions that were walked to their end
    bool is_cut_short; // by a limit, so that some uses are missing
} Instances;

// For a scanned unit. With `keeps_functions`, device functions are compiled even if nothing calls
// them.
Instances instances_find(CUnit *unit, bool keeps_functions);
// An assignment to part of a __shared__ variable, somewhere below a call.
typedef struct {
    uint32_t shared; // the variable's name
    uint32_t call;
} CStore;

typedef VECTOR(CStore) CStores;

// An instance with all its calls inlined.
typedef struct {
    CAsmUses uses; // in order
    CStores stores;
    bool is_whole; // no other statement can run in it
} Inlined;

Inlined instances_inline(const Instances *instances, const CInstance *instance);
// A call is recorded at the start of its qualified name. This gives the last part of that.
uint32_t instances_call_name(const CUnit *unit, uint32_t call);
// The first instance that the name at that token calls, or NULL.
const CInstance *instances_called_at(const Instances *instances, uint32_t token);
// Of the function around that token, with any template arguments unknown. May be NULL.
const CInstance *instances_defined_at(const Instances *instances, uint32_t token);

// One link of the chain of calls that leads to an instance.
typedef struct {
    const char *name; // with its template arguments
    uint32_t name_token;
    uint32_t call;           // 0 for a function that needs none to be compiled
    const CInstance *caller; // NULL once the rest of the chain explains nothing
    bool is_kernel, is_template;
} CallLink;

CallLink instance_link(const CUnit *unit, const CInstance *instance);

#endif

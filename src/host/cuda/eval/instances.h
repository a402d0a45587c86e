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
    uint32_t call; // in a list of inlined statements: the outermost call, or 0 if there is none
    bool is_certain;
    uint32_t operand_count;
    const CAsmOperand *operands; // with only their values, texts and addresses filled in
} CAsmUse;

typedef VECTOR(CAsmUse) CAsmUses;

typedef struct {
    struct Evaluator *evaluator;
    CAsmUses uses; // that the assembler is certain to get, with the shortest chains first
    VECTOR(const CInstance *) kernels;
    Map whole_roots;   // the names of the kernels and kept functions that were walked to their end
    bool is_cut_short; // by a limit, so that some uses are missing
} Instances;

// For a scanned unit. With `keeps_functions`, device functions are compiled even if nothing calls
// them.
Instances instances_find(CUnit *unit, bool keeps_functions);
// The statements of an instance with all its calls inlined, in order. Returns whether no other
// statement can run in it.
bool instances_inline(const Instances *instances, const CInstance *instance, CAsmUses *uses);
// The first instance that the name at that token calls, or NULL.
const CInstance *instances_called_at(const Instances *instances, uint32_t token);
// Of the function around that token, if it is among the roots. Otherwise NULL.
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

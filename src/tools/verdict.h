// Puts generated statements to ptx-tidy's checker and to ptxas.
#ifndef PTXTIDY_TOOLS_VERDICT_H
#define PTXTIDY_TOOLS_VERDICT_H

#include "check/check.h"

enum { EXIT_DISAGREED = 1, EXIT_TROUBLE = 2 };

// Statements that share a module.
typedef struct {
    Arena *arena;
    const Catalog *catalog;
    const Release *release;
    PtxVersion version;
    const Target *target;
    Strings statements;
} Batch;

typedef enum { VERDICT_ACCEPTED, VERDICT_REFUSED, VERDICT_NONE } VerdictKind;

typedef struct {
    VerdictKind kind; // a crash is no verdict
    const char *message;
} Verdict;

// What the batch is assembled for: its target, or the oldest GPU that the release still has.
const Target *batch_gpu(const Batch *batch);
// A batch of the one statement.
Batch batch_single(const Batch *batch, uint32_t index);

// Each returns a verdict for each statement.
Verdict *ask_checker(const Batch *batch);
// Some errors come only from code generation, which takes several times longer. Unless `is_late`,
// a statement that `expected` accepts is spared it.
Verdict *ask_ptxas(const Batch *batch, const char *ptxas, const Verdict *expected, bool is_late);

// The release that `ptxas` belongs to. NULL if it does not run or the catalog lacks it.
const Release *ptxas_release(Arena *arena, const Catalog *catalog, const char *ptxas);

#endif

// Checks the inline PTX of a CUDA source, and the slips that sit beside it in device code.
#ifndef PTXTIDY_INLINE_INLINE_H
#define PTXTIDY_INLINE_INLINE_H

#include "base/map.h"
#include "check/check.h"
#include "target/toolchain.h"

// Remembers headers and verdicts from one source to the next. It belongs to one thread, and to one
// setting of the catalog, the release and the rules.
typedef struct InlineCache InlineCache;

InlineCache *inline_cache_create(Arena *arena);
// Whether a header has changed, appeared or gone on disk. Costs a stat() for each.
bool inline_cache_is_stale(const InlineCache *cache);

typedef struct {
    // Of these, `gpu` is not used. The hooks see the statements of each function joined into one
    // kernel, and what they report is moved to its place in the source.
    CheckOptions check;
    const RuleSet *rules;
    const Toolchain *toolchain;
    const Target *const *targets; // none: whichever the code's guards admit
    uint32_t target_count;
    Source *includer;    // the source that is compiled, if that only includes the checked one
    bool checks_headers; // for `elsewhere` and `tallies`
    bool is_pasted;      // statements, with no function around them
    bool reaches_all;    // every statement of the source counts as assembled
    bool explains_gaps;  // with a note for each skipped statement and missing header
} InlineRequest;

// In rising order: of two tallies with one key, the greater counts.
typedef enum { TALLY_MISSING_INCLUDE, TALLY_SKIPPED, TALLY_CHECKED } TallyKind;

// Something that the summary counts. It has the same key from whichever source it is reached.
typedef struct {
    uint64_t key;
    TallyKind kind;
} Tally;

// A finding in another file. Checking that file with this source as its includer gives it in full.
typedef struct {
    const char *path;
    uint64_t key;
} ForeignFinding;

typedef struct {
    VECTOR(Tally) tallies;
    VECTOR(ForeignFinding) elsewhere;
    VECTOR(uint64_t) own_keys; // what its own findings would have as foreign ones
} InlineOutcome;

// Checks `diagnostics->source`. A finding is given once for each target that it holds for, and may
// be repeated; its fixes are not checked again. Adds to `outcome`, in the diagnostics' arena.
void inline_check(InlineCache *cache, const InlineRequest *request, Diagnostics *diagnostics,
                  InlineOutcome *outcome);

// Checks bare instructions. A register that is not declared has the type of its first use.
void inline_check_snippet(const InlineRequest *request, Diagnostics *diagnostics);

// Of the register that nvcc gives an operand with that constraint, or else SCALAR_NONE.
Scalar inline_register_type(char letter);

// The real paths of the files that `source` includes, for the request's first target.
Strings inline_list_headers(InlineCache *cache, const InlineRequest *request, Source *source);

#endif

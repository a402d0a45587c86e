// The fuzz targets: each feeds arbitrary bytes to one of our parsers and to all that uses its
// result. libFuzzer drives them in `make fuzz`, and `make check` replays what it has found.
#ifndef PTXTIDY_FUZZ_FUZZ_H
#define PTXTIDY_FUZZ_FUZZ_H

#include "diag/diagnostic.h"
#include "driver/options.h"

typedef struct {
    Arena *arena;
    Options options;
    Slice bytes;
} FuzzInput;

typedef struct {
    const char *name; // also that of its folder under testdata/fuzz
    void (*run)(FuzzInput *input);
} FuzzTarget;

// Ends with one that has no name.
extern const FuzzTarget FUZZ_TARGETS[];

void fuzz_run(const FuzzTarget *target, const Catalog *catalog, Slice bytes);

void fuzz_commands(FuzzInput *input);
void fuzz_configuration(FuzzInput *input);
void fuzz_lsp(FuzzInput *input);

Source *fuzz_source(Arena *arena, const char *path, Slice bytes);
// A broken promise is a finding, like a crash.
void fuzz_require(bool holds, const char *promise);
// Checks the source, writes the findings out, and applies their fixes.
void fuzz_analyse(const Options *options, Source *source);

#endif

#include "fuzz/fuzz.h"

static Source *source_named(const FuzzInput *input, const char *path)
{
    Text saved = {.arena = input->arena};
    text_append(&saved, input->bytes);
    return source_from_saved(path, saved);
}

static void fuzz_ptx(FuzzInput *input)
{
    fuzz_analyse(&input->options, source_named(input, "input.ptx"));
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"ptx", fuzz_ptx},
    {0},
};

void fuzz_run(const FuzzTarget *target, const Catalog *catalog, Slice bytes)
{
    FuzzInput input = {arena_create(NULL), options_default(catalog), bytes};
    for (RuleId id = 0; id < RULE_COUNT; id++)
        input.options.rules.enabled[id] = true;
    target->run(&input);
    arena_destroy(input.arena);
}

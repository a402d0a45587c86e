#include "binary/binary.h"
#include "fuzz/fuzz.h"

// Taking the choice from the size leaves every input a file that the command can be run on.
static void choose_targets(FuzzInput *input)
{
    static const char *const CHOICES[] = {NULL, NULL, "sm_75,sm_100a", NULL, "dcu-wave64"};
    const char *choice = CHOICES[input->bytes.length % COUNT_OF(CHOICES)];
    if (choice)
        fuzz_require(!options_set(&input->options, input->arena, "target", choice),
                     "the targets exist");
}

static void fuzz_ptx(FuzzInput *input)
{
    choose_targets(input);
    fuzz_analyse(&input->options, fuzz_source(input->arena, "input.ptx", input->bytes));
}

static void fuzz_cuda(FuzzInput *input)
{
    choose_targets(input);
    input->options.is_verbose = true;
    fuzz_analyse(&input->options, fuzz_source(input->arena, "input.cu", input->bytes));
}

static void fuzz_binary(FuzzInput *input)
{
    Binary binary = binary_read(input->arena, "/nonexistent/input.a", input->bytes);
    ModuleSet seen = {input->arena};
    VECTOR_EACH (const Embedded, module, &binary.modules) {
        Text text = {.arena = arena_create_child(input->arena)};
        if (module_set_add(&seen, &module->entry) && !fatbin_unpack(&module->entry, &text))
            fuzz_require(text.length <= module->entry.size, "a module keeps to its size");
        fuzz_require(!module_set_add(&seen, &module->entry), "a module is new only once");
        arena_destroy(text.arena);
    }
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"ptx", fuzz_ptx},
    {"cuda", fuzz_cuda},
    {"commands", fuzz_commands},
    {"configuration", fuzz_configuration},
    {"lsp", fuzz_lsp},
    {"binary", fuzz_binary},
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

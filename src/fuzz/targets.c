#include "binary/binary.h"
#include "driver/analysis.h"
#include "driver/at_source.h"
#include "driver/quotation.h"
#include "fuzz/fuzz.h"
#include "manual/manual.h"
#include "project/invocation.h"
#include "project/words.h"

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

// The source is not on the disk, so the input also stands in for it.
static void fuzz_at_source(FuzzInput *input)
{
    Source *ptx = fuzz_source(input->arena, "/nonexistent/input.ptx", input->bytes);
    Diagnostics found = analysis_run(&input->options, ptx);
    VECTOR_EACH (Diagnostic *const, each, &found.found)
        quotation_find((*each)->location, (*each)->location);
    Diagnostics traced = at_source_split(&found);
    WorkspaceSetup setup = {input->options.catalog, .config = ""};
    AtSource *gathered = at_source_create(input->arena, workspace_create(input->arena, &setup));
    input->options.provenance.path = ptx->path;
    at_source_add(gathered, &traced, &input->options);
    AtSourceOutcome outcome = at_source_conclude(gathered);
    VECTOR_EACH (const Diagnostics, file, &outcome.files)
        VECTOR_EACH (Diagnostic *const, each, &file->found)
            fuzz_require((*each)->location.span.end <= file->source->size,
                         "a finding lies within its source");
}

static void fuzz_wrap(FuzzInput *input)
{
    Strings words = {0};
    if (!words_of_command(input->arena, input->bytes, &words) || !words.count)
        return;
    Invocation invocation = invocation_read(input->arena, input->options.catalog, &words, "", "-g");
    Commands commands = invocation_ptx_commands(&invocation, "k.cu", "/nonexistent");
    fuzz_require(commands.count, "there is a way to the PTX");
}

static void fuzz_host(FuzzInput *input, const char *path)
{
    choose_targets(input);
    input->options.is_verbose = true;
    fuzz_analyse(&input->options, fuzz_source(input->arena, path, input->bytes));
}

#define HOST_TARGET(name, extension)                                                               \
    static void fuzz_##name(FuzzInput *input)                                                      \
    {                                                                                              \
        fuzz_host(input, "input" extension);                                                       \
    }

HOST_TARGET(python, ".py")
HOST_TARGET(rust, ".rs")
HOST_TARGET(llvm, ".ll")
HOST_TARGET(mlir, ".mlir")
HOST_TARGET(julia, ".jl")
HOST_TARGET(mojo, ".mojo")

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

static void fuzz_explain(FuzzInput *input)
{
    Text page = {.arena = input->arena};
    Slice operands = input->bytes, name = slice_split(&operands, ' ');
    manual_write_instruction(&page, input->options.catalog, name);
    manual_write_dotted(&page, name);
    manual_write_float(&page, name);
    manual_write_operands(&page, name, slice_copy(input->arena, operands));
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"ptx", fuzz_ptx},
    {"cuda", fuzz_cuda},
    {"commands", fuzz_commands},
    {"configuration", fuzz_configuration},
    {"lsp", fuzz_lsp},
    {"binary", fuzz_binary},
    {"at-source", fuzz_at_source},
    {"wrap", fuzz_wrap},
    {"python", fuzz_python},
    {"rust", fuzz_rust},
    {"llvm", fuzz_llvm},
    {"mlir", fuzz_mlir},
    {"julia", fuzz_julia},
    {"mojo", fuzz_mojo},
    {"explain", fuzz_explain},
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

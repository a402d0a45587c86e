// The targets for a project's own files. What they yield is then used to check a source.
#include "driver/analysis.h"
#include "driver/triton.h"
#include "fuzz/fuzz.h"
#include "project/config.h"
#include "project/database.h"

#define FOLDER "/nonexistent/project"

static const char SOURCE[] = "__device__ void f(unsigned x) {\n"
                             "    asm(\"shfl.sync.up.b32 %0, %0, 1, 0, -1;\" : \"+r\"(x));\n"
                             "    asm(\"add.u16 %0, %0, %1;\" : \"+r\"(x) : \"n\"(N));\n"
                             "}\n";

static void check_source(Arena *arena, const Options *options)
{
    if (!options_conflict(options, arena))
        analysis_run_verdict(options, fuzz_source(arena, FOLDER "/src/a.cu", slice_of(SOURCE)));
}

void fuzz_commands(FuzzInput *input)
{
    Database database = {input->arena, input->options.catalog, FOLDER "/build/" DATABASE_NAME};
    if (database_read(&database, input->bytes))
        return;
    VECTOR_EACH (DatabaseEntry *const, entry, &database.entries) {
        fuzz_require(database_find(&database, (*entry)->file), "an entry is found by its file");
        const CompileCommand *command = database_command(&database, *entry);
        if (command->has_ptx && !input->options.builds.count)
            VECTOR_PUSH(input->arena, &input->options.builds,
                        options_build(&input->options, input->arena, command));
    }
    if (input->options.builds.count)
        check_source(input->arena, &input->options);
}

static void read_as_config(const FuzzInput *input)
{
    Config config = config_read(input->arena, FOLDER "/" CONFIG_NAME, input->bytes);
    if (config.settings.problem)
        return;
    Options options = input->options;
    config_excludes(&config, FOLDER "/third_party/deep/b.cuh");
    VECTOR_EACH (const ConfigSection, section, &config.sections) {
        config_section_applies(&config, section, FOLDER "/src/a.cu");
        VECTOR_EACH (const Setting, choice, &section->choices)
            options_set(&options, input->arena, choice->key, choice->value);
        VECTOR_EACH (const Setting, part, &section->launch)
            given_launch_add(input->arena, &options.launches, section->kernels, part->key,
                             part->value, CONFIG_NAME);
    }
    given_launch_of(input->arena, options.launches, "_ZN2ns4gemmILi128EEEvPf");
    check_source(input->arena, &options);
}

static void read_as_profiles(const FuzzInput *input)
{
    Options options = input->options;
    if (!profiles_read(options.catalog, input->arena, "mine.ini", input->bytes, &options.targets))
        check_source(input->arena, &options);
}

static void read_as_baseline(const FuzzInput *input)
{
    Baseline baseline = {0};
    Options options = input->options;
    options.baseline = &baseline;
    if (!baseline_read(&baseline, input->arena, FOLDER "/baseline", input->bytes))
        check_source(input->arena, &options);
}

void fuzz_configuration(FuzzInput *input)
{
    read_as_config(input);
    read_as_profiles(input);
    read_as_baseline(input);
    triton_parse(input->arena, "kernel.json", input->bytes);
}

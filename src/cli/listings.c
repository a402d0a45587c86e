// The commands that print what the tool knows: help, version, targets and rules.
#include <stdlib.h>

#include "api/ptxtidy.h"
#include "cli/command.h"

static const char HELP[] =
    "Checks NVIDIA PTX and inline asm in CUDA, says what is wrong and fixes it.\n"
    "\n"
    "  ptx-tidy kernel.ptx kernel.cu lib.so src/  check files, folders or - (stdin)\n"
    "  ptx-tidy -p build                          check by compile_commands.json\n"
    "  ptx-tidy wrap [--fail] nvcc -c kernel.cu   compile, and check what that made\n"
    "  ptx-tidy --asm 'add.u32 %r1, %r2, 1;'      check a snippet\n"
    "  ptx-tidy --fix --target=sm_80,sm_90a src/  apply the safe fixes for these GPUs\n"
    "  ptx-tidy port --target=dcu-wave64 src/     list what stands in a port's way\n"
    "  ptx-tidy requires kernel.ptx               name the targets and CUDA it needs\n"
    "  ptx-tidy explain ld.global                 explain an instruction or a rule\n"
    "  ptx-tidy targets | rules | lsp             list either, or serve an editor\n"
    "\n"
    "  --target=T,...  --cuda=X.Y     judge for these GPUs, as that toolkit does\n"
    "  -I DIR  -D M[=V]  -U M  -c     as for a compiler; -c: it is linked later\n"
    "  --block=X,Y,Z  --shared=BYTES  the launch, for races; also --cluster, --param\n"
    "  --fix  --diff  --unsafe-fixes  fix in place, or as a patch; unsafe fixes too\n"
    "  --enable=R  --disable=R        turn rules or groups on or off\n"
    "  -w  -Werror                    hide warnings, or let them fail the run\n"
    "  --baseline=FILE                hide what --write-baseline=FILE accepted\n"
    "  --format=F                     text, short, json, sarif, github or ptxas\n"
    "  -v  --at-source                say what was skipped; report at the .loc line\n"
    "  -j N  --max-errors=N  --color=WHEN  --config=FILE  --version\n"
    "\n"
    "Exit status: 0 no errors, 1 errors found, 2 the check could not be done.\n";

static ExitStatus print(const char *text)
{
    console_write(stdout, slice_of(text));
    return EXIT_CLEAN;
}

ExitStatus command_help(const Arguments *arguments)
{
    (void)arguments;
    return print(HELP);
}

ExitStatus command_version(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    const Release *newest = catalog_newest_release(request->options.catalog);
    return print(string_format(request->arena, "ptx-tidy %s (PTX %u.%u, CUDA %s)\n",
                               ptxtidy_version(), VERSION_ARGS(newest->highest_version),
                               newest->name));
}

// "8.0 to 12.9", or "12.8 on".
static const char *release_range(Arena *arena, const Catalog *catalog, const Target *target)
{
    const Release *first = NULL;
    const Release *last = NULL;
    VECTOR_EACH (const Release *const, release, &catalog->releases) {
        if (release_generates(*release, target)) {
            first = first ? first : *release;
            last = *release;
        }
    }
    if (!first)
        return "none";
    return target->dropped ? string_format(arena, "%s to %s", first->name, last->name)
                           : string_format(arena, "%s on", first->name);
}

ExitStatus command_targets(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    enum { KIB = 1024 };
    const Options *options = &request->options;
    Text table = {.arena = request->arena};
    text_append_string(&table,
                       "TARGET      GENERATION  .version  CUDA          WARP  STATIC SHARED\n");
    Targets listed = catalog_listed_targets(options->catalog, request->arena);
    VECTOR_EACH (const Target *const, each, &listed) {
        const Target *target = *each;
        if (options->release && !release_generates(options->release, target))
            continue;
        text_format(&table, "%-11s %-11s ", target->name, target->generation);
        if (target->takes_any_architecture)
            text_format(&table, "%-9s %-13s", "any", target->toolchain);
        else
            text_format(&table, "%u.%u       %-13s", VERSION_ARGS(target->first_version),
                        release_range(request->arena, options->catalog, target));
        text_format(&table, " %4u  %9u KiB\n", target->warp_width,
                    target->static_shared_limit / KIB);
    }
    return print(text_string(&table));
}

static int compare_rules(const void *first, const void *second)
{
    const Rule *a = rule_get(*(const RuleId *)first);
    const Rule *b = rule_get(*(const RuleId *)second);
    return a->group != b->group ? (int)a->group - (int)b->group : strcmp(a->name, b->name);
}

ExitStatus command_rules(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    RuleId ids[RULE_COUNT];
    int width = 0;
    for (RuleId id = 0; id < RULE_COUNT; id++) {
        ids[id] = id;
        width = MAX(width, (int)strlen(rule_get(id)->name));
    }
    qsort(ids, RULE_COUNT, sizeof *ids, compare_rules);

    Text table = {.arena = request->arena};
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const Rule *rule = rule_get(ids[i]);
        if (i == 0 || rule->group != rule_get(ids[i - 1])->group)
            text_format(&table, "%s%s\n", i ? "\n" : "", rule_group_name(rule->group));
        text_format(&table, "  %-*s  %-7s  %s\n", width, rule->name,
                    request->options.rules.enabled[ids[i]] ? severity_name(rule->severity) : "off",
                    rule->summary);
    }
    return print(text_string(&table));
}

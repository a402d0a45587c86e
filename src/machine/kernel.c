#include "machine/kernel.h"

#include "machine/infer.h"

// The budget of one kernel for all its runs. A unit is about one step of one warp, or one lane's
// access. What a run allocates counts too, which keeps it under 200 MB or so.
enum { WORK_BUDGET = 6000000 };

// The variables that the kernel and all that it can call name.
static Indices reachable_storage(Arena *arena, const Module *module, const Routine *kernel)
{
    Indices storage = {0}, pending = {0};
    Map routines = {0}, variables = {0};
    VECTOR_PUSH(arena, &pending, kernel->index);
    while (pending.count) {
        const Routine *routine = module->routines.items[pending.items[--pending.count]];
        VECTOR_EACH (const uint32_t, index, &routine->storage)
            if (map_add(arena, &variables, *index))
                VECTOR_PUSH(arena, &storage, *index);
        VECTOR_EACH (const uint32_t, index, &routine->callees) {
            const Routine *callee = module->routines.items[*index];
            if (callee->traits & NAMES_SHARED && !callee->is_kernel &&
                map_add(arena, &routines, *index))
                VECTOR_PUSH(arena, &pending, *index);
        }
    }
    return storage;
}

// A parameter that this kernel lacks may be meant for another.
static void set_parameters(Arena *arena, Subject *subject, Launch *launch)
{
    const Routine *kernel = subject->kernel;
    uint32_t kept = 0;
    VECTOR_UNSHARE(arena, &launch->parameters);
    VECTOR_EACH (GivenParameter, given, &launch->parameters) {
        Slice offset_text = slice_of(given->name);
        Slice name = slice_split(&offset_text, '+');
        uint64_t offset = offset_text.length ? strtoul(offset_text.bytes, NULL, 10) : 0;
        for (uint32_t i = 0; i < kernel->kernel_parameters.count; i++) {
            const KernelParameter *parameter = &kernel->kernel_parameters.items[i];
            if (offset >= parameter->size || (!slice_is(name, parameter->name) &&
                                              !slice_is(name, string_format(arena, "%u", i))))
                continue;
            *MAP_OBTAIN(arena, &subject->parameters, parameter->offset + offset, uint64_t) =
                given->value;
            launch->parameters.items[kept++] = *given;
            break;
        }
    }
    launch->parameters.count = kept;
}

static const char *refusal(Arena *arena, const char *part, Shape given, const char *origin,
                           const char *rule, Shape own)
{
    return string_format(arena, "the %s of %s from %s is not used: this kernel's %s %s", part,
                         shape_text(arena, given), origin, rule, shape_text(arena, own));
}

static bool contradicts(Shape required, Shape given)
{
    return shape_count(required) && memcmp(&required, &given, sizeof given) != 0;
}

// A launch that a kernel's directives forbid cannot be meant for that kernel.
static Launch launch_of(Arena *arena, KernelRun *run)
{
    const Routine *kernel = run->kernel;
    Launch given = run->launch;
    Launch own = {kernel->required_block, kernel->required_cluster};
    uint64_t bound = shape_count(kernel->largest_block);
    if (shape_count(own.block))
        own.block_origin = ".reqntid";
    if (shape_count(own.cluster))
        own.cluster_origin = ".reqnctapercluster";
    bool is_too_large = bound && shape_count(given.block) > bound;
    if (given.block_origin && (is_too_large || contradicts(own.block, given.block))) {
        VECTOR_PUSH(arena, &run->refusals,
                    refusal(arena, "block", given.block, given.block_origin,
                            is_too_large ? ".maxntid allows" : ".reqntid needs",
                            is_too_large ? kernel->largest_block : own.block));
        given.block_origin = NULL;
    }
    if (given.cluster_origin && contradicts(own.cluster, given.cluster)) {
        VECTOR_PUSH(arena, &run->refusals,
                    refusal(arena, "cluster", given.cluster, given.cluster_origin,
                            ".reqnctapercluster needs", own.cluster));
        given.cluster_origin = NULL;
    }
    launch_complete(arena, &given, &own);
    // Blocks that never meet are all alike.
    if (!(kernel->traits & USES_CLUSTER) &&
        !(given.cluster_origin && kernel->traits & USES_MBARRIERS)) {
        given.cluster = (Shape){1, 1, 1};
        given.cluster_origin = "the kernel";
    }
    return given;
}

static const char *why_impossible(const Subject *subject, const Launch *launch)
{
    if (subject->layout.is_too_large || launch->shared > MAX_SHARED_BYTES)
        return "its shared memory is larger than any GPU's";
    if (launch->block_origin && shape_count(launch->block) > MAX_THREADS)
        return "its block has more threads than any GPU allows";
    if (launch->cluster_origin && shape_count(launch->cluster) > MAX_CLUSTER_BLOCKS)
        return "its cluster has more blocks than any GPU allows";
    return NULL;
}

static void keep_result(Arena *arena, const Examination *result, KernelRun *run)
{
    VECTOR_EACH (Finding *const, finding, &result->findings) {
        Finding *copy = finding_copy(arena, *finding);
        VECTOR_PUSH(arena, &run->findings, copy);
    }
    bool has_ended = result->outcome == OUTCOME_FINISHED ||
                     (result->outcome == OUTCOME_FAULTED && run->findings.count);
    if (!has_ended && !run->skip_cause) {
        run->skip_cause = string_copy(arena, result->cause);
        run->skip_span = result->cause_span;
    }
}

void kernel_run(Arena *arena, Workspace *workspace, const RuleSet *rules, KernelRun *run)
{
    Arena *scratch = arena_create_child(arena);
    const Module *module = workspace->called_code.module;
    CodeCache own_code = {scratch, module};
    Launch launch = launch_of(arena, run);
    Indices storage = reachable_storage(scratch, module, run->kernel);
    Subject subject = {module,
                       run->kernel,
                       rules,
                       &own_code,
                       &workspace->called_code,
                       workspace->attempt_arena,
                       workspace->run_arena,
                       layout_create(scratch, module, &storage, &launch),
                       .work_left = WORK_BUDGET};
    set_parameters(scratch, &subject, &launch);
    VECTOR_EACH (const GivenParameter, taken, &launch.parameters)
        VECTOR_PUSH(arena, &run->taken_parameters, taken->name);

    Examination result = {.outcome = OUTCOME_GAVE_UP, .cause = why_impossible(&subject, &launch)};
    if (!result.cause)
        result = launch.block_origin && launch.cluster_origin
                     ? examine(scratch, &subject, &launch, EFFORT_FULL)
                     : infer_and_examine(scratch, &subject, &launch);
    keep_result(arena, &result, run);
    if (rule_set_has_group(rules, GROUP_PERFORMANCE) && result.launch.block_origin) {
        subject.work_left = WORK_BUDGET;
        result = examine_costs(scratch, &subject, &result.launch);
        keep_result(arena, &result, run);
    }
    arena_destroy(scratch);
}

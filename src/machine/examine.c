#include "machine/examine.h"

#include <inttypes.h>

#include "machine/cost.h"
#include "machine/fork.h"
#include "machine/run.h"
#include "machine/shadow.h"

enum {
    MAX_ATTEMPTS = 8,
    // Other sides of branches are tried while the runs so far have taken less work than this. The
    // second holds while a fifth of the sites is unseen.
    SHORT_EXPLORATION = 100000,
    LONG_EXPLORATION = 450000,
    FULL_EXPLORATION = 2000000, // where no work must be kept for trying other launches
    MAX_SHOWN_LOADS = 3,
};

typedef struct {
    Arena *arena; // for the result
    Subject *subject;
    uint64_t work_before;
    Examination result;
    Solver solver;
} Examiner;

bool finding_suggests_misfit(const Finding *finding)
{
    return finding->rule != RULE_DATA_RACE && finding->rule != RULE_MISSING_WAIT &&
           finding->rule != RULE_MISSING_PROXY_FENCE && finding->rule != RULE_MISALIGNED_ACCESS &&
           finding->rule != RULE_WRONG_ADDRESS_SPACE &&
           finding->rule != RULE_MAYBE_MISSING_PROXY_FENCE;
}

static void start_solver(const Examiner *examiner, Solver *solver)
{
    *solver = (Solver){.threads = (uint32_t)shape_count(examiner->result.launch.block)};
    terms_start(&solver->terms, examiner->subject->attempt_arena);
}

// It lasts until the next.
static Run run_once(Examiner *examiner, Solver *solver, Detail detail, Purpose purpose)
{
    arena_reset(examiner->subject->run_arena);
    Run run = {.arena = examiner->subject->run_arena,
               .subject = examiner->subject,
               .launch = &examiner->result.launch,
               .solver = solver,
               .detail = detail,
               .purpose = purpose};
    run_kernel(&run);
    if (run.has_dropped_findings && run.outcome != OUTCOME_GAVE_UP &&
        run.outcome != OUTCOME_MISFIT) {
        run.outcome = OUTCOME_GAVE_UP;
        run.cause = run.speculation
                        ? run.speculation
                        : "threads part at a barrier, but only after a guess about data";
        run.cause_span = run.speculation_span;
    }
    if (run.costs)
        cost_report(&run);
    findings_reduce(&run.findings);
    return run;
}

// Returns how many sites are still to be seen.
static uint32_t note_coverage(Examiner *examiner, const Run *run)
{
    uint32_t unseen = 0;
    for (uint32_t i = 0; i < run->visits.capacity; i++) {
        const Visit *visit = run->visits.slots[i].value;
        for (uint32_t b = 0; visit && visit->code && b < visit->code->graph->blocks.count; b++) {
            uint32_t sites = visit->code->blocks[b].sites;
            uint64_t key = block_key(visit->code, b);
            if (sites && visit->has_entered[b])
                examiner->result.coverage +=
                    map_add(examiner->arena, &examiner->subject->covered, key) * sites;
            else if (sites)
                unseen += map_find(&examiner->subject->covered, key) ? 0 : sites;
        }
    }
    return unseen;
}

static bool has_assumed(const Solver *solver)
{
    VECTOR_EACH (const Input, input, &solver->terms.inputs)
        if (input->is_decisive)
            return true;
    return false;
}

static void note_launch(Finding *finding, const Launch *launch)
{
    Arena *arena = finding->arena;
    Text text = {.arena = arena};
    text_format(&text, "the launch is %s thread%s, from %s", shape_text(arena, launch->block),
                plural(shape_count(launch->block)), launch->block_origin);
    if (shape_count(launch->cluster) > 1)
        text_format(&text, "; a cluster of %s blocks, from %s", shape_text(arena, launch->cluster),
                    launch->cluster_origin);
    if (launch->shared_origin && (launch->shared || finding->rule == RULE_OUT_OF_BOUNDS))
        text_format(&text, "; %u bytes of dynamic shared memory, from %s", launch->shared,
                    launch->shared_origin);
    VECTOR_EACH (const GivenParameter, parameter, &launch->parameters)
        text_format(&text, "; parameter %s = %" PRId64, parameter->name, (int64_t)parameter->value);
    finding_note(finding, (Span){0}, "%s", text_string(&text));
}

static const char *describe_input(Arena *arena, const Input *input)
{
    Text text = {.arena = arena};
    if (input->name)
        text_append_string(&text, input->name);
    else
        text_format(&text, input->offset ? "parameter %u+%u" : "parameter %u", input->parameter,
                    input->offset);
    text_format(&text, " = %" PRIu64, input->value);
    return text_string(&text);
}

// Inputs start at 1, and the block at the grid's origin, so only the others are worth a word each.
static void note_assumptions(Finding *finding, const Solver *solver)
{
    Arena *arena = finding->arena;
    Strings assumed = {0};
    unsigned loads = 0, ones = 0;
    VECTOR_EACH (const Input, input, &solver->terms.inputs) {
        if (!input->is_decisive || (input->kind == INPUT_GRID && !input->value))
            continue;
        if (input->value == 1 && input->kind != INPUT_GRID)
            ones++;
        else if (input->kind != INPUT_MEMORY)
            VECTOR_PUSH(arena, &assumed, describe_input(arena, input));
        else if (loads++ < MAX_SHOWN_LOADS)
            finding_note(finding, input->span, "the run assumes that this gives %" PRIu64,
                         input->value);
    }
    if (loads > MAX_SHOWN_LOADS)
        VECTOR_PUSH(arena, &assumed,
                    string_format(arena, "values for %u more loads", loads - MAX_SHOWN_LOADS));
    if (ones) {
        const char *rest = assumed.count || loads ? "1 for the other inputs" : "1 for each input";
        VECTOR_PUSH(arena, &assumed, rest);
    }
    if (assumed.count)
        finding_note(finding, (Span){0}, "the run assumes %s", string_join(arena, &assumed, "and"));
}

static void keep_outcome(Examiner *examiner, const Run *run)
{
    examiner->result.outcome = run->outcome;
    examiner->result.cause = run->cause ? string_copy(examiner->arena, run->cause) : NULL;
    examiner->result.cause_span = run->cause_span;
}

static bool depends_on_sizes(const Finding *finding)
{
    return finding->depends_on_sizes || finding->rule == RULE_OUT_OF_BOUNDS ||
           finding->rule == RULE_UNINITIALIZED_READ;
}

// An index may leave its array only because an assumed size is more than the kernel was written
// for. Such a finding stands if it also shows with the smallest sizes.
static void check_with_small_sizes(Examiner *examiner, Findings *findings, Detail detail)
{
    bool is_needed = false;
    VECTOR_EACH (Finding *const, finding, findings)
        is_needed |= depends_on_sizes(*finding);
    if (!is_needed || !has_assumed(&examiner->solver) || examiner->result.outcome == OUTCOME_MISFIT)
        return;
    Solver solver;
    start_solver(examiner, &solver);
    Run lean = run_once(examiner, &solver, detail, PURPOSE_SMALL_SIZES);
    VECTOR_EACH (Finding *const, finding, findings)
        (*finding)->is_pending =
            depends_on_sizes(*finding) && !findings_find_like(&lean.findings, *finding);
    findings_reduce(findings);
}

static void keep_findings(Examiner *examiner, const Run *run)
{
    examiner->result.findings.count = 0;
    VECTOR_EACH (Finding *const, found, &run->findings) {
        Finding *finding = finding_copy(examiner->arena, *found);
        note_launch(finding, run->launch);
        if (!run->costs)
            note_assumptions(finding, run->solver);
        VECTOR_PUSH(examiner->arena, &examiner->result.findings, finding);
    }
    check_with_small_sizes(examiner, &examiner->result.findings, run->detail);
}

// Findings that need no data are confirmed far more quickly without it.
static void confirm(Examiner *examiner, bool is_first)
{
    Findings *findings = &examiner->result.findings;
    bool needs_data = true;
    VECTOR_EACH (Finding *const, finding, findings)
        needs_data &= (*finding)->needs_data;
    solver_freeze_decisive(&examiner->solver);
    Run run = run_once(examiner, &examiner->solver, needs_data ? DETAIL_DATA : DETAIL_ORDER,
                       PURPOSE_REPLAY);
    VECTOR_EACH (Finding *const, finding, &run.findings)
        (*finding)->is_pending = (*finding)->needs_data && !needs_data;
    findings_reduce(&run.findings);
    if (!needs_data && !run.findings.count && run.outcome != OUTCOME_GAVE_UP)
        run = run_once(examiner, &examiner->solver, DETAIL_DATA, PURPOSE_REPLAY);
    if (is_first || run.outcome != OUTCOME_MISFIT)
        keep_outcome(examiner, &run);
    keep_findings(examiner, &run);
}

// Returns whether another attempt could see more.
static bool attempt(Examiner *examiner, bool is_first, Effort effort)
{
    Examination *result = &examiner->result;
    arena_reset(examiner->subject->attempt_arena);
    start_solver(examiner, &examiner->solver);
    bool is_trial = is_first && effort == EFFORT_GLANCE;
    Run run = run_once(examiner, &examiner->solver, DETAIL_ORDER,
                       is_trial ? PURPOSE_TRIAL : PURPOSE_SEARCH);
    uint32_t coverage = result->coverage;
    uint32_t unseen = note_coverage(examiner, &run);
    bool wants_data = run.wants_data && run.outcome == OUTCOME_FINISHED && !run.writes_outside;
    result->reads_outside |= run.reads_outside;
    if (is_first) {
        result->footprint = shadow_footprint(&run);
        result->first_coverage = result->coverage;
        keep_outcome(examiner, &run);
    }
    keep_findings(examiner, &run);
    result->is_confirmed = effort == EFFORT_FULL || !result->findings.count;
    if (result->is_confirmed && (result->findings.count || wants_data))
        confirm(examiner, is_first);
    uint64_t allowance = 4 * unseen >= result->coverage ? LONG_EXPLORATION : SHORT_EXPLORATION;
    if (!examiner->subject->infers_block)
        allowance = FULL_EXPLORATION;
    return unseen && result->coverage > coverage && has_assumed(&examiner->solver) &&
           examiner->work_before - examiner->subject->work_left < allowance;
}

static Examiner start_examiner(Arena *arena, Subject *subject, const Launch *launch)
{
    subject->covered = (Map){0};
    return (Examiner){arena, subject, subject->work_left, {*launch}};
}

Examination examine(Arena *arena, Subject *subject, const Launch *launch, Effort effort)
{
    Examiner examiner = start_examiner(arena, subject, launch);
    for (unsigned i = 0; attempt(&examiner, i == 0, effort) && i + 1 < MAX_ATTEMPTS; i++)
        if (examiner.result.outcome != OUTCOME_FINISHED || examiner.result.findings.count)
            break;
    return examiner.result;
}

Examination examine_costs(Arena *arena, Subject *subject, const Launch *launch)
{
    Examiner examiner = start_examiner(arena, subject, launch);
    arena_reset(subject->attempt_arena);
    start_solver(&examiner, &examiner.solver);
    Run run = run_once(&examiner, &examiner.solver, DETAIL_COST, PURPOSE_SEARCH);
    keep_outcome(&examiner, &run);
    keep_findings(&examiner, &run);
    return examiner.result;
}

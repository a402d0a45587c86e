#include "machine/examine.h"

#include <inttypes.h>

#include "machine/fork.h"
#include "machine/run.h"
#include "machine/shadow.h"

enum {
    MAX_ATTEMPTS = 4,
    // Other sides of branches are tried while the runs so far have taken less work than this.
    EXPLORATION_WORK = 150000,
    MAX_SHOWN_INPUTS = 6,
    MAX_SHOWN_LOADS = 2,
};

typedef struct {
    Arena *arena; // for the result
    Arena *attempt, *run;
    Subject *subject;
    Examination result;
    Solver solver;
} Examiner;

bool finding_suggests_misfit(const Finding *finding)
{
    return finding->rule != RULE_DATA_RACE && finding->rule != RULE_MISSING_WAIT &&
           finding->rule != RULE_MISSING_PROXY_FENCE && finding->rule != RULE_MISALIGNED_ACCESS &&
           finding->rule != RULE_WRONG_ADDRESS_SPACE;
}

static void start_solver(const Examiner *examiner, Solver *solver)
{
    *solver = (Solver){.threads = (uint32_t)shape_count(examiner->result.launch.block)};
    terms_start(&solver->terms, examiner->attempt);
}

// It lasts until the next.
static Run run_once(Examiner *examiner, Solver *solver, Detail detail, bool is_lean, bool is_trial)
{
    arena_reset(examiner->run);
    Run run = {.arena = examiner->run,
               .subject = examiner->subject,
               .launch = &examiner->result.launch,
               .solver = solver,
               .detail = detail,
               .is_trial = is_trial,
               .is_lean = is_lean};
    run_kernel(&run);
    if (run.has_dropped_findings && run.outcome != OUTCOME_GAVE_UP &&
        run.outcome != OUTCOME_MISFIT) {
        run.outcome = OUTCOME_GAVE_UP;
        run.cause = run.speculation
                        ? run.speculation
                        : "threads part at a barrier, but only after a guess about data";
        run.cause_span = run.speculation_span;
    }
    findings_reduce(&run.findings);
    return run;
}

// Returns whether some site is still to be seen.
static bool note_coverage(Examiner *examiner, const Run *run)
{
    bool has_gaps = false;
    for (uint32_t i = 0; i < run->visits.capacity; i++) {
        const Visit *visit = run->visits.slots[i].value;
        for (uint32_t b = 0; visit && visit->code && b < visit->code->graph->blocks.count; b++) {
            uint32_t sites = visit->code->blocks[b].sites;
            uint64_t key = block_key(visit->code, b);
            if (sites && visit->has_entered[b])
                examiner->result.coverage +=
                    map_add(examiner->arena, &examiner->subject->covered, key) * sites;
            else if (sites)
                has_gaps |= !map_find(&examiner->subject->covered, key);
        }
    }
    return has_gaps;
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

static void note_assumptions(Finding *finding, const Solver *solver)
{
    Arena *arena = finding->arena;
    Strings assumed = {0};
    unsigned loads = 0, hidden = 0;
    VECTOR_EACH (const Input, input, &solver->terms.inputs) {
        if (!input->is_decisive || (input->kind == INPUT_GRID && !input->value))
            continue;
        if (!input->name && loads++ < MAX_SHOWN_LOADS)
            finding_note(finding, input->span, "the run assumes that this gives %" PRIu64,
                         input->value);
        else if (!input->name || assumed.count == MAX_SHOWN_INPUTS)
            hidden++;
        else
            VECTOR_PUSH(arena, &assumed,
                        input->offset
                            ? string_format(arena, "%s+%u = %" PRIu64, input->name, input->offset,
                                            input->value)
                            : string_format(arena, "%s = %" PRIu64, input->name, input->value));
    }
    if (hidden)
        VECTOR_PUSH(arena, &assumed,
                    string_format(arena, "%u more value%s", hidden, plural(hidden)));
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
    return finding->rule == RULE_OUT_OF_BOUNDS || finding->rule == RULE_UNINITIALIZED_READ;
}

// An index may leave its array only because an assumed size is more than the kernel was written
// for. Such a finding stands if it also shows with the smallest sizes.
static void check_with_small_sizes(Examiner *examiner, Findings *findings, Detail detail)
{
    bool is_needed = false;
    VECTOR_EACH (Finding *const, finding, findings)
        is_needed |= depends_on_sizes(*finding);
    if (!is_needed || !has_assumed(&examiner->solver))
        return;
    Solver solver;
    start_solver(examiner, &solver);
    Run lean = run_once(examiner, &solver, detail, true, false);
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
        note_assumptions(finding, run->solver);
        VECTOR_PUSH(examiner->arena, &examiner->result.findings, finding);
    }
    check_with_small_sizes(examiner, &examiner->result.findings, run->detail);
}

static bool suggests_misfit(const Run *run)
{
    VECTOR_EACH (Finding *const, finding, &run->findings)
        if (finding_suggests_misfit(*finding) && (*finding)->rule != RULE_OUT_OF_BOUNDS)
            return true;
    return run->outcome == OUTCOME_MISFIT;
}

// Returns whether another attempt could see more.
static bool attempt(Examiner *examiner, bool is_first, Effort effort)
{
    Examination *result = &examiner->result;
    arena_reset(examiner->attempt);
    start_solver(examiner, &examiner->solver);
    bool is_trial = is_first && effort != EFFORT_FULL;
    Run run = run_once(examiner, &examiner->solver, DETAIL_ORDER, false, is_trial);
    uint32_t coverage = result->coverage;
    bool has_gaps = note_coverage(examiner, &run);
    if (is_first)
        result->footprint = shadow_footprint(&run);
    result->is_confirmed =
        !(is_trial && suggests_misfit(&run)) && !(effort == EFFORT_GLANCE && run.findings.count);
    result->reads_outside |= run.reads_outside;
    bool wants_data = run.wants_data && run.outcome == OUTCOME_FINISHED && !run.writes_outside;
    if (is_first)
        keep_outcome(examiner, &run);
    keep_findings(examiner, &run);
    if (result->is_confirmed && (result->findings.count || wants_data)) {
        solver_freeze_decisive(&examiner->solver);
        run = run_once(examiner, &examiner->solver, DETAIL_DATA, false, false);
        if (is_first || run.outcome != OUTCOME_MISFIT)
            keep_outcome(examiner, &run);
        keep_findings(examiner, &run);
    }
    return has_gaps && result->coverage > coverage && has_assumed(&examiner->solver);
}

Examination examine(Arena *arena, Subject *subject, const Launch *launch, Effort effort)
{
    Examiner examiner = {
        arena, arena_create_child(arena), arena_create_child(arena), subject, {*launch}};
    uint64_t work_before = subject->work_left;
    subject->covered = (Map){0};
    for (unsigned i = 0; attempt(&examiner, i == 0, effort) && i + 1 < MAX_ATTEMPTS; i++)
        if (examiner.result.outcome != OUTCOME_FINISHED || examiner.result.findings.count ||
            work_before - subject->work_left > EXPLORATION_WORK)
            break;
    arena_destroy(examiner.attempt);
    arena_destroy(examiner.run);
    return examiner.result;
}

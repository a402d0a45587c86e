#include "driver/run.h"

#include "driver/at_source.h"
#include "driver/job.h"
#include "driver/link_pass.h"
#include "driver/prepass.h"
#include "report/display.h"

typedef struct {
    Plan plan;
    Style style;
    bool has_report;
    BaselineUpdate baseline;
    AtSource *at_source;
    Port port;
    Map counted_kernels;
} Session;

static void print_report(Session *session, Slice report)
{
    const Request *request = session->plan.request;
    report = format_admit(request->format, report, &session->plan.summary);
    if (report.length && session->has_report)
        request->output.report(slice_of(request->format->separator));
    request->output.report(report);
    session->has_report |= report.length > 0;
}

static void add_to_baseline(BaselineUpdate *baseline, const Job *job)
{
    Arena *arena = baseline->entries.arena;
    const Options *options = &job->file->options;
    Targets targets = options_all_targets(options, arena);
    RuleSet *rules = ARENA_NEW(arena, RuleSet);
    *rules = options_rules_for(options, job->options.language);
    text_append(&baseline->entries, job->accepted);
    VECTOR_PUSH(arena, &baseline->files,
                (CheckedFile){job->file->path, rules, options->hides_warnings,
                              targets_names(arena, &targets)});
}

static void finish_job(void *task, bool is_done, void *context)
{
    const Job *job = task;
    Session *session = context;
    Plan *plan = &session->plan;
    const char *path = job->file->path;
    if (!is_done) {
        plan_skip(plan, path, ORIGIN_NAMED, "out of memory");
        return;
    }
    if (job->skip_cause)
        plan_skip(plan, path, job->file->origin, job->skip_cause);
    else
        plan_cover(plan, path);
    print_report(session, job->report);
    plan->request->output.product(plan->request->arena, job->product);
    at_source_add(session->at_source, &job->traced, &job->options);
    if (plan->request->new_baseline && !job->skip_cause)
        add_to_baseline(&session->baseline, job);
    port_add(&session->port, &job->port_findings);
    summary_add(&plan->summary, &job->summary);
    plan->summary.baselined += job->counts.baselined;
    plan_count(plan, &job->counts.of_sources);
    module_count_kernels(plan->request->arena, &job->counts.kernels,
                         job->file->binary ? job->file->binary->path : path,
                         &session->counted_kernels, &plan->summary);
    if (job->options.fix_budget && !job->fix_budget)
        plan_note(plan,
                  "%s has too many errors to show fixes for; --diff and --fix still find them",
                  path);
    if (job->protection)
        plan_note(plan, "%s is not fixed, since %s; name it to fix it", path, job->protection);
    if (job->fails)
        plan->status = MAX(plan->status, EXIT_FINDINGS);
    if (job->problem)
        plan_fail(plan, "%s", job->problem);
}

static bool has_modules_of_several_targets(const Plan *plan)
{
    const FatbinEntry *first = NULL;
    VECTOR_EACH (PlannedFile *const, file, &plan->files) {
        const FatbinEntry *module = (*file)->module;
        if (first && module && !string_equals(first->target, module->target))
            return true;
        first = first ? first : module;
    }
    return false;
}

// A new baseline keeps what it says of a source under other rules, which may need its own check.
static void report_at_source(Session *session)
{
    Plan *plan = &session->plan;
    Arena *arena = plan->request->arena;
    AtSourceOutcome outcome = at_source_conclude(session->at_source);
    plan->summary.baselined += outcome.baselined;
    VECTOR_EACH (const Diagnostics, moved, &outcome.files) {
        PlannedFile *file = ARENA_NEW(arena, PlannedFile);
        *file = (PlannedFile){moved->source->path, ORIGIN_INCLUDE};
        Job job = {plan->request, plan, file, session->style, .arena = arena};
        job.options.language = LANGUAGE_PTX; // is what was checked
        job.style.lists_targets |= has_modules_of_several_targets(plan);
        job_render_moved(&job, moved);
        file->options.rules = job.summary.rules;
        finish_job(&job, true, session);
    }
    VECTOR_EACH (const char *const, problem, &outcome.problems)
        plan_fail(plan, "%s", *problem);
}

// A build has many steps, and a closing line for each would bury the findings.
static bool omits_summary(const Request *request)
{
    return request->built && !request->is_verbose && !*request->format->opening;
}

static void write_summary(Text *out, Session *session)
{
    const Request *request = session->plan.request;
    Summary *summary = &session->plan.summary;
    summary->is_incomplete = session->plan.status == EXIT_TROUBLE;
    if (request->port_writer) {
        port_conclude(&session->port, summary);
        request->port_writer(out, &session->port, session->style, request->max_errors);
    } else if (request->fix_mode == FIX_AS_PATCH) {
        text_format(out, "The patch has %zu fix%s, and leaves %zu error%s and %zu warning%s.\n",
                    summary->fixed, summary->fixed == 1 ? "" : "es", summary->errors,
                    plural(summary->errors), summary->warnings, plural(summary->warnings));
        if (summary->unsafe_fixes)
            text_format(out, "%zu more can be fixed with --unsafe-fixes.\n", summary->unsafe_fixes);
    } else if (request->format->write_summary && !omits_summary(request)) {
        request->format->write_summary(out, summary, session->style);
    }
}

static void save_baseline(Text *out, Session *session)
{
    Plan *plan = &session->plan;
    const char *path = plan->request->new_baseline;
    session->baseline.folders = plan->folders;
    const char *cause = plan->status == EXIT_TROUBLE ? "not everything could be checked"
                                                     : baseline_save(path, &session->baseline);
    if (cause) {
        plan_fail(plan, "cannot write %s, which is left as it was: %s", path, cause);
        return;
    }
    const Summary *summary = &plan->summary;
    text_format(out, "Wrote %zu error%s and %zu warning%s to ", summary->errors,
                plural(summary->errors), summary->warnings, plural(summary->warnings));
    display_string(out, path);
    text_append_string(out, ".\n");
    plan->status = EXIT_CLEAN;
}

static bool has_several_targets(const Plan *plan)
{
    Arena *arena = plan->request->arena;
    Strings names = {0};
    VECTOR_EACH (PlannedFile *const, file, &plan->files) {
        Targets targets = options_all_targets(&(*file)->options, arena);
        VECTOR_EACH (const Target *const, target, &targets)
            strings_add_once(arena, &names, (*target)->name);
    }
    return names.count > 1;
}

static void run_jobs(Session *session, Pool *pool)
{
    Plan *plan = &session->plan;
    uint32_t count = plan->files.count;
    Job *jobs = ARENA_NEW_ARRAY(pool->arena, Job, count);
    // With fewer files than threads, the spare ones run kernels.
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = (Job){plan->request, plan, plan->files.items[i], session->style,
                        MAX(pool->size / count, 1)};
    Batch batch = {"Checking files", jobs,     sizeof *jobs, count,
                   job_work,         job_keep, finish_job,   session};
    if (!pool_run(pool, &batch))
        plan_fail(plan, "out of memory");
    report_at_source(session);
    plan_conclude(plan);
    plan->summary.files += plan->summary.modules ? plan->binaries : 0;
    if (!plan->summary.files && !plan->leaves_some_out && !plan->status)
        plan_fail(plan, "none of the files could be checked; -v says why");
}

ExitStatus run_check(const Request *request)
{
    Arena *arena = request->arena;
    Session session = {plan_create(request), .baseline = {{.arena = arena}},
                       .port = {arena, request->options.catalog, request->options.targets}};
    session.at_source = at_source_create(arena, session.plan.workspace);
    session.style = (Style){request->has_colour, has_several_targets(&session.plan)};
    if (request->links && !link_pass_run(&session.plan))
        return EXIT_TROUBLE;
    Pool pool = pool_create(request);
    prepass_run(&session.plan, &pool);
    if (request->fix_mode != FIX_AS_PATCH && !request->new_baseline)
        request->output.report(slice_of(request->format->opening));
    run_jobs(&session, &pool);
    pool_destroy(&pool);

    Text ending = {.arena = arena};
    if (request->new_baseline)
        save_baseline(&ending, &session);
    else
        write_summary(&ending, &session);
    request->output.report(text_slice(&ending));
    return session.plan.status;
}

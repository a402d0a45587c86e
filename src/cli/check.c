// The main command: plans the files, checks them on several threads, and prints their outcomes.
#include <unistd.h>

#include "cli/console.h"
#include "cli/job.h"
#include "cli/survey.h"
#include "driver/at_source.h"
#include "report/display.h"

typedef struct {
    const Request *request;
    Plan *plan;
    FILE *report_stream;
    Style style;
    bool has_report;
    Census census;
    BaselineUpdate baseline;
    AtSource *at_source;
    Port port;
    Summary summary;
    ExitStatus status;
} Session;

// A patch or a fixed text is exact, but a terminal must not obey the control codes in it.
static void print_product(Arena *arena, Slice product)
{
    if (product.length && isatty(STDOUT_FILENO)) {
        Text shown = {.arena = arena};
        display_lines(&shown, product);
        product = text_slice(&shown);
    }
    console_write(stdout, product);
}

static void print_report(Session *session, Slice report)
{
    const Format *format = session->request->format;
    report = format_admit(format, report, &session->summary);
    if (report.length && session->has_report)
        console_write(session->report_stream, slice_of(format->separator));
    console_write(session->report_stream, report);
    session->has_report |= report.length > 0;
}

// A file that the user asked for by name must be checked, or else the run has failed.
static void report_skip(Session *session, const Job *job)
{
    Arena *arena = session->request->arena;
    const char *path = job->file->path;
    if (job->file->origin <= ORIGIN_NAMED)
        session->status = console_complain(
            arena, string_format(arena, "cannot check %s: %s", path, job->skip_cause));
    else if (session->request->is_verbose)
        console_note(arena, "%s is not checked: %s", path, job->skip_cause);
}

static void add_to_baseline(Session *session, const Job *job)
{
    Arena *arena = session->request->arena;
    const Options *options = &job->file->options;
    Targets targets = options_all_targets(options, arena);
    text_append(&session->baseline.entries, job->accepted);
    VECTOR_PUSH(arena, &session->baseline.files,
                (CheckedFile){job->file->path, &options->rules, options->hides_warnings,
                              targets_names(arena, &targets)});
}

static void gather_traced(Session *session, const Job *job)
{
    const Built *built = session->request->built;
    Provenance from = {job->file->binary ? job->file->binary->path : job->file->path, built,
                       built ? built->system_folders : (Strings){0}};
    at_source_add(session->at_source, &job->traced, &from, &job->file->options);
}

static void finish_job(void *task, bool is_done, void *context)
{
    const Job *job = task;
    Session *session = context;
    Arena *arena = session->request->arena;
    if (!is_done) {
        session->status = console_complain(
            arena, string_format(arena, "cannot check %s: out of memory", job->file->path));
        session->summary.files_skipped++;
        return;
    }
    if (job->skip_cause)
        report_skip(session, job);
    else
        plan_cover(session->plan, job->file->path);
    print_report(session, job->report);
    print_product(arena, job->product);
    gather_traced(session, job);
    if (session->request->new_baseline && !job->skip_cause)
        add_to_baseline(session, job);
    port_add(&session->port, &job->port_findings);
    summary_add(&session->summary, &job->summary);
    session->summary.baselined += job->counts.baselined;
    census_add(&session->census, arena, &job->counts.of_sources);
    if (job->protection)
        console_note(arena, "%s is not fixed, since %s; name it to fix it", job->file->path,
                     job->protection);
    if (job->fails)
        session->status = MAX(session->status, EXIT_FINDINGS);
    if (job->problem)
        session->status = console_complain(arena, job->problem);
}

// A new baseline keeps what it says of a source under other rules, which may need its own check.
static void report_at_source(Session *session)
{
    Arena *arena = session->request->arena;
    AtSourceOutcome outcome = at_source_conclude(session->at_source);
    session->summary.baselined += outcome.baselined;
    VECTOR_EACH (const Diagnostics, moved, &outcome.files) {
        PlannedFile *file = ARENA_NEW(arena, PlannedFile);
        *file = (PlannedFile){moved->source->path, ORIGIN_INCLUDE};
        Job job = {session->request, session->plan, file, session->style, arena};
        job.style.lists_targets |= session->summary.modules > 1;
        job_render_moved(&job, moved);
        file->options.rules = job.summary.rules;
        finish_job(&job, true, session);
    }
    VECTOR_EACH (const char *const, problem, &outcome.problems)
        session->status = console_complain(arena, *problem);
}

// A build has many steps, and a closing line for each would bury the findings.
static bool omits_summary(const Request *request)
{
    return request->built && !request->is_verbose && !*request->format->opening;
}

static void print_summary(Session *session)
{
    const Request *request = session->request;
    Summary *summary = &session->summary;
    const size_t *counts = session->census.counts;
    summary->asm_statements = counts[TALLY_CHECKED] + counts[TALLY_SKIPPED];
    summary->asm_skipped = counts[TALLY_SKIPPED];
    summary->missing_includes = counts[TALLY_MISSING_INCLUDE];
    summary->is_incomplete = session->status == EXIT_TROUBLE;
    Text text = {.arena = request->arena};
    if (request->port_writer) {
        port_conclude(&session->port, summary);
        request->port_writer(&text, &session->port, session->style, request->max_errors);
    } else if (request->prints_diff) {
        text_format(&text, "The patch has %zu fix%s, and leaves %zu error%s and %zu warning%s.\n",
                    summary->fixed, summary->fixed == 1 ? "" : "es", summary->errors,
                    plural(summary->errors), summary->warnings, plural(summary->warnings));
    } else if (request->format->write_summary && !omits_summary(request)) {
        request->format->write_summary(&text, summary, session->style);
    }
    if (request->prints_diff && summary->unsafe_fixes)
        text_format(&text, "%zu more can be fixed with --unsafe-fixes.\n", summary->unsafe_fixes);
    console_write(session->report_stream, text_slice(&text));
}

static void write_baseline(Session *session)
{
    const Request *request = session->request;
    Arena *arena = request->arena;
    const char *cause = session->status == EXIT_TROUBLE
                            ? "not everything could be checked"
                            : baseline_save(request->new_baseline, &session->baseline);
    if (cause) {
        session->status = console_complain(
            arena, string_format(arena, "cannot write %s, which is left as it was: %s",
                                 request->new_baseline, cause));
        return;
    }
    const Summary *summary = &session->summary;
    Text line = {.arena = arena};
    text_format(&line, "Wrote %zu error%s and %zu warning%s to ", summary->errors,
                plural(summary->errors), summary->warnings, plural(summary->warnings));
    display_string(&line, request->new_baseline);
    text_append_string(&line, ".\n");
    console_write(session->report_stream, text_slice(&line));
    session->status = EXIT_CLEAN;
}

// The report gives way where standard output carries a patch or a fixed text. In a build it goes
// where the compiler's does, unless it is for a program to read.
static FILE *choose_report_stream(const Plan *plan)
{
    if (plan->request->built && !*plan->request->format->opening)
        return stderr;
    VECTOR_EACH (PlannedFile *const, file, &plan->files)
        if (plan->request->fixes && (*file)->origin <= ORIGIN_STDIN)
            return stderr;
    return plan->request->prints_diff ? stderr : stdout;
}

static bool names_another(const Targets *targets, const char **first)
{
    VECTOR_EACH (const Target *const, target, targets) {
        if (*first && !string_equals(*first, (*target)->name))
            return true;
        *first = (*target)->name;
    }
    return false;
}

static bool has_several_targets(const Plan *plan)
{
    const char *first = NULL;
    VECTOR_EACH (PlannedFile *const, file, &plan->files) {
        if (names_another(&(*file)->options.targets, &first))
            return true;
        VECTOR_EACH (const Build, build, &(*file)->options.builds)
            if (names_another(&build->targets, &first))
                return true;
    }
    return false;
}

static void run_jobs(Session *session, const Plan *plan, Pool *pool)
{
    uint32_t count = plan->files.count;
    Job *jobs = ARENA_NEW_ARRAY(pool->arena, Job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = (Job){session->request, plan, plan->files.items[i], session->style};
    Batch batch = {"Checking files", jobs,     sizeof *jobs, count,
                   job_work,         job_keep, finish_job,   session};
    if (!pool_run(pool, &batch))
        session->status = console_complain(pool->arena, "out of memory");
}

ExitStatus command_check(const Request *request)
{
    Plan plan = plan_create(request);
    Session session = {request, &plan, choose_report_stream(&plan),
                       .baseline = {{.arena = request->arena}, .folders = plan.folders}};
    session.at_source = at_source_create(request->arena, plan.workspace);
    session.port = (Port){request->arena, request->options.catalog, request->options.targets};
    session.style =
        (Style){.has_colour = console_has_colour(session.report_stream, request->colour),
                .lists_targets = has_several_targets(&plan)};
    Pool pool = pool_create(request->arena, request->jobs);
    survey_run(&plan, &pool, &session.census);
    session.status = plan.status;
    if (!request->prints_diff && !request->new_baseline)
        console_write(session.report_stream, slice_of(request->format->opening));
    run_jobs(&session, &plan, &pool);
    pool_destroy(&pool);
    report_at_source(&session);
    plan_conclude(&plan);
    session.summary.files += session.summary.modules ? plan.binaries : 0;
    if (!session.summary.files && !plan.leaves_some_out && !plan.status && !session.status)
        plan.status =
            console_complain(request->arena, "none of the files could be checked; -v says why");
    session.status = MAX(session.status, plan.status);
    session.summary.files_skipped += plan.files_skipped;
    if (request->new_baseline)
        write_baseline(&session);
    else
        print_summary(&session);
    return session.status;
}

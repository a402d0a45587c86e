#include "cli/job.h"

#include <unistd.h>

#include "api/analysis.h"
#include "api/repair.h"
#include "project/files.h"
#include "report/diff.h"

static bool reads_stdin(const Job *job)
{
    return string_equals(job->path, "-");
}

static Source *read_source(Job *job)
{
    Text saved = {.arena = job->arena};
    const char *name = reads_stdin(job) ? job->request->stdin_name : job->path;
    const char *cause =
        reads_stdin(job) ? file_read_descriptor(STDIN_FILENO, &saved) : file_read(name, &saved);
    if (!cause)
        return source_from_saved(name, saved);
    job->problem = string_format(job->arena, "cannot read %s: %s", name, cause);
    return NULL;
}

static Report make_report(Job *job, const Diagnostics *diagnostics)
{
    Report report = report_create(diagnostics, job->request->max_errors);
    job->summary = report.summary;
    job->fails |= report.summary.errors || (job->request->warnings_fail && report.summary.warnings);
    return report;
}

static void render(Job *job, const Diagnostics *diagnostics)
{
    Report report = make_report(job, diagnostics);
    Text text = {.arena = job->arena};
    job->request->format->write_report(&text, &report, job->style);
    job->report = text_slice(&text);
}

static Repair repair(const Job *job, const Diagnostics *found)
{
    const Request *request = job->request;
    return repair_source(&request->options, found,
                         request->allows_unsafe_fixes ? FIX_UNSAFE : FIX_SAFE);
}

static void make_patch(Job *job, const Diagnostics *found)
{
    // The file stays as it is, so its own findings decide the exit status.
    make_report(job, found);
    Repair repaired = repair(job, found);
    make_report(job, &repaired.remaining);
    job->summary.fixed = repaired.applied;
    if (!repaired.applied)
        return;

    // `git apply` refuses to patch through a link.
    const char *path = file_real_path(job->arena, found->source->path);
    Runs none = {0};
    Text patch = {.arena = job->arena};
    diff_write(&patch, path + strspn(path, "/"), found->source->saved,
               source_encode(repaired.remaining.source),
               found->source->encoding == ENCODING_BYTES ? &repaired.kept : &none);
    job->product = text_slice(&patch);
}

static void fix(Job *job, const Diagnostics *found)
{
    Repair repaired = repair(job, found);
    Slice before = found->source->saved;
    Slice after = repaired.applied ? source_encode(repaired.remaining.source) : before;
    const char *cause = NULL;
    if (reads_stdin(job))
        job->product = after;
    else if (repaired.applied)
        cause = file_replace(job->arena, job->path, before, after);

    render(job, cause ? found : &repaired.remaining);
    if (cause)
        job->problem = string_format(job->arena, "cannot fix %s, which is left as it was: %s",
                                     job->path, cause);
    else
        job->summary.fixed = repaired.applied;
}

static void work(Arena *arena, void *context)
{
    Job *job = context;
    job->arena = arena;
    Source *source = read_source(job);
    if (!source)
        return;
    Diagnostics found = analysis_run(&job->request->options, source);
    if (job->request->prints_diff)
        make_patch(job, &found);
    else if (job->request->fixes)
        fix(job, &found);
    else
        render(job, &found);
}

// Frees all but the outcome, which may have to wait for a slower file's.
static void keep_outcome(Arena *arena, void *context)
{
    Job *job = context;
    job->report.bytes = slice_copy(arena, job->report);
    job->product.bytes = slice_copy(arena, job->product);
    if (job->problem)
        job->problem = slice_copy(arena, slice_of(job->problem));
    job->arena = arena;
}

void job_run(Job *job)
{
    Arena *working = arena_create(NULL);
    Arena *outcome = arena_create(NULL);
    if (!arena_try(working, work, job) || !arena_try(outcome, keep_outcome, job)) {
        arena_destroy(outcome);
        *job = (Job){.request = job->request, .path = job->path};
    }
    arena_destroy(working);
}

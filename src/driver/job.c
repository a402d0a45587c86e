#include "driver/job.h"

#include "base/path.h"
#include "driver/at_source.h"
#include "driver/prepass.h"
#include "driver/repair.h"
#include "project/save.h"
#include "report/diff.h"

enum { MOST_FIX_SEARCHES = 3000 };

static Report make_report(Job *job, const Diagnostics *diagnostics)
{
    Report report = report_create(diagnostics, job->request->max_errors);
    job->summary = report.summary;
    if (job->file->module)
        summary_count_as_module(&job->summary);
    job->fails |= report.summary.errors || (job->request->warnings_fail && report.summary.warnings);
    return report;
}

static void render(Job *job, const Diagnostics *diagnostics)
{
    Report report = make_report(job, diagnostics);
    Text text = {.arena = job->arena};
    if (job->request->new_baseline) {
        baseline_write_entries(&text, job->request->new_baseline, diagnostics);
        job->accepted = text_slice(&text);
    } else if (job->request->port_writer) {
        job->port_findings = port_findings_list(diagnostics);
    } else {
        job->request->format->write_report(&text, &report, job->style);
        job->report = text_slice(&text);
    }
}

static RepairOutcome repair(Job *job, const Diagnostics *found)
{
    RepairOutcome repaired = repair_source(
        &job->options, found, job->request->allows_unsafe_fixes ? FIX_UNSAFE : FIX_SAFE);
    job->protection = repaired.applied ? plan_protection(job->plan, job->file, job->arena) : NULL;
    if (job->protection)
        return (RepairOutcome){.remaining = *found};
    // Only the last text's kernels are run. A fix may have made one fit for that.
    bool may_have_kernels =
        job->options.language == LANGUAGE_PTX || language_is_host(job->options.language);
    if (repaired.applied && may_have_kernels && module_runs_kernels(&job->options)) {
        AnalysisCounts counts = {0};
        repaired.remaining =
            analysis_run_counting(&job->options, repaired.remaining.source, &counts);
        job->counts.kernels = counts.kernels;
    }
    return repaired;
}

static void make_patch(Job *job, const Diagnostics *found)
{
    // The file stays as it is, so its own findings decide the exit status.
    make_report(job, found);
    RepairOutcome repaired = repair(job, found);
    make_report(job, &repaired.remaining);
    job->summary.fixed = repaired.applied;
    if (!repaired.applied)
        return;

    // `git apply` refuses to patch through a symbolic link.
    Strings paths = {0};
    VECTOR_PUSH(job->arena, &paths, path_real_shown(job->arena, found->source->path));
    VECTOR_EACH (const char *const, link, &job->file->hard_links)
        VECTOR_PUSH(job->arena, &paths, path_shown(job->arena, *link));
    Runs none = {0};
    Text patch = {.arena = job->arena};
    VECTOR_EACH (const char *const, path, &paths)
        diff_write(&patch, *path + strspn(*path, "/"), found->source->saved,
                   source_encode(repaired.remaining.source),
                   found->source->encoding == ENCODING_BYTES ? &repaired.kept : &none);
    job->product = text_slice(&patch);
}

// Returns whether it succeeded.
static bool check_saved(Job *job, const char *path, const char *cause)
{
    if (cause)
        job->problem =
            string_format(job->arena, "cannot fix %s, which is left as it was: %s", path, cause);
    return !cause;
}

// Returns whether the file itself was replaced.
static bool save(Job *job, Slice before, Slice after)
{
    Arena *arena = job->arena;
    const char *path = job->file->path;
    if (!check_saved(job, path, file_replace(arena, path, before, after)))
        return false;
    VECTOR_EACH (const char *const, link, &job->file->hard_links)
        check_saved(job, path_shown(arena, *link), file_relink(arena, path, *link, before));
    return true;
}

static void fix(Job *job, const Diagnostics *found)
{
    RepairOutcome repaired = repair(job, found);
    Slice before = found->source->saved;
    Slice after = repaired.applied ? source_encode(repaired.remaining.source) : before;
    if (job->file->origin < ORIGIN_NAMED)
        job->product = after;
    else if (repaired.applied && !save(job, before, after))
        repaired = (RepairOutcome){.remaining = *found};
    render(job, &repaired.remaining);
    job->summary.fixed = repaired.applied;
}

void job_render_moved(Job *job, const Diagnostics *moved)
{
    render(job, moved);
    // The file was not checked itself, and --fix may not find these.
    job->summary.files = job->summary.safe_fixes = job->summary.unsafe_fixes = 0;
}

static bool reports_at_source(const Job *job)
{
    AtSourceChoice choice = job->request->at_source;
    return job->options.language == LANGUAGE_PTX && !job->request->port_writer &&
           (choice == AT_SOURCE_ALWAYS || (choice == AT_SOURCE_IN_BINARIES && job->file->module));
}

void job_work(void *task, Arena *arena, HeaderCache *cache)
{
    Job *job = task;
    job->fix_budget = MOST_FIX_SEARCHES;
    job->arena = arena = arena_create_child(arena); // so that job_keep() can keep it whole
    Source *source = plan_read(job->plan, job->file, arena, &job->problem);
    job->summary.files_skipped = !source;
    if (!source)
        return;
    Options *options = &job->options;
    *options = job->file->options;
    options->cache = cache;
    options->threads = job->threads;
    options->is_file = job->file->origin >= ORIGIN_STDIN && !job->file->module;
    options->is_known_clean = job->file->is_clean;
    options->language = plan_language(job->file, source);
    const Built *built = job->request->built;
    bool is_fresh = built || job->file->origin == ORIGIN_STDIN;
    if (reports_at_source(job))
        options->provenance =
            (Provenance){job->file->binary ? job->file->binary->path : job->file->path, is_fresh,
                         built ? built->toolchain : NULL};

    // A fix may uncover a fault that only an includer shows.
    FixMode mode = job->request->fix_mode;
    if (mode == FIX_NOTHING)
        prepass_drop_includers(job->file, source, options);

    // Where few findings are shown, a flood of them is not worth a fix each.
    if (mode == FIX_NOTHING && job->request->max_errors && !job->request->port_writer)
        options->fix_budget = &job->fix_budget;
    Diagnostics found = analysis_run_counting(options, source, &job->counts);
    if (job->file->digest)
        job->counts.of_sources = (AsmOutcome){0}; // the prepass has counted them
    if (options->provenance.path)
        job->traced = at_source_split(&found);
    job->skip_cause = found.skip_cause;
    // Whoever pipes a text through --fix gets it back, even if it could not be checked.
    if (mode == FIX_IN_PLACE && job->file->origin < ORIGIN_NAMED)
        job->product = source->saved;
    if (job->skip_cause)
        return;
    if (mode == FIX_AS_PATCH)
        make_patch(job, &found);
    else if (mode == FIX_IN_PLACE)
        fix(job, &found);
    else
        render(job, &found);
}

void job_keep(void *task, Arena *arena)
{
    Job *job = task;
    if (job->traced.found.count)
        arena_move(job->arena, arena);
    job->report.bytes = slice_copy(arena, job->report);
    job->product.bytes = slice_copy(arena, job->product);
    job->accepted.bytes = slice_copy(arena, job->accepted);
    job->port_findings = port_findings_copy(arena, &job->port_findings);
    if (job->problem)
        job->problem = string_copy(arena, job->problem);
    if (job->skip_cause)
        job->skip_cause = string_copy(arena, job->skip_cause);
    asm_outcome_move(&job->counts.of_sources, arena);
    VECTOR_UNSHARE(arena, &job->counts.kernels);
}

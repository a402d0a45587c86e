// Checks files on several threads, and prints their outcomes in the order of the files.
#include <pthread.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/job.h"
#include "project/inputs.h"
#include "report/display.h"

// Some C libraries give a thread far less than a process.
enum { STACK_SIZE = 8 * 1024 * 1024 };

typedef struct {
    const Request *request;
    FILE *report_stream;
    Job *jobs;
    uint32_t count;

    pthread_mutex_t lock; // guards the rest, and the console
    bool *is_done;
    uint32_t started, printed;
    bool has_report;
    Summary summary;
    ExitStatus status;
} Batch;

// A patch or a fixed text is exact, but a terminal must not obey the control codes in it.
static void print_product(Arena *arena, void *context)
{
    Slice product = ((const Job *)context)->product;
    if (product.length && isatty(STDOUT_FILENO)) {
        Text shown = {.arena = arena};
        display_lines(&shown, product);
        product = text_slice(&shown);
    }
    console_write(stdout, product);
}

static void print_problem(Arena *arena, void *context)
{
    const Job *job = context;
    console_complain(
        arena, job->problem ? job->problem
                            : string_format(arena, "cannot check %s: out of memory", job->path));
}

static void print_outcome(Batch *batch, Job *job)
{
    job->report = format_admit(batch->request->format, job->report, &batch->summary);
    if (job->report.length && batch->has_report)
        console_write(batch->report_stream, slice_of(batch->request->format->separator));
    console_write(batch->report_stream, job->report);
    batch->has_report |= job->report.length > 0;
    summary_add(&batch->summary, &job->summary);
    if (job->fails)
        batch->status = MAX(batch->status, EXIT_FINDINGS);
    if (!arena_try(job->arena, print_product, job) || job->problem) {
        Arena *arena = arena_create(NULL);
        arena_try(arena, print_problem, job);
        arena_destroy(arena);
        batch->status = EXIT_TROUBLE;
    }
    arena_destroy(job->arena);
}

static void *work_through(void *context)
{
    Batch *batch = context;
    pthread_mutex_lock(&batch->lock);
    while (batch->started < batch->count) {
        uint32_t index = batch->started++;
        pthread_mutex_unlock(&batch->lock);
        job_run(&batch->jobs[index]);
        pthread_mutex_lock(&batch->lock);
        batch->is_done[index] = true;
        while (batch->printed < batch->count && batch->is_done[batch->printed])
            print_outcome(batch, &batch->jobs[batch->printed++]);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

static uint32_t thread_count(const Batch *batch)
{
    if (batch->count <= 1)
        return 1;
    long wanted = batch->request->jobs ? batch->request->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MIN(MAX(wanted, 1), batch->count);
}

// This thread works too, so the batch is done even if no other can be started.
static void run_batch(Batch *batch)
{
    uint32_t wanted = thread_count(batch) - 1;
    pthread_t *threads = ARENA_NEW_ARRAY(batch->request->arena, pthread_t, wanted);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    uint32_t count = 0;
    while (count < wanted && pthread_create(&threads[count], &attributes, work_through, batch) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    work_through(batch);
    while (count)
        pthread_join(threads[--count], NULL);
}

static void print_summary(const Batch *batch, Style style)
{
    const Request *request = batch->request;
    const Summary *summary = &batch->summary;
    Text text = {.arena = request->arena};
    if (request->prints_diff)
        text_format(&text, "The patch has %zu fix%s, and leaves %zu error%s and %zu warning%s.\n",
                    summary->fixed, summary->fixed == 1 ? "" : "es", summary->errors,
                    plural(summary->errors), summary->warnings, plural(summary->warnings));
    else if (request->format->write_summary)
        request->format->write_summary(&text, summary, style);
    if (request->prints_diff && summary->unsafe_fixes)
        text_format(&text, "%zu more can be fixed with --unsafe-fixes.\n", summary->unsafe_fixes);
    console_write(batch->report_stream, text_slice(&text));
}

// The report gives way where standard output carries a patch or a fixed text.
static FILE *choose_report_stream(const Request *request)
{
    VECTOR_EACH (const char *const, operand, &request->operands)
        if (request->fixes && string_equals(*operand, "-"))
            return stderr;
    return request->prints_diff ? stderr : stdout;
}

ExitStatus command_check(const Request *request)
{
    Arena *arena = request->arena;
    if (!request->operands.count)
        return console_complain(arena, "name a file, a folder or - for standard input; "
                                       "`ptx-tidy --help` shows how");
    Inputs inputs = {.arena = arena};
    VECTOR_EACH (const char *const, operand, &request->operands)
        inputs_add(&inputs, *operand);
    if (!inputs.paths.count && !inputs.problems.count)
        VECTOR_PUSH(arena, &inputs.problems, "found no .ptx file to check");

    Batch batch = {
        .request = request,
        .report_stream = choose_report_stream(request),
        .jobs = ARENA_NEW_ARRAY(arena, Job, inputs.paths.count),
        .count = inputs.paths.count,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .is_done = ARENA_NEW_ARRAY(arena, bool, inputs.paths.count),
    };
    VECTOR_EACH (const char *const, problem, &inputs.problems)
        batch.status = console_complain(arena, *problem);
    Style style = {.has_colour = console_has_colour(batch.report_stream, request->colour),
                   .lists_targets = request->options.targets.count > 1};
    for (uint32_t i = 0; i < batch.count; i++)
        batch.jobs[i] = (Job){.request = request, .style = style, .path = inputs.paths.items[i]};

    if (!request->prints_diff)
        console_write(batch.report_stream, slice_of(request->format->opening));
    run_batch(&batch);
    batch.summary.is_incomplete = batch.status == EXIT_TROUBLE;
    print_summary(&batch, style);
    return batch.status;
}

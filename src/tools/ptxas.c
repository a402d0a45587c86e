// Gets a verdict on each statement of a batch from as few runs of ptxas as will do. Starting it
// costs as much as reading several hundred statements.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/generate.h"
#include "tools/verdict.h"

typedef VECTOR(uint32_t) Indices;

static void fail(const char *what)
{
    perror(what);
    exit(EXIT_TROUBLE);
}

// Returns the wait status, and what the program printed in `output`.
static int run(const char *const arguments[], Text *output)
{
    enum { NOT_FOUND = 127, CPU_SECONDS = 20 };
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail("fork");
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
        execvp(arguments[0], (char *const *)arguments);
        _exit(NOT_FOUND);
    }
    close(ends[1]);
    char buffer[BUFSIZ];
    for (ssize_t length; (length = read(ends[0], buffer, sizeof buffer)) > 0;)
        text_append(output, (Slice){buffer, (size_t)length});
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

const Release *ptxas_release(Arena *arena, const Catalog *catalog, const char *ptxas)
{
    Text output = {.arena = arena};
    run((const char *[]){ptxas, "--version", NULL}, &output);
    const char *found = strstr(text_string(&output), "release ");
    if (!found)
        return NULL;
    Slice rest = slice_of(found + strlen("release "));
    return catalog_find_release(catalog, slice_split(&rest, ','));
}

typedef struct {
    const Batch *batch;
    const char *ptxas, *path;
    const Verdict *expected;
    Verdict *verdicts;
    bool generates_code;
} PtxasRun;

typedef struct {
    int status;
    Slice printed;
    unsigned first_line;
} Outcome;

static Indices indices_between(Indices all, uint32_t first, uint32_t end)
{
    return (Indices){all.items + first, end - first, end - first};
}

static Outcome assemble(const PtxasRun *job, Indices open)
{
    const Batch *batch = job->batch;
    Strings statements = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        VECTOR_PUSH(batch->arena, &statements, batch->statements.items[*index]);
    Outcome outcome = {0};
    FILE *file = fopen(job->path, "w");
    if (!file)
        fail(job->path);
    fputs(generate_module(batch->arena, batch->version, batch->target, &statements,
                          &outcome.first_line),
          file);
    if (fclose(file) != 0)
        fail(job->path);
    const char *architecture =
        string_format(batch->arena, "-arch=%s%s", job->generates_code ? "sm" : "compute",
                      strchr(batch_gpu(batch)->name, '_'));
    Text output = {.arena = batch->arena};
    outcome.status = run(
        (const char *[]){job->ptxas, "-O0", "-w", architecture, "-o", "/dev/null", job->path, NULL},
        &output);
    outcome.printed = slice_of(text_string(&output));
    return outcome;
}

// Records the errors that name a statement. Returns how many statements ptxas read: all of them,
// unless a fatal error stopped it.
static uint32_t read_errors(const PtxasRun *job, Indices open, const Outcome *outcome)
{
    Arena *arena = job->batch->arena;
    const char *prefix = string_format(arena, "ptxas %s, line ", job->path);
    for (Slice output = outcome->printed; output.length;) {
        Slice line = slice_split(&output, '\n');
        if (!slice_starts_with(line, prefix))
            continue;
        char *rest = NULL;
        unsigned long index =
            strtoul(slice_copy(arena, line) + strlen(prefix), &rest, 10) - outcome->first_line;
        bool is_fatal = string_starts_with(rest, "; fatal");
        if (index >= open.count || !(is_fatal || string_starts_with(rest, "; error")))
            continue;
        Verdict *verdict = &job->verdicts[open.items[index]];
        if (!verdict->message)
            *verdict = (Verdict){VERDICT_REFUSED, rest + strlen("; ")};
        if (is_fatal)
            return (uint32_t)index + 1;
    }
    return open.count;
}

static Indices undecided(const PtxasRun *job, Indices open)
{
    Indices left = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        if (!job->verdicts[*index].message)
            VECTOR_PUSH(job->batch->arena, &left, *index);
    return left;
}

static bool has_crashed(const Outcome *outcome)
{
    return WIFSIGNALED(outcome->status) || strstr(outcome->printed.bytes, "nternal");
}

static Verdict verdict_on_one(Arena *arena, Outcome outcome)
{
    return (Verdict){has_crashed(&outcome) ? VERDICT_NONE : VERDICT_REFUSED,
                     slice_copy(arena, slice_split(&outcome.printed, '\n'))};
}

// Ends when each statement is refused or was part of a module that assembled. Late errors have no
// line, so their statements are found by halving.
static void bisect(const PtxasRun *job, Indices open)
{
    while (open.count) {
        Outcome outcome = assemble(job, open);
        if (outcome.status == 0)
            return;
        read_errors(job, open, &outcome);
        Indices left = undecided(job, open);
        if (left.count < open.count) {
            open = left;
        } else if (open.count == 1) {
            job->verdicts[open.items[0]] = verdict_on_one(job->batch->arena, outcome);
            return;
        } else {
            bisect(job, indices_between(open, 0, open.count / 2));
            open = indices_between(open, open.count / 2, open.count);
        }
    }
}

// Takes out what the front end refuses, going on behind each syntax error or crash.
static void run_front_end(const PtxasRun *job, Indices open)
{
    enum { SYNTAX_ERRORS_APART = 1000 };
    for (uint32_t done = 0; done < open.count;) {
        Indices part = indices_between(open, done, MIN(open.count, done + SYNTAX_ERRORS_APART));
        Outcome outcome = assemble(job, part);
        uint32_t read = read_errors(job, part, &outcome);
        if (has_crashed(&outcome) || (outcome.status && undecided(job, part).count == part.count)) {
            // The cause is at or behind the last error, and no further than the next was due.
            uint32_t first = read;
            while (first && !job->verdicts[part.items[first - 1]].message)
                first--;
            read = MIN(first + 1, part.count);
            while (read < part.count && !job->expected[part.items[read - 1]].message)
                read++;
            bisect(job, indices_between(part, first, read));
        }
        done += read;
    }
}

typedef enum { KERNEL_ANY, KERNEL_APART, KERNEL_ENDINGS, KERNEL_COUNT } KernelGroup;

// A kernel cannot mix the two CTA groups or any register counts, and what follows an ending would
// be dead code.
static KernelGroup group_of(const char *statement)
{
    static const char *const ENDINGS[] = {"ret", "exit", "trap", "bra", "brx"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (string_starts_with(statement, ENDINGS[i]))
            return KERNEL_ENDINGS;
    return strstr(statement, "cta_group::2") || strstr(statement, "setmaxnreg.dec") ? KERNEL_APART
                                                                                    : KERNEL_ANY;
}

static void generate_code(PtxasRun *job, Indices open, bool is_late)
{
    const Batch *batch = job->batch;
    job->generates_code = true;
    Indices companies[KERNEL_COUNT] = {0};
    VECTOR_EACH (uint32_t, index, &open) {
        Indices *group = &companies[group_of(batch->statements.items[*index])];
        if (job->expected[*index].kind == VERDICT_REFUSED)
            bisect(job, (Indices){index, 1, 1});
        else if (is_late)
            VECTOR_PUSH(batch->arena, group, *index);
    }
    for (KernelGroup group = 0; group < KERNEL_COUNT; group++)
        bisect(job, companies[group]);
}

Verdict *ask_ptxas(const Batch *batch, const char *ptxas, const Verdict *expected, bool is_late)
{
    const char *folder = getenv("TMPDIR");
    char *path = string_format(batch->arena, "%s/differential-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        fail(path);
    close(descriptor);
    PtxasRun job = {batch, ptxas, path, expected,
                    ARENA_NEW_ARRAY(batch->arena, Verdict, batch->statements.count)};
    Indices all = {0};
    for (uint32_t i = 0; i < batch->statements.count; i++)
        VECTOR_PUSH(batch->arena, &all, i);
    if (all.count > 1)
        run_front_end(&job, all);
    generate_code(&job, undecided(&job, all), is_late);
    unlink(path);
    return job.verdicts;
}

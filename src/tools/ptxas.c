// Gets a verdict on each statement of a batch from as few runs of ptxas as will do. Starting it
// costs as much as reading several hundred statements.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/draw.h"
#include "tools/verdict.h"

typedef VECTOR(uint32_t) Indices;

static void give_up(const char *what)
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
        give_up("fork");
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
} Hearing;

typedef struct {
    int status;
    Slice printed;
    unsigned first_line;
} Outcome;

static Indices indices_between(Indices all, uint32_t first, uint32_t end)
{
    return (Indices){all.items + first, end - first, end - first};
}

static Outcome assemble(const Hearing *hearing, Indices open)
{
    const Batch *batch = hearing->batch;
    Strings statements = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        VECTOR_PUSH(batch->arena, &statements, batch->statements.items[*index]);
    Outcome outcome = {0};
    FILE *file = fopen(hearing->path, "w");
    if (!file)
        give_up(hearing->path);
    fputs(
        draw_module(batch->arena, batch->version, batch->target, &statements, &outcome.first_line),
        file);
    if (fclose(file) != 0)
        give_up(hearing->path);
    const char *architecture =
        string_format(batch->arena, "-arch=%s%s", hearing->generates_code ? "sm" : "compute",
                      strchr(batch_gpu(batch)->name, '_'));
    Text output = {.arena = batch->arena};
    outcome.status = run((const char *[]){hearing->ptxas, "-O0", "-w", architecture, "-o",
                                          "/dev/null", hearing->path, NULL},
                         &output);
    outcome.printed = slice_of(text_string(&output));
    return outcome;
}

// Records the errors that name a statement. Returns how many statements ptxas read: all of them,
// unless a fatal error stopped it.
static uint32_t read_errors(const Hearing *hearing, Indices open, const Outcome *outcome)
{
    Arena *arena = hearing->batch->arena;
    const char *prefix = string_format(arena, "ptxas %s, line ", hearing->path);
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
        Verdict *verdict = &hearing->verdicts[open.items[index]];
        if (!verdict->message)
            *verdict = (Verdict){VERDICT_REFUSED, rest + strlen("; ")};
        if (is_fatal)
            return (uint32_t)index + 1;
    }
    return open.count;
}

static Indices undecided(const Hearing *hearing, Indices open)
{
    Indices left = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        if (!hearing->verdicts[*index].message)
            VECTOR_PUSH(hearing->batch->arena, &left, *index);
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
static void settle(const Hearing *hearing, Indices open)
{
    while (open.count) {
        Outcome outcome = assemble(hearing, open);
        if (outcome.status == 0)
            return;
        read_errors(hearing, open, &outcome);
        Indices left = undecided(hearing, open);
        if (left.count < open.count) {
            open = left;
        } else if (open.count == 1) {
            hearing->verdicts[open.items[0]] = verdict_on_one(hearing->batch->arena, outcome);
            return;
        } else {
            settle(hearing, indices_between(open, 0, open.count / 2));
            open = indices_between(open, open.count / 2, open.count);
        }
    }
}

// Takes out what the front end refuses, going on behind each syntax error or crash.
static void sift(const Hearing *hearing, Indices open)
{
    enum { SYNTAX_ERRORS_APART = 1000 };
    for (uint32_t done = 0; done < open.count;) {
        Indices part = indices_between(open, done, MIN(open.count, done + SYNTAX_ERRORS_APART));
        Outcome outcome = assemble(hearing, part);
        uint32_t read = read_errors(hearing, part, &outcome);
        if (has_crashed(&outcome) ||
            (outcome.status && undecided(hearing, part).count == part.count)) {
            // The cause is at or behind the last error, and no further than the next was due.
            uint32_t first = read;
            while (first && !hearing->verdicts[part.items[first - 1]].message)
                first--;
            read = MIN(first + 1, part.count);
            while (read < part.count && !hearing->expected[part.items[read - 1]].message)
                read++;
            settle(hearing, indices_between(part, first, read));
        }
        done += read;
    }
}

typedef enum { COMPANY_ANY, COMPANY_APART, COMPANY_ENDINGS, COMPANY_COUNT } Company;

// A kernel cannot mix the two CTA groups or any register counts, and what follows an ending would
// be dead code.
static Company company_of(const char *statement)
{
    static const char *const ENDINGS[] = {"ret", "exit", "trap", "bra", "brx"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (string_starts_with(statement, ENDINGS[i]))
            return COMPANY_ENDINGS;
    return strstr(statement, "cta_group::2") || strstr(statement, "setmaxnreg.dec") ? COMPANY_APART
                                                                                    : COMPANY_ANY;
}

static void generate_code(Hearing *hearing, Indices open, bool is_late)
{
    const Batch *batch = hearing->batch;
    hearing->generates_code = true;
    Indices companies[COMPANY_COUNT] = {0};
    VECTOR_EACH (uint32_t, index, &open) {
        Indices *company = &companies[company_of(batch->statements.items[*index])];
        if (hearing->expected[*index].kind == VERDICT_REFUSED)
            settle(hearing, (Indices){index, 1, 1});
        else if (is_late)
            VECTOR_PUSH(batch->arena, company, *index);
    }
    for (Company company = 0; company < COMPANY_COUNT; company++)
        settle(hearing, companies[company]);
}

Verdict *ask_ptxas(const Batch *batch, const char *ptxas, const Verdict *expected, bool is_late)
{
    const char *folder = getenv("TMPDIR");
    char *path = string_format(batch->arena, "%s/differential-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        give_up(path);
    close(descriptor);
    Hearing hearing = {batch, ptxas, path, expected,
                       ARENA_NEW_ARRAY(batch->arena, Verdict, batch->statements.count)};
    Indices all = {0};
    for (uint32_t i = 0; i < batch->statements.count; i++)
        VECTOR_PUSH(batch->arena, &all, i);
    if (all.count > 1)
        sift(&hearing, all);
    generate_code(&hearing, undecided(&hearing, all), is_late);
    unlink(path);
    return hearing.verdicts;
}

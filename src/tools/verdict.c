#include "tools/verdict.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/draw.h"

typedef VECTOR(uint32_t) Indices;

const Target *batch_gpu(const Batch *batch)
{
    if (release_generates(batch->release, batch->target))
        return batch->target;
    VECTOR_EACH (const Target *, gpu, &batch->catalog->targets)
        if (release_generates(batch->release, *gpu) && target_runs_on(batch->target, *gpu))
            return *gpu;
    return NULL;
}

Batch batch_single(const Batch *batch, uint32_t index)
{
    Batch single = *batch;
    single.statements = (Strings){&batch->statements.items[index], 1, 1};
    return single;
}

Verdict *ask_checker(const Batch *batch)
{
    unsigned first_line = 0;
    const char *text =
        draw_module(batch->arena, batch->version, batch->target, &batch->statements, &first_line);
    Source *source = source_from_text(batch->arena, "drawn.ptx", slice_of(text));
    Diagnostics diagnostics = {.arena = batch->arena, .source = source};
    CheckOptions options = {
        .catalog = batch->catalog, .release = batch->release, .gpu = batch_gpu(batch)};
    check_module(&options, (Span){0, source->size}, &diagnostics);

    uint32_t count = batch->statements.count;
    Verdict *verdicts = ARENA_NEW_ARRAY(batch->arena, Verdict, count);
    VECTOR_EACH (Diagnostic *, found, &diagnostics.found) {
        uint32_t index =
            count == 1 ? 0 : source_line(source, (*found)->location.span.start) - first_line;
        if ((*found)->severity == SEVERITY_ERROR && index < count && !verdicts[index].message)
            verdicts[index] = (Verdict){VERDICT_REFUSED, (*found)->message};
    }
    return verdicts;
}

// Returns the wait status, and what the program printed in `output`.
static int run(const char *const arguments[], Text *output)
{
    enum { NOT_FOUND = 127, TIMEOUT_SECONDS = 20 };
    int ends[2];
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        perror("fork");
        exit(2);
    }
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        alarm(TIMEOUT_SECONDS);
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
    const char *ptxas, *path, *architecture;
    Verdict *verdicts;
} Hearing;

static int assemble(const Hearing *hearing, Indices open, Text *output, unsigned *first_line)
{
    const Batch *batch = hearing->batch;
    Strings statements = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        VECTOR_PUSH(batch->arena, &statements, batch->statements.items[*index]);
    FILE *file = fopen(hearing->path, "w");
    if (!file) {
        perror(hearing->path);
        exit(2);
    }
    fputs(draw_module(batch->arena, batch->version, batch->target, &statements, first_line), file);
    fclose(file);
    return run((const char *[]){hearing->ptxas, "-O0", hearing->architecture, "-o", "/dev/null",
                                hearing->path, NULL},
               output);
}

// Returns the statements that no error names.
static Indices read_errors(const Hearing *hearing, Indices open, Slice output, unsigned first_line)
{
    Arena *arena = hearing->batch->arena;
    const char *prefix = string_format(arena, "ptxas %s, line ", hearing->path);
    while (output.length) {
        Slice line = slice_split(&output, '\n');
        if (!slice_starts_with(line, prefix))
            continue;
        char *rest = NULL;
        unsigned long index =
            strtoul(slice_copy(arena, line) + strlen(prefix), &rest, 10) - first_line;
        if (index < open.count && !strstr(rest, "; warning") &&
            !hearing->verdicts[open.items[index]].message)
            hearing->verdicts[open.items[index]] = (Verdict){VERDICT_REFUSED, rest + 2};
    }
    Indices left = {0};
    VECTOR_EACH (const uint32_t, index, &open)
        if (!hearing->verdicts[*index].message)
            VECTOR_PUSH(arena, &left, *index);
    return left;
}

// ptxas stops at a syntax error and gives late errors no line, so it is asked again and again.
static void settle(const Hearing *hearing, Indices open)
{
    while (open.count) {
        Text output = {.arena = hearing->batch->arena};
        unsigned first_line = 0;
        int status = assemble(hearing, open, &output, &first_line);
        if (status == 0)
            return;
        Slice printed = text_slice(&output);
        Indices left = read_errors(hearing, open, printed, first_line);
        if (left.count < open.count) {
            open = left;
        } else if (open.count == 1) {
            bool crashed = WIFSIGNALED(status) || strstr(printed.bytes, "nternal");
            hearing->verdicts[open.items[0]] =
                (Verdict){crashed ? VERDICT_NONE : VERDICT_REFUSED,
                          slice_copy(output.arena, slice_split(&printed, '\n'))};
            return;
        } else {
            uint32_t half = open.count / 2;
            settle(hearing, (Indices){open.items, half, half});
            open = (Indices){open.items + half, open.count - half, open.count - half};
        }
    }
}

Verdict *ask_ptxas(const Batch *batch, const char *ptxas, bool generates_code)
{
    const char *folder = getenv("TMPDIR");
    char *path = string_format(batch->arena, "%s/differential-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    if (descriptor < 0) {
        perror(path);
        exit(2);
    }
    close(descriptor);
    Hearing hearing = {batch, ptxas, path,
                       string_format(batch->arena, "-arch=%s%s", generates_code ? "sm" : "compute",
                                     strchr(batch_gpu(batch)->name, '_')),
                       ARENA_NEW_ARRAY(batch->arena, Verdict, batch->statements.count)};
    Indices open = {0};
    for (uint32_t i = 0; i < batch->statements.count; i++)
        VECTOR_PUSH(batch->arena, &open, i);
    settle(&hearing, open);
    unlink(path);
    return hearing.verdicts;
}

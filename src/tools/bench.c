// Measures ptx-tidy beside ptxas, and on two cores: bench PTX-TIDY PTXAS COPIES FILE...
// It prints Markdown tables.
// For wait4(). The glibc that conda builds with is older than _DEFAULT_SOURCE.
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "tools/measure.h"

enum {
    SMALL_FILE = 64 * 1024, // in bytes; a run on one is so short that it takes many
    SMALL_FILE_TURNS = 101,
    LARGE_FILE_TURNS = 9,
    // A shared machine changes speed within a run of ptxas. So many of ours see as much of that.
    OWN_RUNS_IN_A_TURN = 10,
    CORE_TURNS = 41,
    OLDEST_GPU = 75, // that a current ptxas generates code for
};

static const double MEGABYTE = 1e6;

typedef struct {
    const char *const *arguments;
    double milliseconds; // of CPU time, user and system, in all runs
    unsigned runs;
    double peak_bytes;
    int status; // of the last run; -1 after a signal
} Program;

static double milliseconds_of(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static void start(const Program *program)
{
    if (fork() != 0)
        return;
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execvp(program->arguments[0], (char *const *)program->arguments);
    _exit(NOT_STARTED);
}

static void await(Program *program)
{
    int status;
    struct rusage usage;
    if (wait4(-1, &status, 0, &usage) < 0) {
        perror("bench");
        exit(EXIT_FAILURE);
    }
    program->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    program->runs++;
    program->milliseconds += milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime);
    program->peak_bytes = MAX(program->peak_bytes, (double)usage.ru_maxrss * 1024);
}

// Returns the elapsed milliseconds.
static double run_at_once(Program *program, unsigned processes)
{
    double began = milliseconds_on(CLOCK_MONOTONIC);
    for (unsigned i = 0; i < processes; i++)
        start(program);
    for (unsigned i = 0; i < processes; i++)
        await(program);
    return milliseconds_on(CLOCK_MONOTONIC) - began;
}

static double run_once(Program *program)
{
    return run_at_once(program, 1);
}

static double mean(const Program *program)
{
    return program->milliseconds / program->runs;
}

// The "90a" of the file's .target line. Reads little, since a child starts with our peak memory.
static const char *architecture_of(Arena *arena, const char *path)
{
    char line[256];
    char name[16] = "";
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, " .target sm_%15[0-9af]", name) == 1)
            break;
    if (file)
        fclose(file);
    return strtol(name, NULL, 10) < OLDEST_GPU ? string_format(arena, "%d", OLDEST_GPU)
                                               : string_copy(arena, name);
}

// A time means nothing unless the program accepted the file. Returns false if either refused.
static bool print_comparison(const Program *tidy, const Program *ptxas)
{
    printf(" %.1f | %.2f%s |", tidy->peak_bytes / MEGABYTE, mean(tidy),
           tidy->status ? " (refused)" : "");
    if (ptxas->status == 0)
        printf(" %.1f | %.1f |", mean(ptxas), mean(ptxas) / mean(tidy));
    else
        printf(" %s | |", ptxas->status == NOT_STARTED ? "not installed" : "refused");
    return tidy->status == 0 && (ptxas->status == 0 || ptxas->status == NOT_STARTED);
}

static bool is_small(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_size <= SMALL_FILE;
}

static bool measure(Arena *arena, const char *tidy_path, const char *ptxas, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        perror(path);
        return false;
    }
    const char *architecture = architecture_of(arena, path);
    const char *virtual_gpu = string_format(arena, "-arch=compute_%s", architecture);
    const char *real_gpu = string_format(arena, "-arch=sm_%s", architecture);
    Program tidy = {.arguments = (const char *[]){tidy_path, "-j1", "-c", path, NULL}};
    Program no_machine = {
        .arguments = (const char *[]){tidy_path, "-j1", "-c", "--disable=concurrency", path, NULL}};
    Program front_end = {
        .arguments = (const char *[]){ptxas, "-c", virtual_gpu, "-o", "/dev/null", path, NULL}};
    Program full = {.arguments =
                        (const char *[]){ptxas, "-c", real_gpu, "-o", "/dev/null", path, NULL}};

    // Taking turns spreads a busy machine's noise over them all.
    bool is_quick = is_small(path);
    for (int turn = 0; turn < (is_quick ? SMALL_FILE_TURNS : LARGE_FILE_TURNS); turn++) {
        for (int run = 0; run < (is_quick ? 1 : OWN_RUNS_IN_A_TURN); run++)
            run_once(&no_machine);
        run_once(&tidy);
        run_once(&front_end);
        if (is_quick || turn == 0)
            run_once(&full);
    }

    printf("| %s | %.2f |", path_name(path), (double)file.st_size / MEGABYTE);
    bool full_agrees = print_comparison(&tidy, &full);
    bool front_end_agrees = print_comparison(&no_machine, &front_end);
    putchar('\n');
    fflush(stdout);
    return front_end_agrees && full_agrees;
}

static bool compare_cores(const char *tidy_path, const char *title, const char *path)
{
    Program one = {.arguments = (const char *[]){tidy_path, "-j1", "-c", path, NULL}};
    Program two = {.arguments = (const char *[]){tidy_path, "-j2", "-c", path, NULL}};
    double alone[CORE_TURNS], paired[CORE_TURNS], speed_ups[CORE_TURNS], ceilings[CORE_TURNS];
    for (int turn = 0; turn < CORE_TURNS; turn++) {
        alone[turn] = run_once(&one);
        paired[turn] = run_once(&two);
        speed_ups[turn] = alone[turn] / paired[turn];
        // Two processes share nothing, so they show what the machine's second core is worth.
        ceilings[turn] = 2 * alone[turn] / run_at_once(&one, 2);
    }
    bool is_accepted = !one.status && !two.status;
    printf("| %s%s | %.1f | %.1f | %.2f | %.2f | %.1f |\n", title, is_accepted ? "" : " (refused)",
           percentile(alone, CORE_TURNS, 50), percentile(paired, CORE_TURNS, 50),
           percentile(speed_ups, CORE_TURNS, 50), percentile(ceilings, CORE_TURNS, 50),
           two.peak_bytes / MEGABYTE);
    fflush(stdout);
    return is_accepted;
}

static bool write_file(const char *path, Slice contents)
{
    FILE *file = fopen(path, "w");
    bool is_written = file && fwrite(contents.bytes, 1, contents.length, file) == contents.length;
    return file && fclose(file) == 0 && is_written;
}

static bool compare_cores_on_copies(Arena *arena, const char *tidy_path, const char *path,
                                    unsigned long count)
{
    Text contents = {.arena = arena};
    char folder[] = "bench-XXXXXX";
    bool is_ready = !file_read(path, &contents) && mkdtemp(folder);
    Strings copies = {0};
    while (is_ready && copies.count < count) {
        VECTOR_PUSH(arena, &copies, string_format(arena, "%s/%u.ptx", folder, copies.count));
        is_ready = write_file(*VECTOR_LAST(&copies), text_slice(&contents));
    }
    if (!is_ready)
        perror("bench");
    bool is_accepted =
        is_ready &&
        compare_cores(tidy_path, string_format(arena, "%lu copies of %s", count, path_name(path)),
                      folder);
    VECTOR_EACH (const char *, copy, &copies)
        unlink(*copy);
    rmdir(folder);
    return is_accepted;
}

int main(int argc, char **argv)
{
    enum { FIRST_FILE = 4 };
    Arena *arena = arena_create(NULL);
    if (argc <= FIRST_FILE || !arena) {
        fputs("usage: bench PTX-TIDY PTXAS COPIES FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    puts("| File | Size, MB | Peak memory, MB | Default, ms | Full ptxas, ms | Ratio "
         "| Peak memory, MB | No machine, ms | ptxas front end, ms | Ratio |\n"
         "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    bool all_accepted = true;
    for (int i = FIRST_FILE; i < argc; i++)
        all_accepted &= measure(arena, argv[1], argv[2], argv[i]);
    puts("\n| Input | One core, ms | Two cores, ms | Speed-up | That of two processes "
         "| Peak memory on two, MB |\n|---|--:|--:|--:|--:|--:|");
    for (int i = FIRST_FILE; i < argc; i++)
        if (is_small(argv[i]))
            all_accepted &=
                compare_cores_on_copies(arena, argv[1], argv[i], strtoul(argv[3], NULL, 10));
    arena_destroy(arena);
    return all_accepted ? EXIT_SUCCESS : EXIT_FAILURE;
}

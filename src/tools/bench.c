// Measures ptx-tidy beside ptxas: bench PTX-TIDY PTXAS FILE... It prints a Markdown table.
#define _DEFAULT_SOURCE // for wait4()

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "tools/percentile.h"

enum {
    SMALL_FILE = 64 * 1024, // in bytes; a run on one is so short that it takes many
    SMALL_FILE_RUNS = 101,
    LARGE_FILE_RUNS = 7,
    OLDEST_GPU = 75,  // that a current ptxas generates code for
    NOT_STARTED = 127 // the exit status of a command that does not exist
};

static const double MEGABYTE = 1e6;

typedef struct {
    const char *const *arguments;
    double milliseconds[SMALL_FILE_RUNS]; // of CPU time, user and system
    unsigned runs;
    double peak_bytes;
    int status; // of the last run; -1 after a signal
} Contender;

static double milliseconds_of(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static void run_once(Contender *contender)
{
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execvp(contender->arguments[0], (char *const *)contender->arguments);
        _exit(NOT_STARTED);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("bench");
        exit(EXIT_FAILURE);
    }
    contender->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    contender->milliseconds[contender->runs++] =
        milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime);
    contender->peak_bytes = MAX(contender->peak_bytes, (double)usage.ru_maxrss * 1024);
}

static double median(Contender *contender)
{
    return percentile(contender->milliseconds, contender->runs, 50);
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
                                               : slice_copy(arena, slice_of(name));
}

// A time means nothing unless the program accepted the file. Returns false if it refused.
static bool print_rival(Contender *rival, double own_time)
{
    if (rival->status == 0)
        printf(" %.1f | %.1f |", median(rival), median(rival) / own_time);
    else
        printf(" %s | |", rival->status == NOT_STARTED ? "not installed" : "refused");
    return rival->status == 0 || rival->status == NOT_STARTED;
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
    Contender tidy = {.arguments = (const char *[]){tidy_path, "-j1", "-c", path, NULL}};
    Contender front_end = {
        .arguments = (const char *[]){ptxas, "-c", virtual_gpu, "-o", "/dev/null", path, NULL}};
    Contender full = {.arguments =
                          (const char *[]){ptxas, "-c", real_gpu, "-o", "/dev/null", path, NULL}};

    // Taking turns spreads a busy machine's noise over all three.
    bool is_small = file.st_size <= SMALL_FILE;
    for (int run = 0; run < (is_small ? SMALL_FILE_RUNS : LARGE_FILE_RUNS); run++) {
        run_once(&tidy);
        run_once(&front_end);
        if (is_small || run == 0)
            run_once(&full);
    }

    const char *slash = strrchr(path, '/');
    printf("| %s | %.2f | %.1f | %.2f%s |", slash ? slash + 1 : path,
           (double)file.st_size / MEGABYTE, tidy.peak_bytes / MEGABYTE, median(&tidy),
           tidy.status ? " (refused)" : "");
    bool front_end_agrees = print_rival(&front_end, median(&tidy));
    bool full_agrees = print_rival(&full, median(&tidy));
    putchar('\n');
    fflush(stdout);
    return tidy.status == 0 && front_end_agrees && full_agrees;
}

int main(int argc, char **argv)
{
    enum { FIRST_FILE = 3 };
    Arena *arena = arena_create(NULL);
    if (argc <= FIRST_FILE || !arena) {
        fputs("usage: bench PTX-TIDY PTXAS FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    puts("| File | Size, MB | Peak memory, MB | ptx-tidy, ms | ptxas front end, ms | Ratio "
         "| Full ptxas, ms | Ratio |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    bool all_accepted = true;
    for (int i = FIRST_FILE; i < argc; i++)
        all_accepted &= measure(arena, argv[1], argv[2], argv[i]);
    arena_destroy(arena);
    return all_accepted ? EXIT_SUCCESS : EXIT_FAILURE;
}

// The ptx-tidy command.
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/command.h"

typedef struct {
    int argc;
    char **argv;
    ExitStatus status;
} Invocation;

static void run(Arena *arena, void *context)
{
    Invocation *invocation = context;
    Arguments arguments = {{.arena = arena}};
    const char *problem = arguments_parse(&arguments, invocation->argc, invocation->argv);
    invocation->status =
        problem ? console_fail(arena, "%s", problem) : arguments.command(&arguments);
}

// glibc would hand memory back after each small file and fault it in again for the next, which
// also interrupts the other threads. Only blocks of huge pages are worth returning at once.
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 16 * HUGE_PAGE_SIZE);
#endif
}

int main(int argc, char **argv)
{
    keep_freed_memory();
    console_open();
    Invocation invocation = {argc, argv, EXIT_TROUBLE};
    Arena *arena = arena_create(NULL);
    if (!arena_try(arena, run, &invocation))
        console_write(stderr, slice_of("ptx-tidy: out of memory\n"));
    arena_destroy(arena);
    return (int)console_close(invocation.status);
}

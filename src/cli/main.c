// The ptx-tidy command.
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

int main(int argc, char **argv)
{
    console_open();
    Invocation invocation = {argc, argv, EXIT_TROUBLE};
    Arena *arena = arena_create(NULL);
    if (!arena_try(arena, run, &invocation))
        console_write(stderr, slice_of("ptx-tidy: out of memory\n"));
    arena_destroy(arena);
    return (int)console_close(invocation.status);
}

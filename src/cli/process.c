#include "cli/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/console.h"

enum { STATUS_NOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_OF_SIGNALS = 128 };

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static volatile sig_atomic_t child, caught;

void process_become(Arena *arena, const Strings *words)
{
    Strings arguments = *words;
    VECTOR_UNSHARE(arena, &arguments);
    VECTOR_PUSH(arena, &arguments, NULL);
    // The console ignores these, and a program would inherit that.
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments.items[0], (char *const *)arguments.items);
    int error = errno;
    console_fail(arena, "cannot run %s: %s", words->items[0], strerror(error));
    _exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUN);
}

static void pass_on(int number)
{
    int error = errno;
    caught = number;
    if (child)
        kill(child, number);
    errno = error;
}

// A signal that is ignored, as under nohup, stays so.
static void handle_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        struct sigaction action;
        sigaction(ENDING_SIGNALS[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void process_catch_signals(void)
{
    signal(SIGCHLD, SIG_DFL); // if it is ignored, no status can be waited for
    handle_signals(pass_on);
}

Ending process_fork(int (*work)(void *context), void *context)
{
    // No signal may come between the fork and the noting of the child.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t pid = caught ? -1 : fork();
    int error = errno;
    child = MAX(pid, 0);
    if (!pid)
        handle_signals(SIG_DFL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (!pid)
        _exit(work(context));

    int status = 0;
    bool has_run = pid > 0 && waitpid(pid, &status, 0) == pid;
    child = 0;
    if (!has_run && !caught)
        fprintf(stderr, "ptx-tidy: cannot start a process: %s\n", strerror(error));
    if (!has_run)
        return (Ending){STATUS_NOT_RUN, caught};
    return WIFSIGNALED(status) ? (Ending){STATUS_OF_SIGNALS + WTERMSIG(status), WTERMSIG(status)}
                               : (Ending){WEXITSTATUS(status)};
}

void process_end(Ending ending)
{
    int number = caught ? caught : ending.signal;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
    exit(ending.status);
}

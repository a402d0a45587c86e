// base/process.h with fork() and signals.
#define _DARWIN_C_SOURCE // for mkdtemp()

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"

enum { STATUS_OF_SIGNALS = 128 };

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static volatile sig_atomic_t child, caught;

void process_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

const char *process_make_temporary_folder(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    parent = path_absolute(arena, parent && *parent ? parent : "/tmp");
    return mkdtemp(string_format(arena, "%s/ptx-tidy-XXXXXX", parent));
}

void process_make_folder(const char *path)
{
    mkdir(path, S_IRWXU);
}

static Ending not_started(int error)
{
    return (Ending){error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUN, .error = error};
}

Ending process_become(Arena *arena, const Strings *words)
{
    Strings arguments = *words;
    VECTOR_UNSHARE(arena, &arguments);
    VECTOR_PUSH(arena, &arguments, NULL);
    // os_start_program() ignores these, and the command would inherit that.
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments.items[0], (char *const *)arguments.items);
    return not_started(errno);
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

Ending process_isolate(int (*work)(void *context), void *context)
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
    if (!has_run)
        return (Ending){STATUS_NOT_RUN, caught, caught ? 0 : error};
    return WIFSIGNALED(status) ? (Ending){STATUS_OF_SIGNALS + WTERMSIG(status), WTERMSIG(status)}
                               : (Ending){WEXITSTATUS(status)};
}

typedef struct {
    Arena *arena;
    const Strings *words;
    const char *log;
    int error_pipe[2]; // closes when the command starts, or else gets the error
} Child;

static int become_command(void *context)
{
    const Child *self = context;
    if (self->log) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(open(self->log, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR), STDERR_FILENO);
    }
    Ending ending = process_become(self->arena, self->words);
    return write(self->error_pipe[1], &ending.error, sizeof ending.error) > 0 ? ending.status
                                                                              : STATUS_NOT_RUN;
}

Ending process_run(Arena *arena, const Strings *words, const char *log)
{
    Child command = {arena, words, log};
    if (pipe(command.error_pipe) != 0)
        return not_started(errno);
    for (size_t i = 0; i < COUNT_OF(command.error_pipe); i++)
        fcntl(command.error_pipe[i], F_SETFD, FD_CLOEXEC);
    Ending ending = process_isolate(become_command, &command);
    close(command.error_pipe[1]);
    int error;
    if (read(command.error_pipe[0], &error, sizeof error) == sizeof error)
        ending.error = error;
    close(command.error_pipe[0]);
    return ending;
}

const char *process_signal_text(int signal)
{
    return strsignal(signal);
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

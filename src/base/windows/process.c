// base/process.h for Windows, which has neither fork() nor exec().
#include "base/process.h"

#include <signal.h>

#include "base/path.h"
#include "base/threads.h"
#include "base/windows/system.h"

static volatile bool is_interrupted;

void process_set_variable(const char *name, const char *value)
{
    SetEnvironmentVariableA(name, value);
}

// The parent is the user's own, and a folder inherits its access list.
const char *process_make_temporary_folder(Arena *arena)
{
    char parent[LONGEST_PATH] = "";
    GetTempPathA(sizeof parent, parent);
    for (DWORD number = GetCurrentProcessId();; number++) {
        const char *path =
            path_absolute(arena, string_format(arena, "%sptx-tidy-%lu", parent, number));
        if (CreateDirectoryA(path, NULL))
            return path;
        if (GetLastError() != ERROR_ALREADY_EXISTS) {
            errno = last_error();
            return NULL;
        }
    }
}

void process_make_folder(const char *path)
{
    CreateDirectoryA(path, NULL);
}

// Backslashes are plain unless a quotation mark follows them.
static void append_quoted(Text *line, const char *word)
{
    if (*word && !word[strcspn(word, " \t\n\"")]) {
        text_append_string(line, word);
        return;
    }
    text_append_char(line, '"');
    for (const char *at = word; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            text_append_char(line, '\\');
        text_append_char(line, *at);
    }
    text_append_char(line, '"');
}

static char *command_line(Arena *arena, const Strings *words)
{
    Text line = {.arena = arena};
    VECTOR_EACH (const char *const, word, words) {
        text_append_string(&line, line.length ? " " : "");
        append_quoted(&line, *word);
    }
    return string_copy(arena, text_string(&line));
}

static HANDLE open_for_child(const char *path)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileA(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       CREATE_ALWAYS, 0, NULL);
}

Ending process_run(Arena *arena, const Strings *words, const char *log)
{
    if (is_interrupted)
        return (Ending){STATUS_NOT_RUN, SIGINT};
    STARTUPINFOA streams = {
        .cb = sizeof streams,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = log ? open_for_child("NUL") : GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = log ? open_for_child(log) : GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    bool has_started = CreateProcessA(NULL, command_line(arena, words), NULL, NULL, TRUE, 0, NULL,
                                      NULL, &streams, &child);
    int error = last_error();
    if (log) {
        CloseHandle(streams.hStdOutput);
        CloseHandle(streams.hStdError);
    }
    if (!has_started)
        return (Ending){error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUN, .error = error};

    DWORD status = STATUS_NOT_RUN;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    return (Ending){(int)status, is_interrupted ? SIGINT : 0};
}

Ending process_become(Arena *arena, const Strings *words)
{
    process_catch_signals();
    Ending ending = process_run(arena, words, NULL);
    if (!ending.error)
        process_end(ending);
    return ending;
}

// The work of process_isolate(), which is a thread here.
static struct {
    int (*work)(void *context);
    void *context;
    Ending ending;
    HANDLE has_ended;
} isolated;

// The console tells the child by itself.
static BOOL WINAPI note_interrupt(DWORD event)
{
    is_interrupted = true;
    if (isolated.has_ended)
        SetEvent(isolated.has_ended);
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

void process_catch_signals(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

// The thread stays as it is until the process ends.
static void stop_thread(int number)
{
    isolated.ending = (Ending){STATUS_NOT_RUN, number};
    SetEvent(isolated.has_ended);
    Sleep(INFINITE);
}

static LONG WINAPI stop_at_exception(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    stop_thread(SIGSEGV);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void *do_work(void *unused)
{
    isolated.ending = (Ending){isolated.work(isolated.context)};
    SetEvent(isolated.has_ended);
    return unused;
}

Ending process_isolate(int (*work)(void *context), void *context)
{
    isolated.work = work;
    isolated.context = context;
    isolated.has_ended = CreateEventA(NULL, TRUE, FALSE, NULL);
    SetUnhandledExceptionFilter(stop_at_exception);
    signal(SIGABRT, stop_thread);
    pthread_t thread;
    if (!is_interrupted && !threads_start(&thread, do_work, NULL))
        return (Ending){STATUS_NOT_RUN, .error = EAGAIN};
    if (!is_interrupted)
        WaitForSingleObject(isolated.has_ended, INFINITE);
    return is_interrupted ? (Ending){STATUS_NOT_RUN, SIGINT} : isolated.ending;
}

const char *process_signal_text(int signal)
{
    return signal == SIGINT ? "Interrupt" : signal == SIGABRT ? "Aborted" : "Crashed";
}

void process_end(Ending ending)
{
    exit(is_interrupted ? (int)STATUS_CONTROL_C_EXIT : ending.status);
}

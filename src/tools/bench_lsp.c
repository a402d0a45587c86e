// Types into a file through the language server, and times each keystroke until its diagnostics
// are back: bench_lsp PTX-TIDY COMPILER EDITS FILE [FLAG]... It prints a Markdown table.
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "lsp/rpc.h"
#include "tools/measure.h"

enum { READ_SIZE = 64 * 1024 };

typedef struct {
    Arena *arena, *scratch;
    pid_t process;
    clockid_t clock; // of its CPU time
    FILE *input;
    int output;
    Framer framer;
    const char *uri;
    int version;
    bool is_ptx;
    int line; // where it types, at the start
} Session;

static _Noreturn void fail(const char *subject, const char *cause)
{
    fprintf(stderr, "bench_lsp: %s: %s\n", subject, cause);
    exit(EXIT_FAILURE);
}

static double resident_megabytes(const Session *session)
{
    Text pages = {.arena = session->scratch};
    if (file_read(string_format(session->scratch, "/proc/%d/statm", (int)session->process), &pages))
        fail("/proc", "cannot read the server's memory use");
    return strtod(strchr(text_string(&pages), ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

// Runs `words` and then `flags`. A descriptor of -1 is left as it is.
static pid_t spawn(Arena *arena, const char *const *words, char **flags, int input, int output)
{
    Strings arguments = {0};
    while (*words)
        VECTOR_PUSH(arena, &arguments, *words++);
    while (*flags)
        VECTOR_PUSH(arena, &arguments, *flags++);
    VECTOR_PUSH(arena, &arguments, NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        execvp(arguments.items[0], (char *const *)arguments.items);
        _exit(NOT_STARTED);
    }
    return child;
}

static void start_server(Session *session, const char *program, char **flags)
{
    int requests[2];
    int answers[2];
    // The server would never see its input end if it kept our side of that pipe.
    if (pipe(requests) != 0 || pipe(answers) != 0 || fcntl(requests[1], F_SETFD, FD_CLOEXEC) != 0)
        fail(program, "cannot make pipes");
    session->process = spawn(session->arena, (const char *[]){program, "lsp", NULL}, flags,
                             requests[0], answers[1]);
    if (clock_getcpuclockid(session->process, &session->clock) != 0)
        fail(program, "cannot read its CPU time");
    close(requests[0]);
    close(answers[1]);
    session->input = fdopen(requests[1], "w");
    session->output = answers[0];
}

static void send_message(Session *session, json_t *message)
{
    Slice bytes = rpc_encode(session->scratch, message);
    if (fwrite(bytes.bytes, bytes.length, 1, session->input) != 1 || fflush(session->input) != 0)
        fail("the server", "it does not read, or the file is not UTF-8");
    arena_reset(session->scratch);
}

// Returns how many there are.
static size_t await_diagnostics(Session *session)
{
    for (;;) {
        for (Frame frame; framer_next(&session->framer, &frame);) {
            RpcMessage message = rpc_decode(session->scratch, frame);
            bool is_current =
                json_integer_value(member(message.params, "version")) == session->version;
            size_t count = json_array_size(member(message.params, "diagnostics"));
            json_decref(message.root);
            if (is_current)
                return count;
        }
        char bytes[READ_SIZE];
        ssize_t length = read(session->output, bytes, sizeof bytes);
        if (length <= 0)
            fail("the server", "it has ended");
        framer_feed(&session->framer, (Slice){bytes, (size_t)length});
    }
}

// The first statement of the second half that is certainly inside a function, or else the last.
static int choose_line(Slice text, bool is_ptx)
{
    int chosen = -1;
    Slice rest = text;
    for (int line = 0; rest.length; line++) {
        const char *start = slice_split(&rest, '\n').bytes;
        if (strncmp(start + strspn(start, " \t"), is_ptx ? "mov" : "asm", 3) != 0)
            continue;
        chosen = line;
        if (rest.length < text.length / 2)
            break;
    }
    return chosen;
}

// Returns the number of lines.
static int open_file(Session *session, const char *path)
{
    Text text = {.arena = session->arena};
    const char *cause = file_read(path, &text);
    if (cause)
        fail(path, cause);
    session->uri = path_uri(session->arena, realpath(path, (char[PATH_MAX]){0}));
    session->is_ptx = string_ends_with(path, ".ptx");
    session->line = choose_line(text_slice(&text), session->is_ptx);
    if (session->line < 0)
        fail(path, "no line starts with mov or asm, so there is no place to type");
    send_message(session, rpc_request(1, "initialize", json_pack("{s:{}}", "capabilities")));
    send_message(session, rpc_notification("textDocument/didOpen",
                                           json_pack("{s:{s:s, s:i, s:s}}", "textDocument", "uri",
                                                     session->uri, "version", ++session->version,
                                                     "text", text.bytes)));
    if (await_diagnostics(session))
        fprintf(stderr, "bench_lsp: %s has findings before any edit\n", path);
    int lines = 0;
    for (size_t i = 0; i < text.length; i++)
        lines += text.bytes[i] == '\n';
    return lines;
}

static size_t press(Session *session, int start, int end, Slice text)
{
    json_t *change = json_pack("{s:{s:{s:i, s:i}, s:{s:i, s:i}}, s:s%}", "range", "start", "line",
                               session->line, "character", start, "end", "line", session->line,
                               "character", end, "text", text.bytes, text.length);
    send_message(session, rpc_notification("textDocument/didChange",
                                           json_pack("{s:{s:s, s:i}, s:[o]}", "textDocument", "uri",
                                                     session->uri, "version", ++session->version,
                                                     "contentChanges", change)));
    return await_diagnostics(session);
}

typedef struct {
    int count;
    double *elapsed, *used; // for each edit, in milliseconds: on the wall, and of the server's CPU
    int with_findings;
    double early_memory, late_memory;
} Figures;

// Types a statement and deletes it again, key by key. Each round's is new, so no cache has seen it.
static void type_edits(Session *session, Figures *figures)
{
    for (int edit = 0, round = 0; edit < figures->count; round++) {
        const char *ptx = string_format(session->arena, "{ .reg .b32 t%d; mov.b32 t%d, %d; }",
                                        round, round, round);
        const char *text =
            session->is_ptx ? ptx : string_format(session->arena, "asm volatile(\"%s\");", ptx);
        int length = (int)strlen(text);
        for (int key = 0; key < 2 * length && edit < figures->count; key++, edit++) {
            int column = key < length ? key : 2 * length - key - 1;
            double started = milliseconds_on(CLOCK_MONOTONIC);
            double used = milliseconds_on(session->clock);
            figures->with_findings += press(session, column, column + (key >= length),
                                            (Slice){text + column, key < length}) > 0;
            figures->elapsed[edit] = milliseconds_on(CLOCK_MONOTONIC) - started;
            figures->used[edit] = milliseconds_on(session->clock) - used;
            if (edit == figures->count / 10)
                figures->early_memory = resident_megabytes(session);
        }
    }
    figures->late_memory = resident_megabytes(session);
}

static double children_milliseconds(void)
{
    struct tms ticks;
    times(&ticks);
    return (double)(ticks.tms_cutime + ticks.tms_cstime) * 1e3 / (double)sysconf(_SC_CLK_TCK);
}

static const char *time_compiler(const Session *session, const char *compiler, const char *path,
                                 char **flags)
{
    double before = children_milliseconds();
    const char *words[] = {compiler, session->is_ptx ? "-c" : "-ptx", "-w", "-o", "/dev/null", path,
                           NULL};
    int status = 0;
    waitpid(spawn(session->arena, words, flags, -1, STDERR_FILENO), &status, 0);
    if (status)
        return WEXITSTATUS(status) == NOT_STARTED ? "not installed" : "refused";
    return string_format(session->arena, "%.0f", children_milliseconds() - before);
}

int main(int argc, char **argv)
{
    enum { PROGRAM = 1, COMPILER, EDITS, PATH, FLAGS };
    Arena *arena = arena_create(NULL);
    int count = argc > PATH ? (int)strtol(argv[EDITS], NULL, 10) : 0;
    if (count <= 0 || !arena)
        fail("usage", "bench_lsp PTX-TIDY COMPILER EDITS FILE [FLAG]...");
    signal(SIGPIPE, SIG_IGN);
    Session session = {arena, arena_create_child(arena), .framer = {.buffer = {.arena = arena}}};
    Figures figures = {count, ARENA_NEW_ARRAY(arena, double, count),
                       ARENA_NEW_ARRAY(arena, double, count)};

    start_server(&session, argv[PROGRAM], argv + FLAGS);
    int lines = open_file(&session, argv[PATH]);
    double opening = milliseconds_on(session.clock);
    type_edits(&session, &figures);
    send_message(&session, rpc_request(2, "shutdown", NULL));
    send_message(&session, rpc_notification("exit", json_object()));
    fclose(session.input);
    waitpid(session.process, NULL, 0);
    if (!figures.with_findings)
        fail(argv[PATH], "no edit gave a finding, so the typed code was never checked");

    puts("| File | Lines | Opening, ms | Edit: median, ms | 95th percentile, ms | The same on the "
         "wall, ms "
         "| Memory after a tenth, MB | At the end, MB | Compiler, ms "
         "|\n|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    printf("| %s | %d | %.0f | %.1f | %.1f | %.1f | %.1f | %.1f | %s |\n", path_name(argv[PATH]),
           lines, opening, percentile(figures.used, count, 50), percentile(figures.used, count, 95),
           percentile(figures.elapsed, count, 95), figures.early_memory, figures.late_memory,
           time_compiler(&session, argv[COMPILER], argv[PATH], argv + FLAGS));
    arena_destroy(arena);
    return EXIT_SUCCESS;
}

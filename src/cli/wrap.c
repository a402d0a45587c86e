// `ptx-tidy wrap COMPILER ARG...` runs the compiler, gets the PTX that it made, and checks that.
//
// The compiler's command is never changed, so its outputs are those of a build without us. If it
// has line information, nvcc is asked through the environment to keep its temporary files, which
// ccache does not see. Otherwise the device code is compiled once more, up to the PTX. The check
// runs in a process of its own, so that nothing that goes wrong in it can cost the build its
// result.
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/process.h"
#include "driver/last_build.h"
#include "project/invocation.h"
#include "project/save.h"

#define PREPENDED_FLAGS "NVCC_PREPEND_FLAGS"
#define APPENDED_FLAGS "NVCC_APPEND_FLAGS"

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    Invocation invocation;
    const char *folder; // temporary; it has a folder for each source
    bool keeps;         // the build's own PTX is wanted
    bool has_compiled;

    // For a command of our own.
    const Strings *command;
    const char *log;
} Wrap;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static const char *make_temporary_folder(Arena *arena)
{
    const char *parent = *variable("TMPDIR") ? variable("TMPDIR") : "/tmp";
    return mkdtemp(string_format(arena, "%s/ptx-tidy-XXXXXX", path_absolute(arena, parent)));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static const char *folder_of(const Wrap *wrap, uint32_t source)
{
    const char *folder = string_format(wrap->arena, "%s/%u", wrap->folder, source);
    mkdir(folder, S_IRWXU);
    return folder;
}

static const char *log_of(const Wrap *wrap, uint32_t source)
{
    return path_join(wrap->arena, folder_of(wrap, source), "log");
}

static Strings list_ptx(const Wrap *wrap, uint32_t source)
{
    Text pattern = {.arena = wrap->arena};
    for (const char *at = folder_of(wrap, source); *at; at++)
        text_format(&pattern, "%s%c", *at == '/' ? "" : "\\", *at);
    text_append_string(&pattern, "/*.ptx");
    Strings paths = {0};
    glob_t found;
    if (glob(text_string(&pattern), 0, NULL, &found) != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        VECTOR_PUSH(wrap->arena, &paths, string_copy(wrap->arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static int run_compiler(void *context)
{
    const Wrap *wrap = context;
    if (wrap->keeps)
        setenv(APPENDED_FLAGS,
               string_format(wrap->arena, "%s --keep --keep-dir %s", variable(APPENDED_FLAGS),
                             folder_of(wrap, 0)),
               true);
    process_become(wrap->arena, &wrap->arguments->request.operands);
}

// The build has already shown what the compiler has to say.
static int run_quietly(void *context)
{
    const Wrap *wrap = context;
    int log = open(wrap->log, O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    unsetenv(PREPENDED_FLAGS);
    unsetenv(APPENDED_FLAGS);
    process_become(wrap->arena, wrap->command);
}

static void compile_to_ptx(Wrap *wrap, uint32_t source)
{
    Commands commands = invocation_ptx_commands(
        &wrap->invocation, wrap->invocation.sources.items[source], folder_of(wrap, source));
    wrap->log = log_of(wrap, source);
    VECTOR_EACH (const Strings, command, &commands) {
        wrap->command = command;
        process_fork(run_quietly, wrap);
    }
}

static Embedded make_module(const Wrap *wrap, const char *source, Slice text)
{
    static const char DIRECTIVE[] = "\n.target ";
    const char *directive = strstr(text.bytes, DIRECTIVE);
    const char *target = directive ? directive + strlen(DIRECTIVE) : "unknown";
    target = slice_copy(wrap->arena, (Slice){target, strcspn(target, ", \r\n")});
    return (Embedded){string_format(wrap->arena, "%s(%s.ptx)", source, target),
                      {.is_ptx = true,
                       .target = target,
                       .is_relocatable = wrap->invocation.toolchain.is_relocatable,
                       .stored = text,
                       .size = text.length}};
}

static Binary read_modules(const Wrap *wrap, uint32_t source)
{
    Arena *arena = wrap->arena;
    Binary binary = {wrap->invocation.sources.items[source]};
    Strings paths = list_ptx(wrap, source);
    const char *cause = NULL;
    VECTOR_EACH (const char *const, path, &paths) {
        Slice text;
        const char *failure = file_read_text(arena, *path, &text);
        if (failure)
            cause = failure;
        else
            VECTOR_PUSH(arena, &binary.modules, make_module(wrap, binary.path, text));
    }
    if (!paths.count && wrap->has_compiled) {
        Slice said = slice_of("");
        file_read_text(arena, log_of(wrap, source), &said);
        cause = string_format(arena, "the compiler gave no PTX for it%s%.*s",
                              said.length ? ", and said: " : "", (int)strcspn(said.bytes, "\n"),
                              said.bytes);
    }
    if (cause)
        VECTOR_PUSH(arena, &binary.problems,
                    string_format(arena, "cannot check %s: %s", binary.path, cause));
    return binary;
}

// It may be missing after a failure, or be a device such as /dev/null.
static bool has_output_file(const Wrap *wrap)
{
    return wrap->invocation.output && !file_check_regular(wrap->arena, wrap->invocation.output);
}

// As `cuobjdump -ptx` would print it, so that one file holds every target.
static void keep_ptx(const Wrap *wrap, const Built *built)
{
    Arena *arena = wrap->arena;
    Text text = {.arena = arena};
    VECTOR_EACH (const Binary, binary, &built->sources)
        VECTOR_EACH (const Embedded, module, &binary->modules)
            text_format(&text, "Fatbin ptx code:\n%.*s\n", SLICE_ARGS(module->entry.stored));
    const char *path = string_format(arena, "%s" KEPT_PTX_SUFFIX, wrap->invocation.output);
    remove(path);
    const char *cause = file_create(arena, path, text_slice(&text));
    if (cause)
        console_fail(arena, "cannot write %s: %s", path, cause);
}

static int check(void *context)
{
    const Wrap *wrap = context;
    Built built = {.toolchain = &wrap->invocation.toolchain};
    for (uint32_t i = 0; i < wrap->invocation.sources.count; i++) {
        Binary binary = read_modules(wrap, i);
        if (binary.modules.count || binary.problems.count)
            VECTOR_PUSH(wrap->arena, &built.sources, binary);
    }
    if (!built.sources.count)
        return EXIT_CLEAN; // the compiler has failed before it came to the PTX
    if (wrap->arguments->keeps_ptx && has_output_file(wrap))
        keep_ptx(wrap, &built);
    Arguments arguments = *wrap->arguments;
    Request *request = &arguments.request;
    request->built = &built;
    request->operands.count = 0;
    request->jobs = MAX(request->jobs, 1); // the build has a use for the other cores
    return (int)console_close(command_check(&arguments));
}

// The child must not return into the code that called its parent.
static int check_in_child(void *context)
{
    const Wrap *wrap = context;
    wrap->arena->on_exhaustion = NULL;
    return check(context);
}

static Ending build_and_check(Wrap *wrap)
{
    Ending compiled = process_fork(run_compiler, wrap);
    if (compiled.signal)
        return compiled;
    wrap->has_compiled = !compiled.status;
    // Nothing is kept if ccache had the object, or if nvcc is too old to read the variable.
    for (uint32_t i = 0; i < wrap->invocation.sources.count; i++)
        if (!wrap->keeps || (wrap->has_compiled && !list_ptx(wrap, i).count))
            compile_to_ptx(wrap, i);

    Ending checked = process_fork(check_in_child, wrap);
    if (checked.signal)
        console_fail(wrap->arena, "note: the check of %s did not finish: %s",
                     wrap->invocation.sources.items[0], strsignal(checked.signal));
    if (compiled.status || !checked.status || !wrap->arguments->fails_build)
        return compiled;
    // Or else the next `make` would take it to be up to date, and pass.
    if (has_output_file(wrap))
        remove(wrap->invocation.output);
    return (Ending){MIN(checked.status, EXIT_TROUBLE)};
}

// nvcc cuts the variable's value at these, or hands them to a shell.
static bool is_plain_word(const char *path)
{
    return !path[strcspn(path, " \t\n\"'\\,$`")];
}

ExitStatus command_wrap(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    enum { MOST_OPEN_FOLDERS = 4 };
    Arena *arena = request->arena;
    Wrap wrap = {arguments, arena,
                 invocation_read(arena, request->options.catalog, &request->operands,
                                 variable(PREPENDED_FLAGS), variable(APPENDED_FLAGS))};
    if (!wrap.invocation.sources.count)
        process_become(arena, &request->operands);

    process_catch_signals();
    wrap.folder = make_temporary_folder(arena);
    if (!wrap.folder) {
        console_fail(arena, "cannot check %s: no temporary folder can be made: %s",
                     wrap.invocation.sources.items[0], strerror(errno));
        if (arguments->fails_build)
            return EXIT_TROUBLE;
        process_become(arena, &request->operands);
    }
    wrap.keeps = wrap.invocation.can_keep && is_plain_word(wrap.folder);
    Ending ending = build_and_check(&wrap);
    nftw(wrap.folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    process_end(ending);
}

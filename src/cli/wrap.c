// `ptx-tidy wrap COMPILER ARG...` runs the compiler, gets the PTX that it made, and checks that.
//
// The compiler's command is never changed, so its outputs are those of a build without us. If it
// has line information, nvcc is asked through the environment to keep its temporary files, which
// ccache does not see. Otherwise the device code is compiled once more, up to the PTX. The check
// is isolated, so that nothing that goes wrong in it can cost the build its result.
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/command.h"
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
} Wrap;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)walk;
    if (kind == FTW_DP)
        rmdir(path);
    else
        remove(path);
    return 0;
}

static const char *folder_of(const Wrap *wrap, uint32_t source)
{
    const char *folder = string_format(wrap->arena, "%s/%u", wrap->folder, source);
    process_make_folder(folder);
    return folder;
}

static const char *log_of(const Wrap *wrap, uint32_t source)
{
    return path_join(wrap->arena, folder_of(wrap, source), "log");
}

static Strings list_ptx(const Wrap *wrap, uint32_t source)
{
    const char *folder = folder_of(wrap, source);
    Strings paths = {0};
    DIR *entries = opendir(folder);
    if (!entries)
        return paths;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (string_ends_with(entry->d_name, ".ptx"))
            VECTOR_PUSH(wrap->arena, &paths, path_join(wrap->arena, folder, entry->d_name));
    closedir(entries);
    strings_sort(&paths);
    return paths;
}

static Ending reported(Arena *arena, const char *what, Ending ending)
{
    if (ending.error)
        console_fail(arena, "cannot run %s: %s", what, strerror(ending.error));
    return ending;
}

static _Noreturn void become_compiler(const Request *request)
{
    process_end(reported(request->arena, request->operands.items[0],
                         process_become(request->arena, &request->operands)));
}

static Ending run_compiler(const Wrap *wrap)
{
    const Strings *words = &wrap->arguments->request.operands;
    if (wrap->keeps)
        process_set_variable(APPENDED_FLAGS,
                             string_format(wrap->arena, "%s --keep --keep-dir %s",
                                           variable(APPENDED_FLAGS), folder_of(wrap, 0)));
    return reported(wrap->arena, words->items[0], process_run(wrap->arena, words, NULL));
}

// Into a log, since the build has already shown what the compiler has to say.
static void compile_to_ptx(const Wrap *wrap, uint32_t source)
{
    process_set_variable(PREPENDED_FLAGS, NULL);
    process_set_variable(APPENDED_FLAGS, NULL);
    Commands commands = invocation_ptx_commands(
        &wrap->invocation, wrap->invocation.sources.items[source], folder_of(wrap, source));
    VECTOR_EACH (const Strings, command, &commands)
        reported(wrap->arena, command->items[0],
                 process_run(wrap->arena, command, log_of(wrap, source)));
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
    Ending compiled = run_compiler(wrap);
    if (compiled.signal || compiled.error)
        return compiled;
    wrap->has_compiled = !compiled.status;
    // Nothing is kept if ccache had the object, or if nvcc is too old to read the variable.
    for (uint32_t i = 0; i < wrap->invocation.sources.count; i++)
        if (!wrap->keeps || (wrap->has_compiled && !list_ptx(wrap, i).count))
            compile_to_ptx(wrap, i);

    Ending checked = reported(wrap->arena, "the check", process_isolate(check_in_child, wrap));
    if (checked.signal)
        console_fail(wrap->arena, "note: the check of %s did not finish: %s",
                     wrap->invocation.sources.items[0], process_signal_text(checked.signal));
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
        become_compiler(request);

    process_catch_signals();
    wrap.folder = process_make_temporary_folder(arena);
    if (!wrap.folder) {
        console_fail(arena, "cannot check %s: no temporary folder can be made: %s",
                     wrap.invocation.sources.items[0], strerror(errno));
        if (arguments->fails_build)
            return EXIT_TROUBLE;
        become_compiler(request);
    }
    wrap.keeps = wrap.invocation.can_keep && is_plain_word(wrap.folder);
    Ending ending = build_and_check(&wrap);
    nftw(wrap.folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    process_end(ending);
}

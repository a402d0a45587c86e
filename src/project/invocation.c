#include "project/invocation.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "project/flags.h"
#include "project/language.h"
#include "project/words.h"

typedef enum {
    TAKES_VALUE = 1 << 0, // after "=", or as the next word
    IS_LEFT_OUT = 1 << 1, // of our own commands, since it names a step or a file to write
    MAKES_NO_PTX = 1 << 2,
    GIVES_LINES = 1 << 3,
    FORBIDS_KEEP = 1 << 4, // it is about the temporary files, or lets their names show
    ENDS_AT_DEVICE = 1 << 5,
    ENDS_AT_OBJECT = 1 << 6,
    NAMES_OUTPUT = 1 << 7,
    NAMES_FLAG_FILES = 1 << 8,
    NAMES_TARGETS = 1 << 9,
    NAMES_OUTPUT_FOLDER = 1 << 10,
} Trait;

// The flags of nvcc and clang, separated by spaces. Any other flag is passed on as it is.
static const struct {
    unsigned traits;
    const char *names;
} FLAGS[] = {
    {MAKES_NO_PTX, "-E --preprocess -M -MM --generate-dependencies "
                   "--generate-nonsystem-dependencies -dryrun --dryrun -### -V --version -h --help "
                   "-dlink --device-link -clean --clean-targets -fsyntax-only -fdevice-syntax-only "
                   "--fdevice-syntax-only -optix-ir --optix-ir"},
    {GIVES_LINES, "-lineinfo --generate-line-info -G --device-debug"},
    {ENDS_AT_DEVICE, "-ptx --ptx -cubin --cubin -fatbin --fatbin"},
    {IS_LEFT_OUT | ENDS_AT_OBJECT, "-c --compile -dc --device-c -dw --device-w"},
    {IS_LEFT_OUT, "-S -cuda --cuda -link --link -lib --lib -run --run -ltoir --ltoir -emit-llvm "
                  "-flto -foffload-lto -ftime-trace -MD -MMD -MP --generate-dependency-targets "
                  "--generate-dependencies-with-compile "
                  "--generate-nonsystem-dependencies-with-compile"},
    {IS_LEFT_OUT | FORBIDS_KEEP,
     "-keep --keep -save-temps --save-temps -objtemp --objdir-as-tempdir -v --verbose"},
    {IS_LEFT_OUT | FORBIDS_KEEP | TAKES_VALUE, "-keep-dir --keep-dir"},
    {FORBIDS_KEEP | TAKES_VALUE, "-frandom-seed --frandom-seed"},
    {IS_LEFT_OUT | TAKES_VALUE | NAMES_OUTPUT, "-o --output-file"},
    {IS_LEFT_OUT | TAKES_VALUE | NAMES_OUTPUT_FOLDER, "-odir --output-directory"},
    {IS_LEFT_OUT | TAKES_VALUE,
     "-MF --dependency-output -MT --dependency-target-name -MQ -MJ -time "
     "--time -fdevice-time-trace --fdevice-time-trace -run-args --run-args "
     "--serialize-diagnostics"},
    {IS_LEFT_OUT | TAKES_VALUE | NAMES_FLAG_FILES, "-optf --options-file"},
    {TAKES_VALUE | NAMES_TARGETS,
     "-arch --gpu-architecture -code --gpu-code -gencode --generate-code"},
    {TAKES_VALUE, "-include --include --pre-include -imacros -ccbin --compiler-bindir -Xcompiler "
                  "--compiler-options -Xptxas --ptxas-options -Xlinker --linker-options -Xnvlink "
                  "--nvlink-options -Xarchive --archive-options -Xfatbin -Xcudafe -Xcicc -Xclang "
                  "-Xcuda-ptxas -Xcuda-fatbinary -Xarch_host -Xarch_device -mllvm"},
};

// Only files of flags that name one another come near this.
enum { MOST_FLAG_FILES = 64 };

typedef struct {
    Invocation *invocation;
    unsigned traits;           // of all the flags so far
    Strings inputs;            // that may be sources
    const char *output_folder; // or NULL
    unsigned flag_files;
} Reader;

static unsigned traits_of(Slice name)
{
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        for (Slice rest = slice_of(FLAGS[i].names); rest.length;)
            if (slice_equals(slice_split(&rest, ' '), name))
                return FLAGS[i].traits;
    return 0;
}

static void read_words(Reader *reader, const Strings *words, uint32_t first);

// If one cannot be read, the compiler will say so.
static void read_flag_files(Reader *reader, const char *list)
{
    Arena *arena = reader->invocation->arena;
    Strings paths = words_of_list(arena, slice_of(list));
    VECTOR_EACH (const char *const, path, &paths) {
        Slice text;
        Strings words = {0};
        if (++reader->flag_files <= MOST_FLAG_FILES && !file_read_text(arena, *path, &text) &&
            words_of_command(arena, text, &words))
            read_words(reader, &words, 0);
    }
}

static bool is_linker_input(const char *word)
{
    const char *extension = strrchr(word, '.');
    return (extension && words_match(".o .a .so .obj .lib", slice_of(extension))) ||
           strstr(path_name(word), ".so.");
}

static void read_operand(Reader *reader, const char *word)
{
    Invocation *invocation = reader->invocation;
    bool is_file = !file_check_regular(invocation->arena, word);
    if (word[0] == '@')
        read_flag_files(reader, word + 1);
    else if (is_file && (language_of_name(word) || string_ends_with(word, ".c")))
        VECTOR_PUSH(invocation->arena, &reader->inputs, word);
    else if (!is_file || !is_linker_input(word))
        VECTOR_PUSH(invocation->arena, &invocation->common, word);
}

// The host compiler would write the build's dependency file again.
static bool asks_host_for_dependencies(const char *flag, const char *value)
{
    return string_starts_with(flag, "-Wp,-M") || string_starts_with(flag, "-MF") ||
           (value && string_starts_with(value, "-MF")) || (value && strstr(value, ",-MF"));
}

// For lto_90 alone nvcc stops before the PTX, which the link step then makes.
static const char *with_ptx_for_lto(Arena *arena, const char *targets)
{
    static const char LINK_TIME[] = "lto_";
    Text text = {.arena = arena};
    for (const char *found; (found = strstr(targets, LINK_TIME));
         targets = found + strlen(LINK_TIME))
        text_format(&text, "%.*scompute_", (int)(found - targets), targets);
    text_append_string(&text, targets);
    return text_string(&text);
}

static void read_words(Reader *reader, const Strings *words, uint32_t first)
{
    Invocation *invocation = reader->invocation;
    Arena *arena = invocation->arena;
    for (uint32_t i = first; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] != '-') {
            read_operand(reader, word);
            continue;
        }
        const char *equals = strchr(word, '=');
        unsigned traits = traits_of((Slice){word, strcspn(word, "=")});
        const char *value = equals ? equals + 1 : NULL;
        uint32_t start = i;
        if (traits & TAKES_VALUE && !value && i + 1 < words->count)
            value = words->items[++i];
        reader->traits |= traits;
        if (traits & NAMES_OUTPUT)
            invocation->output = value;
        if (traits & NAMES_OUTPUT_FOLDER)
            reader->output_folder = value;
        if (traits & NAMES_FLAG_FILES && value)
            read_flag_files(reader, value);
        if (traits & IS_LEFT_OUT || asks_host_for_dependencies(word, value))
            continue;
        for (; start <= i; start++)
            VECTOR_PUSH(arena, &invocation->common,
                        traits & NAMES_TARGETS ? with_ptx_for_lto(arena, words->items[start])
                                               : words->items[start]);
    }
}

// DTK's compilers take inline PTX, but make none.
static bool makes_ptx(const CompileCommand *command)
{
    return command->has_ptx &&
           (!command->targets.count || string_starts_with(command->targets.items[0]->name, "sm_"));
}

static void find_sources(Reader *reader, const Catalog *catalog, const Strings *words)
{
    Invocation *invocation = reader->invocation;
    Arena *arena = invocation->arena;
    VECTOR_EACH (const char *const, input, &reader->inputs) {
        CompileCommand command = compile_command_read(arena, catalog, ".", *input, words);
        if (!makes_ptx(&command) || language_of_name(*input) == LANGUAGE_PTX)
            continue;
        VECTOR_PUSH(arena, &invocation->sources, *input);
        invocation->toolchain = command.toolchain;
    }
}

static Strings find_architectures(Arena *arena, const Strings *words)
{
    Flags flags = {arena, ".", &(CompileCommand){0}};
    flags_read(&flags, words->items, words->count);
    return flags.offloaded;
}

static const char *default_object(Arena *arena, const char *folder, const char *source)
{
    const char *name = path_name(source);
    name = string_format(arena, "%.*s.%s", (int)(strrchr(name, '.') - name), name,
                         OS_IS_WINDOWS ? "obj" : "o");
    return folder ? path_join(arena, folder, name) : name;
}

static Invocation read_command(Arena *arena, const Catalog *catalog, const Strings *words)
{
    Invocation invocation = {arena};
    Reader reader = {&invocation};
    uint32_t compiler = compile_command_find_compiler(words);
    VECTOR_PUSH(arena, &invocation.common, words->items[compiler]);
    read_words(&reader, words, compiler + 1);
    unsigned traits = reader.traits;
    if (traits & MAKES_NO_PTX)
        return invocation;

    find_sources(&reader, catalog, words);
    bool is_nvcc = invocation.toolchain.compiler == COMPILER_NVCC;
    if (!is_nvcc)
        invocation.architectures = find_architectures(arena, &invocation.common);
    else if (!(traits & ENDS_AT_DEVICE))
        VECTOR_PUSH(arena, &invocation.common, "-fatbin");
    if (!invocation.output && traits & ENDS_AT_OBJECT && invocation.sources.count == 1)
        invocation.output =
            default_object(arena, reader.output_folder, invocation.sources.items[0]);

    // Other launchers run the compiler's steps themselves, or on another machine.
    bool runs_plainly =
        !compiler || words_match("ccache ccache.exe", slice_of(path_name(words->items[0])));
    invocation.can_keep = is_nvcc && runs_plainly && reader.inputs.count == 1 &&
                          traits & GIVES_LINES && !(traits & FORBIDS_KEEP);
    return invocation;
}

Invocation invocation_read(Arena *arena, const Catalog *catalog, const Strings *words,
                           const char *before, const char *after)
{
    Invocation invocation = read_command(arena, catalog, words);
    if (invocation.toolchain.compiler != COMPILER_NVCC || (!*before && !*after))
        return invocation;
    Strings all = {0};
    uint32_t compiler = compile_command_find_compiler(words);
    for (uint32_t i = 0; i < words->count; i++) {
        VECTOR_PUSH(arena, &all, words->items[i]);
        if (i == compiler)
            words_of_command(arena, slice_of(before), &all);
    }
    words_of_command(arena, slice_of(after), &all);
    return read_command(arena, catalog, &all);
}

// `more` ends with NULL.
static Strings extended(Arena *arena, Strings words, const char *const *more)
{
    VECTOR_UNSHARE(arena, &words);
    for (; *more; more++)
        VECTOR_PUSH(arena, &words, *more);
    return words;
}

// `-ptx` takes only one target. So nvcc goes on towards a fatbin and keeps its files, while ptxas,
// which takes most of the time, is asked for nothing but its version.
static Strings nvcc_command(const Invocation *invocation, const char *source, const char *folder)
{
    Arena *arena = invocation->arena;
    return extended(arena, invocation->common,
                    (const char *[]){source, "-lineinfo", "-w", "--keep", "--keep-dir", folder,
                                     "-odir", folder, "-Xptxas", "--version",
                                     invocation->toolchain.is_relocatable ? "-rdc=true" : NULL,
                                     NULL});
}

static Strings clang_command(const Invocation *invocation, const char *source, const char *folder,
                             const char *architecture)
{
    Arena *arena = invocation->arena;
    const char *output =
        string_format(arena, "%s/%s.ptx", folder, architecture ? architecture : "default");
    return extended(
        arena, invocation->common,
        (const char *[]){
            source, "--cuda-device-only", "-S", "-gline-directives-only", "-w", "-o", output,
            "--no-offload-arch=all",
            architecture ? string_format(arena, "--offload-arch=%s", architecture) : NULL, NULL});
}

Commands invocation_ptx_commands(const Invocation *invocation, const char *source,
                                 const char *folder)
{
    Arena *arena = invocation->arena;
    Commands commands = {0};
    if (invocation->toolchain.compiler == COMPILER_NVCC)
        VECTOR_PUSH(arena, &commands, nvcc_command(invocation, source, folder));
    else if (!invocation->architectures.count)
        VECTOR_PUSH(arena, &commands, clang_command(invocation, source, folder, NULL));
    VECTOR_EACH (const char *const, architecture, &invocation->architectures)
        VECTOR_PUSH(arena, &commands, clang_command(invocation, source, folder, *architecture));
    return commands;
}

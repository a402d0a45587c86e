#include "project/flags.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "project/words.h"

// Only response files that name one another come near this.
enum { MOST_RESPONSE_FILES = 64 };

static void add_include_folder(Flags *flags, const char *path)
{
    VECTOR_PUSH(flags->arena, &flags->command->toolchain.include_folders,
                path_join(flags->arena, flags->folder, path));
}

static void add_system_folder(Flags *flags, const char *path)
{
    VECTOR_PUSH(flags->arena, &flags->command->toolchain.system_folders,
                path_join(flags->arena, flags->folder, path));
}

// It is looked for where the compiler runs, and then like any header.
static void force_include(Flags *flags, const char *name)
{
    const char *path = path_join(flags->arena, flags->folder, name);
    VECTOR_PUSH(flags->arena, &flags->command->toolchain.forced_includes,
                path_exists(path) ? path : name);
}

static void define_macro(Flags *flags, const char *text)
{
    VECTOR_PUSH(flags->arena, &flags->command->toolchain.macros, (MacroFlag){text, false});
}

static void undefine_macro(Flags *flags, const char *name)
{
    VECTOR_PUSH(flags->arena, &flags->command->toolchain.macros, (MacroFlag){name, true});
}

static void set_output(Flags *flags, const char *path)
{
    flags->command->output = path_join(flags->arena, flags->folder, path);
}

// Intel's -xHost and the like name a processor.
static void set_language(Flags *flags, const char *name)
{
    if (words_match("c c++ cu cuda hip", slice_of(name)) || string_starts_with(name, "assembler") ||
        string_ends_with(name, "-header"))
        flags->language = name;
    else if (string_equals(name, "none"))
        flags->language = NULL;
}

static void set_optimized(Flags *flags, const char *kind)
{
    (void)kind; // there is only "on"
    flags->switches |= SWITCH_OPTIMIZED;
}

static void set_standard(Flags *flags, const char *name)
{
    static const struct {
        const char *draft;
        unsigned year;
    } DRAFTS[] = {{"1y", 14}, {"1z", 17}, {"2a", 20}, {"2b", 23}, {"2c", 26}};
    const char *year = name + strcspn(name, "0123456789");
    flags->command->toolchain.standard = (unsigned)strtoul(year, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(DRAFTS); i++)
        if (string_equals(year, DRAFTS[i].draft))
            flags->command->toolchain.standard = DRAFTS[i].year;
}

static void set_relocatable(Flags *flags, const char *value)
{
    flags->command->toolchain.is_relocatable = string_equals(value, "true");
}

static void set_max_threads(Flags *flags, const char *number)
{
    flags->command->toolchain.max_threads = (uint32_t)strtoul(number, NULL, 10);
}

static void set_arch(Flags *flags, const char *name)
{
    flags->last_arch = name;
}

static void set_code(Flags *flags, const char *names)
{
    (void)names; // the virtual architecture alone decides what the PTX is
    flags->names_code = true;
}

static void add_generated(Flags *flags, const char *pair)
{
    static const char KEY[] = "arch=";
    const char *key = strstr(pair, KEY);
    const char *name = key ? key + strlen(KEY) : pair;
    name += strspn(name, "\\\"");
    VECTOR_PUSH(flags->arena, &flags->generated,
                slice_copy(flags->arena, (Slice){name, strcspn(name, ",\\\"")}));
}

// AMD's names may go on with features, as in gfx906:xnack-.
static void add_offloaded(Flags *flags, const char *names)
{
    for (Slice rest = slice_of(names); rest.length;) {
        Slice name = slice_split(&rest, ',');
        VECTOR_PUSH(flags->arena, &flags->offloaded,
                    slice_copy(flags->arena, slice_split(&name, ':')));
    }
}

static void remove_offloaded(Flags *flags, const char *names)
{
    for (Slice rest = slice_of(names); rest.length;) {
        Slice name = slice_split(&rest, ',');
        VECTOR_FILTER(const char *const, each, &flags->offloaded,
                      !slice_is(name, *each) && !slice_is(name, "all"));
    }
}

// nvc++'s -gpu=cc80,cc90,rdc,managed.
static void read_gpu_options(Flags *flags, const char *list)
{
    flags->switches |= SWITCH_NVHPC_GPU;
    for (Slice rest = slice_of(list); rest.length;) {
        const char *item = slice_copy(flags->arena, slice_split(&rest, ','));
        if (string_starts_with(item, "sm_"))
            VECTOR_PUSH(flags->arena, &flags->generated, item);
        else if (string_starts_with(item, "cc"))
            VECTOR_PUSH(flags->arena, &flags->generated,
                        string_format(flags->arena, "%s%s",
                                      isdigit((unsigned char)item[2]) ? "sm_" : "", item + 2));
        else if (string_ends_with(item, "rdc"))
            flags->command->toolchain.is_relocatable = string_equals(item, "rdc");
    }
}

static void read_response_file(Flags *flags, const char *name)
{
    Arena *arena = flags->arena;
    CompileCommand *command = flags->command;
    if (command->response_files.count > MOST_RESPONSE_FILES)
        return;
    const char *path = path_join(arena, flags->folder, name);
    VECTOR_PUSH(arena, &command->response_files, path);
    Slice text;
    Strings words = {0};
    const char *cause = command->response_files.count > MOST_RESPONSE_FILES
                            ? "response files name one another without end"
                            : file_read_text(arena, path, &text);
    if (!cause && !words_of_command(arena, text, &words))
        cause = "a quotation in it is not closed";
    if (!cause) {
        flags_read(flags, words.items, words.count);
        return;
    }
    command->toolchain.is_complete = false;
    VECTOR_PUSH(arena, &command->warnings,
                string_format(arena, "the flags in %s are missing: %s",
                              path_shown(arena, path_absolute(arena, path)), cause));
}

// The flag of Microsoft's compiler as GCC spells it. Any other word stays as it is.
static const char *from_msvc(Arena *arena, const char *word)
{
    static const char *const SPELLINGS[][2] = {
        {"D", "-D"},      {"U", "-U"}, {"I", "-I"}, {"FI", "-include="}, {"external:I", "-isystem"},
        {"std:", "-std="}};
    for (size_t i = 0; (*word == '/' || *word == '-') && i < COUNT_OF(SPELLINGS); i++) {
        if (!string_starts_with(word + 1, SPELLINGS[i][0]))
            continue;
        const char *value = word + 1 + strlen(SPELLINGS[i][0]), *name = SPELLINGS[i][1];
        // /Users/me is a path, and no macro has a slash in its name.
        if (strchr("DU", word[1]) && value[strcspn(value, "=/")] == '/')
            break;
        return string_format(arena, "%.*s%s", (int)(*value ? strlen(name) : strcspn(name, "=")),
                             name, value);
    }
    return word;
}

// The host compiler preprocesses device code too, so its macros and folders count.
static void pass_to_host(Flags *flags, const char *list)
{
    if (flags->is_for_host)
        return;
    Strings words = {0};
    Strings items = words_of_list(flags->arena, slice_of(list));
    VECTOR_EACH (const char *const, item, &items)
        words_of_command(flags->arena, slice_of(*item), &words);
    Flags host = {.arena = flags->arena,
                  .folder = flags->folder,
                  .command = flags->command,
                  .is_for_host = true,
                  .takes_msvc_flags = true};
    flags_read(&host, words.items, words.count);
}

static void pass_to_preprocessor(Flags *flags, const char *list)
{
    Strings words = {0};
    for (Slice rest = slice_of(list); rest.length;) {
        const char *word = slice_copy(flags->arena, slice_split(&rest, ','));
        VECTOR_PUSH(flags->arena, &words, word);
    }
    Flags preprocessor = {
        .arena = flags->arena, .folder = flags->folder, .command = flags->command};
    flags_read(&preprocessor, words.items, words.count);
}

// The value of each follows as the next word or after "=", and may follow directly if it `joins`.
typedef struct {
    const char *names[5];
    void (*take)(Flags *flags, const char *value); // NULL if the value is only to be passed over
    bool joins, is_list;
} Flag;

static const Flag FLAGS[] = {
    {{"-I", "--include-path", "--include-directory", "-iquote"}, add_include_folder, true, true},
    {{"-D", "--define-macro"}, define_macro, true, true},
    {{"-U", "--undefine-macro"}, undefine_macro, true, true},
    {{"-isystem-after", "-isystem", "--system-include", "-idirafter"},
     add_system_folder,
     true,
     true},
    {{"-include", "--pre-include", "--include", "-imacros"}, force_include, false, true},
    {{"-optf", "--options-file"}, read_response_file, false, true},
    {{"-Xcompiler", "--compiler-options"}, pass_to_host},
    {{"-Wp,"}, pass_to_preprocessor, true},
    {{"-dopt", "--dopt"}, set_optimized},
    {{"-gpu"}, read_gpu_options},
    {{"-x", "--x", "--language"}, set_language, true},
    {{"-std", "--std"}, set_standard},
    {{"-rdc", "--relocatable-device-code"}, set_relocatable},
    {{"--gpu-max-threads-per-block"}, set_max_threads},
    {{"-arch", "--gpu-architecture"}, set_arch},
    {{"-code", "--gpu-code"}, set_code},
    {{"-gencode", "--generate-code"}, add_generated},
    {{"--offload-arch", "--cuda-gpu-arch", "--amdgpu-target"}, add_offloaded},
    {{"--no-offload-arch", "--no-cuda-gpu-arch"}, remove_offloaded},
    {{"-Xptxas", "--ptxas-options", "-Xcuda-ptxas", "-Xcudafe"}},
    {{"-Xlinker", "--linker-options", "-Xnvlink", "--nvlink-options"}},
    {{"-Xfatbin", "-Xarch_host", "-mllvm", "-Xassembler"}},
    {{"-Xarchive", "--archive-options", "-run-args", "--run-args"}},
    {{"-Xcicc", "-Xcuda-fatbinary", "-Xopenmp-target"}},
    {{"-o", "--output-file"}, set_output},
    {{"-ccbin", "--compiler-bindir"}},
    {{"-MF", "-MT", "-MQ"}},
};

static const struct {
    const char *names;
    Switch value;
} SWITCHES[] = {
    {"--cuda-host-only --offload-host-only -cc1 --host-only", SWITCH_NO_DEVICE_CODE},
    {"-ptx --ptx -cubin --cubin", SWITCH_ONE_IMAGE},
    {"-optix-ir --optix-ir -ltoir --ltoir", SWITCH_ONE_IMAGE},
    {"-G --device-debug", SWITCH_DEBUG},
    {"-keep-device-functions --keep-device-functions", SWITCH_KEEPS_FUNCTIONS},
    {"-cuda -stdpar -acc -Mcuda", SWITCH_NVHPC_GPU},
    {"-stdpar=gpu -acc=gpu -mp=gpu -target=gpu", SWITCH_NVHPC_GPU},
    {"-dcccuda12 -finline-asm-ptx", SWITCH_OF_DTK},
};

static void read_switch(Flags *flags, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++)
        if (words_match(SWITCHES[i].names, slice_of(word)))
            flags->switches |= SWITCHES[i].value;
    const char *name = word + strspn(word, "-");
    if (words_match("extended-lambda expt-extended-lambda", slice_of(name)))
        define_macro(flags, "__CUDACC_EXTENDED_LAMBDA__");
    else if (string_equals(name, "expt-relaxed-constexpr"))
        define_macro(flags, "__CUDACC_RELAXED_CONSTEXPR__");
    else if (words_match("-dc --device-c -fgpu-rdc -fcuda-rdc", slice_of(word)))
        set_relocatable(flags, "true");
    else if (words_match("-dw --device-w -fno-gpu-rdc", slice_of(word)))
        set_relocatable(flags, "false");
    else if (words_match("-ewp --extensible-whole-program", slice_of(word)))
        define_macro(flags, "__CUDACC_EWP__");
}

// `*value` becomes NULL if it is in the next word.
static const Flag *find_flag(const char *word, const char **value)
{
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        for (const char *const *name = flag->names; *name; name++) {
            if (!string_starts_with(word, *name))
                continue;
            const char *rest = word + strlen(*name);
            *value = *rest ? rest + (*rest == '=') : NULL;
            if (!*rest || *rest == '=' || (flag->joins && word[1] != '-'))
                return flag;
        }
    }
    return NULL;
}

static void take_value(Flags *flags, const Flag *flag, const char *value)
{
    if (!flag->is_list || !flags->takes_lists) {
        flag->take(flags, value);
        return;
    }
    Strings items = words_of_list(flags->arena, slice_of(value));
    VECTOR_EACH (const char *const, item, &items)
        flag->take(flags, *item);
}

// Each word for clang's front end or the preprocessor has a carrier before it, a flag's value too.
static size_t next_value(const char *const *words, size_t count, size_t flag)
{
    return flag + 1 < count && words_match("-Xclang -Xpreprocessor", slice_of(words[flag + 1]))
               ? flag + 2
               : flag + 1;
}

void flags_read(Flags *flags, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count && !words_match("&& || ; |", slice_of(words[i])); i++) {
        const char *value = NULL;
        const Flag *flag = find_flag(
            flags->takes_msvc_flags ? from_msvc(flags->arena, words[i]) : words[i], &value);
        if (!flag && words[i][0] == '@')
            read_response_file(flags, words[i] + 1);
        else if (!flag)
            read_switch(flags, words[i]);
        else if (!value && (i = next_value(words, count, i)) < count)
            value = words[i];
        if (flag && flag->take && value)
            take_value(flags, flag, value);
    }
}

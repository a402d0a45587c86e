// Works out who compiles a file, as what, and for which GPUs.
#include "project/compile_command.h"

#include <ctype.h>
#include <strings.h>

#include "base/os.h"
#include "base/path.h"
#include "project/language.h"

typedef enum {
    DRIVER_UNKNOWN,
    DRIVER_NVCC,
    DRIVER_NVCC_WRAPPER, // Kokkos's, which hands C++ files to nvcc as CUDA
    DRIVER_NVHPC,        // nvc++
    DRIVER_CLANG,
    DRIVER_HIPCC,
    DRIVER_DCC,
} Driver;

typedef struct {
    Flags flags;
    const Catalog *catalog;
    const char *program; // the compiler, as the command names it
    Driver driver;
    Strings gpus;
} Reading;

// A name may go on with a version or an extension, as clang++-19 and nvcc.exe do.
static Driver driver_of(const char *word)
{
    static const struct {
        const char *name;
        Driver driver;
    } DRIVERS[] = {{"nvcc_wrapper", DRIVER_NVCC_WRAPPER},
                   {"nvcc", DRIVER_NVCC},
                   {"nvc++", DRIVER_NVHPC},
                   {"clang", DRIVER_CLANG},
                   {"amdclang", DRIVER_CLANG},
                   {"hipcc", DRIVER_HIPCC},
                   {"dcc", DRIVER_DCC}};
    const char *name = path_name(word);
    if (language_of_name(name) || strchr(word, '='))
        return DRIVER_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(DRIVERS); i++)
        if (strncasecmp(name, DRIVERS[i].name, strlen(DRIVERS[i].name)) == 0 &&
            !isalpha((unsigned char)name[strlen(DRIVERS[i].name)]))
            return DRIVERS[i].driver;
    return DRIVER_UNKNOWN;
}

// Passes over ccache, env, `cd folder &&` and whatever else comes before the first flag.
uint32_t compile_command_find_compiler(const Strings *words)
{
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (driver_of(word))
            return i;
        bool is_cmake_tool = i && string_equals(word, "-E") &&
                             string_equals(path_name(words->items[i - 1]), "cmake");
        if (word[0] == '-' && !is_cmake_tool)
            break;
    }
    return 0;
}

static bool is_amd_style(const char *gpu)
{
    return string_starts_with(gpu, "gfx");
}

// Code for link-time optimisation, such as lto_90, has the PTX of sm_90.
static const char *plain_name(Arena *arena, const char *gpu)
{
    static const char LINK_TIME[] = "lto_";
    return string_starts_with(gpu, LINK_TIME)
               ? string_format(arena, "sm_%s", gpu + strlen(LINK_TIME))
               : gpu;
}

// nvcc's -arch=sm_90a also embeds plain compute_90, for the GPUs that come later.
static void list_gpus(Reading *reading)
{
    Flags *flags = &reading->flags;
    const char *arch = flags->last_arch;
    if (arch) {
        const Target *target =
            catalog_find_target(reading->catalog, slice_of(plain_name(flags->arena, arch)));
        if (target && target->architecture.suffix && !flags->names_code &&
            !(flags->switches & SWITCH_ONE_IMAGE))
            VECTOR_PUSH(flags->arena, &reading->gpus,
                        string_format(flags->arena, "sm_%u", target->architecture.number));
        VECTOR_PUSH(flags->arena, &reading->gpus, arch);
    }
    VECTOR_EACH (const char *const, name, &flags->generated)
        VECTOR_PUSH(flags->arena, &reading->gpus, *name);
    VECTOR_EACH (const char *const, name, &flags->offloaded)
        VECTOR_PUSH(flags->arena, &reading->gpus, *name);
}

// DTK's nvcc also takes sm_75, so the GPU's name proves nothing for NVIDIA.
static bool is_dtk(const Reading *reading)
{
    static const char SHARED_WITH_AMD[] = "gfx906";
    if (reading->driver == DRIVER_DCC || reading->flags.switches & SWITCH_OF_DTK)
        return true;
    for (Slice rest = slice_of(reading->program); rest.length;) {
        Slice folder = slice_split(&rest, '/');
        if (slice_is(folder, "dtk") || slice_starts_with(folder, "dtk-"))
            return true;
    }
    VECTOR_EACH (const char *const, gpu, &reading->gpus)
        if (is_amd_style(*gpu) && (reading->driver == DRIVER_NVCC ||
                                   (!string_equals(*gpu, SHARED_WITH_AMD) &&
                                    catalog_find_target(reading->catalog, slice_of(*gpu)))))
            return true;
    return false;
}

// Keeps them oldest first, in whatever order the command has them.
static void add_target(Reading *reading, const Target *target)
{
    Targets *targets = &reading->flags.command->targets;
    if (targets_find(targets, slice_of(target->name)))
        return;
    VECTOR_PUSH(reading->flags.arena, targets, target);
    for (const Target **at = VECTOR_LAST(targets);
         at > targets->items && at[-1]->architecture.number > target->architecture.number; at--) {
        at[0] = at[-1];
        at[-1] = target;
    }
}

typedef enum { SET_OLDEST, SET_MAJOR, SET_ALL } GpuSet;

// What the newest nvcc means by no -arch, by all-major and by all.
static void add_set(Reading *reading, GpuSet set)
{
    const Release *newest = catalog_newest_release(reading->catalog);
    bool is_oldest = true;
    VECTOR_EACH (const Target *const, each, &reading->catalog->targets) {
        Architecture architecture = (*each)->architecture;
        if (!string_starts_with((*each)->name, "sm_") || architecture.suffix ||
            !release_generates(newest, *each))
            continue;
        if (is_oldest || set == SET_ALL || (set == SET_MAJOR && architecture.number % 10 == 0))
            add_target(reading, *each);
        is_oldest = false;
    }
}

static void add_gpu(Reading *reading, const char *name)
{
    Arena *arena = reading->flags.arena;
    name = plain_name(arena, name);
    const Target *target = catalog_find_target(reading->catalog, slice_of(name));
    if (!target)
        target = catalog_future_target(reading->catalog, arena, slice_of(name));
    if (target)
        add_target(reading, target);
    else if (string_equals(name, "all") || string_equals(name, "all-major"))
        add_set(reading, string_equals(name, "all") ? SET_ALL : SET_MAJOR);
    else
        VECTOR_PUSH(
            arena, &reading->flags.command->warnings,
            string_equals(name, "native")
                ? "it does not say which GPU \"native\" is; name that with --target, or "
                  "with target in .ptx-tidy"
                : string_format(arena, "its target %s is unknown and not checked for", name));
}

static void add_nvidia_targets(Reading *reading)
{
    VECTOR_EACH (const char *const, gpu, &reading->gpus)
        add_gpu(reading, *gpu);
    // The wrapper's default differs from one copy of the script to the next.
    if (reading->gpus.count || reading->driver == DRIVER_NVCC_WRAPPER)
        return;
    if (reading->driver == DRIVER_NVHPC)
        add_gpu(reading, "native");
    else if (reading->flags.command->toolchain.compiler == COMPILER_CLANG)
        add_gpu(reading, "sm_52");
    else
        add_set(reading, SET_OLDEST);
}

static void add_dcu_targets(Reading *reading, bool is_hip)
{
    VECTOR_EACH (const char *const, gpu, &reading->gpus)
        if (is_amd_style(*gpu) && catalog_find_target(reading->catalog, slice_of(*gpu)))
            add_gpu(reading, *gpu);
    if (!reading->flags.command->targets.count)
        add_gpu(reading, "dcu-wave64");
    if (is_hip)
        flags_read(&reading->flags, (const char *[]){"-D__HIPCC__", "-D__HIP_PLATFORM_AMD__"}, 2);
}

// mpicxx and Kokkos's launcher hide the wrapper, and only nvcc's flags give it away.
static bool takes_cpp_for_cuda(const Reading *reading)
{
    const Flags *flags = &reading->flags;
    if (reading->driver == DRIVER_NVHPC)
        return flags->switches & SWITCH_NVHPC_GPU;
    bool names_gpu =
        flags->generated.count ||
        (flags->last_arch && catalog_find_target(reading->catalog, slice_of(flags->last_arch)));
    return reading->driver == DRIVER_NVCC_WRAPPER || (!reading->driver && names_gpu);
}

// What -x would say.
static const char *language_of(const Reading *reading, const char *file)
{
    if (reading->flags.language)
        return reading->flags.language;
    if (string_ends_with(file, ".hip") ||
        (reading->driver >= DRIVER_HIPCC && language_of_name(file) == LANGUAGE_SOURCE))
        return "hip";
    bool is_cpp = language_of_name(file) == LANGUAGE_SOURCE || string_ends_with(file, ".C");
    return string_ends_with(file, ".cu") || (is_cpp && takes_cpp_for_cuda(reading)) ? "cu" : "c++";
}

// hipcc is nvcc on NVIDIA's platform, and a script with any name may be either compiler.
static Compiler compiler_of(const Reading *reading, const char *language)
{
    const Flags *flags = &reading->flags;
    if ((reading->driver && reading->driver < DRIVER_CLANG) || flags->last_arch ||
        flags->generated.count)
        return COMPILER_NVCC;
    return reading->driver || flags->offloaded.count || !string_equals(language, "cu")
               ? COMPILER_CLANG
               : COMPILER_NVCC;
}

static void choose_targets(Reading *reading, const char *language)
{
    bool is_hip = string_equals(language, "hip");
    if (reading->flags.switches & SWITCH_NO_DEVICE_CODE ||
        !(is_hip || string_equals(language, "cu") || string_equals(language, "cuda")))
        return;
    list_gpus(reading);
    bool is_for_amd = reading->gpus.count ? is_amd_style(reading->gpus.items[0]) : is_hip;
    is_for_amd |= is_hip && reading->flags.offloaded.count &&
                  string_equals(reading->flags.offloaded.items[0], "native");
    if (is_dtk(reading))
        add_dcu_targets(reading, is_hip);
    else if (!is_for_amd)
        add_nvidia_targets(reading);
    else
        return;
    reading->flags.command->has_ptx = true;
}

static bool runs_on_windows(const char *program)
{
    const char *extension = strrchr(program, '.');
    return OS_IS_WINDOWS || (extension && strcasecmp(extension, ".exe") == 0);
}

CompileCommand compile_command_read(Arena *arena, const Catalog *catalog, const char *folder,
                                    const char *file, const Strings *words)
{
    CompileCommand command = {.file = file, .toolchain = {.is_complete = true}};
    if (!words->count)
        return command;
    uint32_t first = compile_command_find_compiler(words);
    Reading reading = {.flags = {arena, folder, &command},
                       .catalog = catalog,
                       .program = words->items[first],
                       .driver = driver_of(words->items[first])};
    reading.flags.takes_lists = reading.driver == DRIVER_NVCC;
    reading.flags.takes_msvc_flags = runs_on_windows(reading.program);
    if (reading.flags.takes_msvc_flags)
        flags_read(&reading.flags, (const char *[]){"-D_WIN32"}, 1);
    flags_read(&reading.flags, words->items + first + 1, words->count - first - 1);

    const char *language = language_of(&reading, file);
    command.toolchain.compiler = compiler_of(&reading, language);
    command.toolchain.is_debug =
        (reading.flags.switches & (SWITCH_DEBUG | SWITCH_OPTIMIZED)) == SWITCH_DEBUG;
    command.toolchain.keeps_functions = reading.flags.switches & SWITCH_KEEPS_FUNCTIONS;
    choose_targets(&reading, language);
    return command;
}

// The macros that are defined before a source starts: the compiler's, the target's and the flags'.
#include "base/os.h"
#include "host/cuda/preprocessor.h"

// In these lists, each macro is NAME=VALUE, or NAME for the value 1. Those of g++ on x86-64 Linux:
static const char LINUX[] =
    "__GNUC__=12 __GNUG__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __STDC__ __ELF__ __linux__ "
    "__linux __gnu_linux__ __unix__ __unix __x86_64__ __x86_64 __amd64__ __amd64 __LP64__ _LP64 "
    "__WORDSIZE=64 __CHAR_BIT__=8 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 "
    "__BYTE_ORDER__=1234 __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_LONG__=8 "
    "__SIZEOF_LONG_LONG__=8 __SIZEOF_INT128__=16 __SIZEOF_POINTER__=8 __SIZEOF_SIZE_T__=8 "
    "__SIZEOF_PTRDIFF_T__=8 __SIZEOF_WCHAR_T__=4 __SIZEOF_WINT_T__=4 __SIZEOF_FLOAT__=4 "
    "__SIZEOF_DOUBLE__=8 __SIZEOF_LONG_DOUBLE__=16 __SIZEOF_FLOAT128__=16 "
    "LONG_MAX=0x7fffffffffffffffL __LONG_MAX__=0x7fffffffffffffffL ULONG_MAX=0xffffffffffffffffUL";

// Those of Visual Studio 2022 on x64, with its own keywords. An empty comment stands for a space.
static const char WINDOWS[] =
    "_WIN64 _MSC_VER=1940 _MSC_FULL_VER=194033811 _MSC_BUILD=0 _MSC_EXTENSIONS _M_X64=100 "
    "_M_AMD64=100 _MT _INTEGRAL_MAX_BITS=64 _MSVC_LANG=__cplusplus LONG_MAX=0x7fffffffL "
    "ULONG_MAX=0xffffffffUL __int8=char __int16=short __int32=int __int64=long/**/long "
    "__forceinline=inline __cdecl= __stdcall= __pragma(text)=";

// Those of any host, and what the headers that nvcc always includes would add.
static const char COMMON[] =
    "__CUDACC__ __STDC_HOSTED__ CHAR_BIT=8 __cpp_lambdas=200907L "
    "__cpp_variadic_templates=200704L __cpp_rvalue_references=200610L "
    "_CG_ASM_PTR_CONSTRAINT=\"l\" __CUDA_ARCH_HAS_FEATURE__(name)=__CUDA_ARCH_FEAT_##name "
    "__CUDA_HAS_ARCH_SPECIFIC(n)=(__CUDA_ARCH_SPECIFIC__==n*10) "
    "__CUDA_HAS_ARCH_FAMILY_SPECIFIC(n)=(__CUDA_ARCH_FAMILY_SPECIFIC__==1010?n==101:"
    "n!=101&&__CUDA_ARCH_FAMILY_SPECIFIC__>=n*10&&__CUDA_ARCH_FAMILY_SPECIFIC__<n*10+100)";

// Each name stands for NAME_MAX of <stdint.h> or <limits.h>, and for the compiler's __NAME_MAX__.
static const struct {
    const char *value, *names;
} MAXIMA[] = {
    {"0x7f", "INT8 SCHAR"},
    {"0xff", "UINT8 UCHAR"},
    {"0x7fff", "INT16 SHRT"},
    {"0xffff", "UINT16 USHRT"},
    {"0x7fffffff", "INT32 INT"},
    {"0xffffffffU", "UINT32 UINT"},
    {"0x7fffffffffffffffL", "INT64 INTPTR INTMAX PTRDIFF LLONG LONG_LONG"},
    {"0xffffffffffffffffUL", "UINT64 UINTPTR UINTMAX SIZE ULLONG"},
};

uint8_t host_long_size(const Toolchain *toolchain)
{
    // On Windows, a source without flags may be meant for this computer or for a Linux one.
    uint8_t size = OS_IS_WINDOWS ? 0 : 8;
    VECTOR_EACH (const MacroFlag, flag, &toolchain->macros)
        if (slice_is((Slice){flag->text, strcspn(flag->text, "=")}, "_WIN32"))
            size = flag->is_undefined ? 8 : 4;
    return size;
}

bool is_flag_macro(const Name *name)
{
    return words_match("__CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__ __CUDACC_RDC__ "
                       "__CUDACC_DEBUG__",
                       name_slice(name));
}

bool is_foreign_macro(const Name *name)
{
    return words_match(
        "__CUDACC_* __CUDA_ARCH* __CUDA__* __NVCC* __NVCOMPILER* _NVHPC* __PGI* __clang* __INTEL* "
        "_MSC_* _WIN* _M_* __APPLE* __ANDROID* __HIP* __AMDGCN* __gfx* __GFX* __SYCL* __MUSA* "
        "__x86* __i386* __amd64* __SSE* __AVX* __aarch64* __arm* __ARM* __riscv* __powerpc* __ppc* "
        "__PPC* __s390* __mips* __loong* __wasm* __hexagon* __has_* __cpp_* DOXYGEN* __DOXYGEN*",
        name_slice(name));
}

// As it would follow #define.
static const char *definition_of(Arena *arena, const char *flag)
{
    Slice value = {flag, strcspn(flag, "\r\n")};
    bool has_value = memchr(flag, '=', value.length);
    Slice name = slice_split(&value, '=');
    if (!has_value)
        value = slice_of("1");
    return string_format(arena, "%.*s %.*s ", SLICE_ARGS(name), SLICE_ARGS(value));
}

static const char *standard_date(unsigned standard)
{
    static const char *const DATES[] = {
        [3] = "199711", [11] = "201103", [14] = "201402", [20] = "202002", [23] = "202302"};
    return standard < COUNT_OF(DATES) && DATES[standard] ? DATES[standard] : "201703";
}

static void write_definitions(Text *text, const char *list)
{
    WORDS_EACH (flag, list)
        text_format(text, "#define %s\n",
                    definition_of(text->arena, slice_copy(text->arena, flag)));
}

static void write_language(Text *text, const char *date)
{
    write_definitions(text, COMMON);
    for (size_t i = 0; i < COUNT_OF(MAXIMA); i++)
        WORDS_EACH (name, MAXIMA[i].names)
            text_format(text, "#define %.*s_MAX %s\n#define __%.*s_MAX__ %s\n", SLICE_ARGS(name),
                        MAXIMA[i].value, SLICE_ARGS(name), MAXIMA[i].value);
    text_format(text, "#define __cplusplus %sL\n", date);
    if (strcmp(date, "2017") > 0)
        write_definitions(text, "__cpp_if_constexpr=201606L __cpp_constexpr=201603L "
                                "__cpp_inline_variables=201606L __cpp_fold_expressions=201603L "
                                "__cpp_variable_templates=201304L");
}

static void write_compiler(Text *text, const Toolchain *toolchain, const Release *release)
{
    unsigned major = release->number / 10, minor = release->number % 10;
    write_definitions(text, host_long_size(toolchain) == 4 ? WINDOWS : LINUX);
    write_language(text, standard_date(toolchain->standard));
    text_format(text, "#define CUDART_VERSION %u\n", major * 1000 + minor * 10);
    text_format(text, "#define CUDA_VERSION %u\n", major * 1000 + minor * 10);
    // CCCL's generated headers include nothing, and would otherwise be tried with any version.
    text_format(text, "#define __cccl_ptx_isa %u\n", release->highest_version * 10);
    write_definitions(text, "_LIBCUDA_PTX_ARCH_SPECIFIC()=__CUDA_ARCH_SPECIFIC__");
    if (toolchain->compiler == COMPILER_CLANG)
        text_append_string(text, "#define __clang__ 1\n#define __clang_major__ 19\n"
                                 "#define __clang_minor__ 1\n#define __CUDA__ 1\n"
                                 "#define __NVPTX__ 1\n");
    else
        text_format(text,
                    "#define __NVCC__ 1\n#define __CUDACC_VER_MAJOR__ %u\n"
                    "#define __CUDACC_VER_MINOR__ %u\n#define __CUDACC_VER_BUILD__ 0\n"
                    "#define __CUDA_API_VER_MAJOR__ %u\n#define __CUDA_API_VER_MINOR__ %u\n",
                    major, minor, major, minor);
    if (toolchain->is_relocatable)
        text_append_string(text, "#define __CUDACC_RDC__ 1\n");
    if (toolchain->is_debug)
        text_append_string(text, "#define __CUDACC_DEBUG__ 1\n");
}

static Macros macros_of(Preprocessor *pp, const Target *target)
{
    Macros macros = {0};
    bool is_clang = pp->request->toolchain->compiler == COMPILER_CLANG;
    Strings flags = target_macros(target, pp->arena);
    VECTOR_EACH (const char *, flag, &flags) {
        if (is_clang && strstr(*flag, "_SPECIFIC__"))
            continue;
        const Macro *macro = macro_from_text(pp, definition_of(pp->arena, *flag));
        if (macro)
            VECTOR_PUSH(pp->arena, &macros, macro);
    }
    return macros;
}

void predefine(Preprocessor *pp)
{
    const ReadRequest *request = pp->request;
    Text text = {.arena = pp->arena};
    write_compiler(&text, request->toolchain, request->release);
    VECTOR_EACH (const MacroFlag, flag, &request->toolchain->macros)
        text_format(&text, "#%s %s\n", flag->is_undefined ? "undef" : "define",
                    definition_of(pp->arena, flag->text));
    VECTOR_EACH (const char *, path, &request->toolchain->forced_includes)
        text_format(&text, "#include \"%s\"\n", *path);
    // Keeping it keeps its macros, and so the values of the conditions that ask about them.
    Files *files = pp->files;
    void **prelude = map_slot(files->arena, &files->preludes, key_with_text(0, text_slice(&text)));
    if (!*prelude) {
        *prelude =
            files_cut_source(files, files->arena,
                             source_from_text(files->arena, "<command line>", text_slice(&text)));
        files->size += text.length;
    }
    pp->prelude = *prelude;

    pp->target_macros = ARENA_NEW_ARRAY(pp->arena, Macros, request->target_count);
    pp->setting = request->toolchain->compiler + 1;
    for (uint32_t i = 0; i < request->target_count; i++) {
        pp->target_macros[i] = macros_of(pp, request->targets[i]);
        pp->setting = key_with_text(pp->setting, slice_of(request->targets[i]->name));
    }
}

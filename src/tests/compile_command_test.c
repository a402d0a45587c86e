// What compile commands come to, in the spellings of each compiler.
#include "project/compile_command.h"
#include "project/words.h"
#include "tests/suite.h"

typedef struct {
    const char *command; // its last word is the file
    const char *meaning;
} Example;

static const Example EXAMPLES[] = {
    {"nvcc a.cu", "nvcc sm_75"},
    {"ccache sccache /cuda/bin/nvcc -arch sm_80 a.cu", "nvcc sm_80"},
    {"cd . && cmake -E env CC=clang nvcc -ccbin clang -o clang a.cu", "nvcc sm_75"},
    {"nvcc -arch=sm_80 --gpu-architecture=compute_86 -code=sm_90 a.cu", "nvcc sm_86"},
    {"nvcc \"--generate-code=arch=compute_90,code=[compute_90,sm_90]\" "
     "-gencode arch=compute_75,code=sm_86 -gencode=code=\\\"sm_80,lto_80\\\",arch=compute_80 a.cu",
     "nvcc sm_75 sm_80 sm_90"},
    {"nvcc -arch=sm_90a -c a.cu", "nvcc sm_90 sm_90a"},
    {"nvcc -arch=lto_90a -dc a.cu", "nvcc sm_90 sm_90a rdc"},
    {"nvcc -arch=sm_90a --optix-ir a.cu", "nvcc sm_90a"},
    {"nvcc -arch=sm_100f -cubin a.cu", "nvcc sm_100f"},
    {"nvcc -arch=compute_90a --gpu-code sm_90a -c a.cu", "nvcc sm_90a"},
    {"nvcc -arch=lto_90 -dc -G -std=c++20 a.cu", "nvcc sm_90 c++20 rdc debug"},
    {"nvcc -arch=all-major a.cu", "nvcc sm_75 sm_80 sm_90 sm_100 sm_110 sm_120"},
    {"nvcc -arch=all a.cu",
     "nvcc sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_100 sm_103 sm_107 sm_110 sm_120 sm_121"},
    {"nvcc -arch=native a.cu", "nvcc ?"},
    {"nvcc -arch=sm_80 -gencode arch=compute_990,code=sm_990 a.cu", "nvcc sm_80 ?"},
    {"nvcc -I\"a b\" -I /c,d --include-path=e -isystem=f -isystem g -include h.h a.cu",
     "nvcc sm_75 -I/p/a b -I/c -I/p/d -I/p/e -S/p/f -S/p/g -Fh.h"},
    {"nvcc -DS=\\\".gpu\\\" -D=B=6 --define-macro C -DA=1,E=2 -DL=1\\\\,2 -U A a.cu",
     "nvcc sm_75 -DS=\".gpu\" -DB=6 -DC -DA=1 -DE=2 -DL=1,2 -UA"},
    {"nvcc -Xcompiler -DH=3,-fPIC --compiler-options='-Ii -G' -Xptxas -DNO -rdc=true a.cu",
     "nvcc sm_75 -I/p/i -DH=3 rdc"},
    {"nvcc -rdc true --relocatable-device-code=false -x cu a.cpp", "nvcc sm_75"},
    {"nvcc -DA && echo -DB a.cu", "nvcc sm_75 -DA"},
    {"nvcc -optf absent.rsp a.cu", "nvcc sm_75 ?"},
    {"./compile.sh -arch=sm_86 a.cu", "nvcc sm_86"},
    {"nvcc a.cpp", "none"},
    {"nvcc.exe -Xcompiler \"/EHsc /DA=1 /U B /I /Users/i /FIh.h /external:Is /std:c++20\" a.cu",
     "nvcc sm_75 -I/Users/i -S/p/s -Fh.h -D_WIN32 -DA=1 -UB c++20"},
    {"ccache.exe NVCC.EXE /DA=1 /Ii -U_WIN32 a.cu", "nvcc sm_75 -I/p/i -D_WIN32 -DA=1 -U_WIN32"},
    {"nvcc /DA=1 /Ii a.cu", "nvcc sm_75"},
    {"nvcc -G -dopt on a.cu", "nvcc sm_75"},
    {"nvcc --dopt=on --device-debug --keep-device-functions a.cu", "nvcc sm_75 keep"},
    {"nvcc -Wp,-DA=1,-UB,-I,i -Xcompiler -Wp\\\\,-DC -ewp a.cu",
     "nvcc sm_75 -I/p/i -DA=1 -UB -DC -D__CUDACC_EWP__"},
    {"/kokkos/bin/nvcc_wrapper -arch=sm_80 -DA=1,2 -xHost a.cpp", "nvcc sm_80 -DA=1,2"},
    {"nvcc_wrapper a.cc", "nvcc"},
    {"nvcc_wrapper --host-only a.cpp", "none"},
    {"nvcc_wrapper -arch=sm_80 a.c", "none"},
    {"mpicxx -DKOKKOS_DEPENDENCE -arch=sm_90 a.cpp", "nvcc sm_90 -DKOKKOS_DEPENDENCE"},
    {"c++ -arch arm64 a.cpp", "none"},
    {"nvc++ -cuda -gpu=cc80,cc90,managed,rdc a.cpp", "nvcc sm_80 sm_90 rdc"},
    {"nvc++ -stdpar a.cpp", "nvcc ?"},
    {"nvc++ -gpu=sm_86 a.cu", "nvcc sm_86"},
    {"nvc++ -stdpar=multicore a.cpp", "none"},
    {"clang++ -Xpreprocessor -include -Xpreprocessor h.h -isystem-after s -x c++ -x none a.cu",
     "clang sm_52 -S/p/s -Fh.h"},
    {"nvcc -x c++ a.cu", "none"},
    {"g++ -E -x c++ a.cu", "none"},

    {"clang++-19 a.cu", "clang sm_52"},
    {"clang++ -xcuda --offload-arch=sm_80,sm_90 --cuda-gpu-arch=sm_86 --no-offload-arch=sm_80 "
     "-DA=1,2 -Xarch_host -DB -Xarch_device -DC -std=gnu++2a -fgpu-rdc a.cpp",
     "clang sm_86 sm_90 -DA=1,2 -DC c++20 rdc"},
    {"c++ -x cuda --cuda-gpu-arch=sm_80 -DA=1,2 a.cpp", "clang sm_80 -DA=1,2"},
    {"clang++ -Xclang -include-pch -Xclang h.pch -Xclang -include -Xclang h.h -Xclang -DA a.cu",
     "clang sm_52 -Fh.h -DA"},
    {"clang++ --cuda-host-only a.cu", "none"},
    {"clang++ a.cpp", "none"},

    {"hipcc --offload-arch=gfx90a:xnack- a.cu", "none"},
    {"hipcc --offload-arch=gfx906 a.cpp", "none"},
    {"clang++ -x hip a.cu", "none"},
    {"hipcc --gpu-architecture=sm_80 a.cpp", "nvcc sm_80"},
    {"/opt/dtk/cuda/cuda-12/bin/nvcc -arch=sm_75 a.cu", "nvcc dcu-wave64"},
    {"nvcc -arch=gfx906 a.cu", "nvcc gfx906"},
    {"dcc -x cuda a.cu", "clang dcu-wave64"},
    {"/opt/dtk-25.04/bin/hipcc --offload-arch=gfx906 --offload-arch=gfx928 a.cpp",
     "clang gfx906 gfx928 -D__HIPCC__ -D__HIP_PLATFORM_AMD__"},
    {"hipcc --offload-arch=gfx936:sramecc+ a.hip",
     "clang gfx936 -D__HIPCC__ -D__HIP_PLATFORM_AMD__"},
};

static void describe_paths(Text *out, const char *flag, const Strings *paths)
{
    VECTOR_EACH (const char *const, path, paths)
        text_format(out, " %s%s", flag, *path);
}

static const char *describe(Arena *arena, const CompileCommand *command)
{
    if (!command->has_ptx)
        return "none";
    const Toolchain *toolchain = &command->toolchain;
    Text out = {.arena = arena};
    text_append_string(&out, toolchain->compiler == COMPILER_CLANG ? "clang" : "nvcc");
    VECTOR_EACH (const Target *const, target, &command->targets)
        text_format(&out, " %s", (*target)->name);
    describe_paths(&out, "-I", &toolchain->include_folders);
    describe_paths(&out, "-S", &toolchain->system_folders);
    describe_paths(&out, "-F", &toolchain->forced_includes);
    VECTOR_EACH (const MacroFlag, macro, &toolchain->macros)
        text_format(&out, " -%c%s", macro->is_undefined ? 'U' : 'D', macro->text);
    if (toolchain->standard)
        text_format(&out, " c++%u", toolchain->standard);
    text_append_string(&out, toolchain->keeps_functions ? " keep" : "");
    text_format(&out, "%s%s%s", toolchain->is_relocatable ? " rdc" : "",
                toolchain->is_debug ? " debug" : "", command->warnings.count ? " ?" : "");
    return text_string(&out);
}

START_TEST(commands_are_understood)
{
    Strings words = {0};
    ck_assert(words_of_command(test_arena, slice_of(EXAMPLES[_i].command), &words));
    CompileCommand command = compile_command_read(test_arena, catalog_load(test_arena), "/p",
                                                  *VECTOR_LAST(&words), &words);
    ck_assert_str_eq(describe(test_arena, &command), EXAMPLES[_i].meaning);
}
END_TEST

START_TEST(words_are_cut_as_a_shell_does)
{
    Strings words = {0};
    ck_assert(
        words_of_command(test_arena, slice_of(" a\\ b '\\c\"' \"\\\"\\d\"e '' \\\n f"), &words));
    ck_assert_str_eq(string_join(test_arena, &words, "and"), "a b, \\c\", \"\\de,  and f");
    ck_assert(!words_of_command(test_arena, slice_of("a 'b"), &words));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, commands_are_understood, 0, COUNT_OF(EXAMPLES));
    tcase_add_test(tests, words_are_cut_as_a_shell_does);
}

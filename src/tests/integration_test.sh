#!/bin/bash
# ptx-tidy inside other tools: CMake, pre-commit and GitHub Actions.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

good=$root/examples/increment.ptx
bad=$root/examples/distance.ptx

# configure_project LANGUAGES [OPTION]...: the rest of CMakeLists.txt is on standard input.
configure_project() {
    needs cmake
    printf 'cmake_minimum_required(VERSION 3.19)\nproject(user %s)\n' "$1" >CMakeLists.txt
    echo 'find_package(PtxTidy REQUIRED)' >>CMakeLists.txt
    cat >>CMakeLists.txt
    cmake -B build -DPtxTidy_DIR="$root/src/packaging" -DPTX_TIDY_EXECUTABLE="$tidy" "${@:2}" >log 2>&1 ||
        fail "$(cat log)"
}

# expect_outcome passes|fails COMMAND...
expect_outcome() {
    local outcome=passes
    MAKEFLAGS='' "${@:2}" >out 2>&1 || outcome=fails
    [ $outcome = "$1" ] || fail "${*:2} $outcome: $(cat out)"
}

test_cmake_passes_on_the_architectures() {
    cp "$good" 'my kernel.ptx'
    configure_project NONE <<'CMAKE'
foreach(name new old)
  add_library(${name} INTERFACE "my kernel.ptx")
  ptx_tidy_check(${name} OPTIONS --format=short)
endforeach()
set_target_properties(new PROPERTIES CUDA_ARCHITECTURES "80-real;90a-virtual;999")
set_target_properties(old PROPERTIES CUDA_ARCHITECTURES "75;80")
CMAKE
    expect_text log "Checking without --target=sm_999"
    expect_outcome passes cmake --build build
    expect_outcome passes cmake --build build --target new-ptx-tidy
    expect_outcome fails cmake --build build --target ptx-tidy
    expect_text out "(for sm_75)"
}

test_cmake_passes_on_separable_compilation() {
    { print_header && printf '.extern .func elsewhere();\n.entry k() { call elsewhere; }\n'; } >k.ptx
    configure_project NONE <<'CMAKE'
foreach(name whole separable)
  add_library(${name} INTERFACE k.ptx)
  ptx_tidy_check(${name})
endforeach()
set_target_properties(separable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
CMAKE
    expect_outcome passes cmake --build build --target separable-ptx-tidy
    expect_outcome fails cmake --build build --target whole-ptx-tidy
    expect_text out elsewhere
}

test_cmake_makes_generated_ptx_first() {
    cp "$bad" template
    configure_project NONE <<'CMAKE'
set(made ${CMAKE_BINARY_DIR}/made.ptx)
add_custom_command(OUTPUT ${made} COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/template ${made})
add_library(kernels INTERFACE)
ptx_tidy_check(kernels ALL FILES ${made})
CMAKE
    expect_outcome fails cmake --build build
    expect_text out "made.ptx:15:13: error"
}

write_cuda_project() {
    mkdir 'my include'
    echo '#define OPCODE "mov"' >'my include/opcode.h'
    cat >k.cu <<'CUDA'
#include <opcode.h>
__global__ void k(int *p)
{
#if WIDTH == 16
    asm(OPCODE ".u16 %0, 1;" : "=r"(*p));
#else
    asm(OPCODE ".u32 %0, 1;" : "=r"(*p));
#endif
}
CUDA
    cat <<'CMAKE'
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE "my include")
foreach(width 16 32)
  add_library(k${width} OBJECT k.cu)
  target_link_libraries(k${width} headers)
  target_compile_definitions(k${width} PRIVATE UNUSED WIDTH=${width})
  set_target_properties(k${width} PROPERTIES CUDA_ARCHITECTURES 80)
  ptx_tidy_check(k${width})
endforeach()
CMAKE
}

test_cmake_passes_on_includes_and_definitions() {
    # The source stands for C, so that no CUDA toolkit is needed.
    { write_cuda_project && echo 'set_source_files_properties(k.cu PROPERTIES LANGUAGE C)'; } |
        configure_project C
    expect_outcome passes cmake --build build --target k32-ptx-tidy
    expect_outcome fails cmake --build build --target k16-ptx-tidy
    expect_text out "k.cu:5:"
}

check_the_ptx_that_nvcc_makes() {
    { write_cuda_project && echo 'set_target_properties(k16 k32 PROPERTIES CUDA_PTX_COMPILATION ON)'; } |
        configure_project CUDA -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_ARCHITECTURES=80
    expect_outcome passes cmake --build build --target k32-ptx-tidy
    expect_outcome fails cmake --build build --target k16-ptx-tidy
    expect_text out "k.cu:5:"
    expect_text out "k.ptx:"
}

test_cmake_puts_wrap_before_the_launcher() {
    configure_project NONE <<'CMAKE'
set(CMAKE_CUDA_COMPILER_LAUNCHER ccache)
add_library(one INTERFACE)
ptx_tidy_wrap(one)
ptx_tidy_wrap(OPTIONS --fail)
ptx_tidy_wrap()
get_target_property(own one CUDA_COMPILER_LAUNCHER)
message("<${own}> <${CMAKE_CUDA_COMPILER_LAUNCHER}>")
CMAKE
    expect_text log "<$tidy;wrap> <$tidy;wrap;--fail;ccache>"
}

test_cmake_checks_as_nvcc_builds() {
    [ -n "${NVCC:-}" ] || skip "NVCC does not name a compiler"
    cp "$root/testdata/binary/scale.cu" .
    configure_project CUDA -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_ARCHITECTURES=80-real <<'CMAKE'
ptx_tidy_wrap(OPTIONS --fail -Werror)
add_library(kernels scale.cu)
CMAKE
    for _ in first again; do
        expect_outcome fails cmake --build build
        expect_text out "scale.cu:6:5: warning"
    done
}

test_the_action_sets_up_wrap_for_later_steps() {
    local action=(env EXECUTABLE="$tidy" WRAP=true GITHUB_ENV=variables GITHUB_PATH=paths
        CMAKE_CUDA_COMPILER_LAUNCHER=ccache)
    expect_outcome fails "${action[@]}" ARGS=--fial "$root/src/packaging/action.sh"
    [ ! -e variables ]
    expect_outcome passes "${action[@]}" "$root/src/packaging/action.sh"
    expect_text variables 'ptx-tidy;wrap;--format=github;--fail;ccache'
    expect_text variables 'ptx-tidy wrap --format=github --fail nvcc'
    [ -x "$(cat paths)/ptx-tidy" ]
}

test_the_pre_commit_hook() {
    needs git pre-commit
    export PATH=$build:$PATH PRE_COMMIT_HOME=$PWD/cache
    mkdir hooks user
    cp "$root/.pre-commit-hooks.yaml" hooks
    (cd hooks && commit_all)
    cd user
    cat >.pre-commit-config.yaml <<YAML
repos:
  - repo: $PWD/../hooks
    rev: $(git -C ../hooks rev-parse HEAD)
    hooks: [{id: ptx-tidy-system, args: [--fix]}]
YAML
    printf 'ret\xef\xbc\x9b\n' | print_kernel >'my kernel.ptx'
    cp "$bad" notes.txt
    commit_all
    expect_outcome fails pre-commit run --all-files
    expect_text out "files were modified by this hook"
    expect_outcome passes pre-commit run --all-files
    cp "$bad" 'my kernel.ptx'
    expect_outcome fails pre-commit run --all-files
    expect_text out "my kernel.ptx:15:13: error"
    { cat "$good" && echo '// ptx-tidy: disable-line'; } >'my kernel.ptx'
    expect_outcome passes pre-commit run --all-files
    expect_text out "[invalid-suppression]"
    echo '__device__ void f() { asm volatile("membarr.gl;"); }' | tee a.h >b.hpp
    expect_outcome fails pre-commit run --files a.h b.hpp
    expect_text out "2 errors in 2 files"
}

test_the_action_annotates_and_writes_sarif() {
    local action=(env EXECUTABLE="$tidy" SARIF_FILE=found.sarif)
    cp "$good" .
    expect_outcome passes "${action[@]}" "$root/src/packaging/action.sh"
    # shellcheck disable=SC2016 # the action must not expand it either
    local name='$(touch ran) a.ptx'
    cp "$bad" "$name"
    expect_outcome fails "${action[@]}" ARGS="-arch sm_90"$'\n'"'$name'" "$root/src/packaging/action.sh"
    expect_text out "::error file=$name,line=15,"
    [ "$(jq -r '.runs[0].results[0].properties.targets[0]' found.sarif)" = sm_90 ]
    [ ! -e ran ]
    expect_outcome fails "${action[@]}" ARGS="--format short ." "$root/src/packaging/action.sh"
    [ "$(jq '.runs[0].results | length' found.sarif)" = 1 ]
    for arguments in --no-such-option absent.ptx; do
        expect_outcome fails "${action[@]}" ARGS=$arguments "$root/src/packaging/action.sh"
        [ ! -e found.sarif ]
    done
}

[ -z "${NVCC:-}" ] || run_test "CMake checks the PTX that nvcc makes" check_the_ptx_that_nvcc_makes
run_test_functions
finish

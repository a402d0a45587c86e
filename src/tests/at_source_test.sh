#!/bin/bash
# Findings in compiled PTX, traced to the source through .loc.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# expect_json FILTER VALUE: what jq makes of the last output.
expect_json() {
    local actual
    actual=$(jq -rc "$1" out)
    [ "$actual" = "$2" ] || fail "$1 is $actual, not $2"
}

places='map("\(.file):\(.line):\(.column)") | join(" ")'

print_strings() {
    printf '.section .debug_str {\nname: .b8 0\n}\n'
}

test_json_gives_the_chain_of_inlining_for_findings_and_notes() {
    needs jq
    {
        print_kernel <<'END'
.loc 1 30 5
.reg .b32 r;
.loc 1 40 9
.loc 2 20 3, function_name name, inlined_at 1 40 9
.loc 2 0 7, function_name name, inlined_at 2 20 3
.loc 2 10 0, function_name name, inlined_at 2 0 7
.reg .b32 r;
END
        printf '.file 1 "main.cu"\n.file 2 "tile.cuh"\n'
        print_strings
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json ".diagnostics[0].source | $places" 'tile.cuh:10:0 tile.cuh:20:3 main.cu:40:9'
    expect_json ".diagnostics[0].notes[0].source | $places" 'main.cu:30:5'
    expect_status 1 a.ptx
    expect_text out 'compiled from tile.cuh:10, inlined at main.cu:40:9'
    expect_text out 'declared here (from main.cu:30:5)'
}

# expect_callers COMMENT PLACES
expect_callers() {
    {
        printf '.loc 1 3 0\n.loc 2 170 27\t// %s\r\nbra nowhere;\n' "$1" | print_kernel
        printf '.file %s\n' '1 "app/main.py"' '2 "lib/sum.py"' '3 "app/my sum.py"' '4 "a/x.py"' '5 "b/x.py"'
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json ".diagnostics[0].source | $places" "lib/sum.py:170:27$2"
}

test_triton_gives_the_chain_in_a_comment() {
    needs jq
    expect_callers 'sum.py:170:27' ''
    expect_callers 'sum.py:170:27 @[ sum.py:191:40 @[ main.py:16 ] ]' ' lib/sum.py:191:40 app/main.py:16:0'
    expect_callers 'sum.py:170:27 @[ my sum.py:5:1 @[ renamed.py:7:2 ] ]' ' app/my sum.py:5:1 app/main.py:7:2'
    expect_callers 's @[ x.py:5:1 @[ b/x.py:6:1 @[ sum.py:0:9 @[ main.py:7:2 ] ] ] ]' ' b/x.py:6:1 app/main.py:7:2'
    expect_callers 'see @[ the manual ]' ''
    expect_callers 's @[ main.py:99999999999999999999 ]' ''
    expect_callers "s$(printf ' @[ sum.py:%d' {1..99}) @[ main.py:7 ]" "$(printf ' lib/sum.py:%d:0' {1..62}) app/main.py:7:0"
    expect_callers "s$(printf ' @[ sum.py:%d' {1..999}) ]" ''
}

test_standard_input_is_never_older_than_its_source() {
    printf '.loc 1 1 0\nbra nowhere;\n' | print_kernel >a.ptx
    echo '.file 1 "main.py"' >>a.ptx
    touch -d 2001-01-01 a.ptx
    echo 'pass' >main.py
    expect_status 1 --at-source a.ptx
    expect_text out 'is newer than'
    expect_status 1 --at-source --stdin-filename=a.ptx - <a.ptx
    expect_text out 'main.py:1:1: error'
    expect_no_text out 'is newer than'
}

test_a_loc_ends_with_its_function() {
    needs jq
    {
        printf '.loc 1 30 5\nret;\n' | print_kernel
        printf '.entry second() { bra nowhere; }\n.file 1 "main.cu"\n'
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json '.diagnostics | map(has("source"))' '[false]'
}

test_a_very_long_chain_keeps_both_ends() {
    needs jq
    {
        {
            echo '.loc 1 1 1'
            for line in {2..500}; do
                echo ".loc 1 $line 1, function_name name, inlined_at 1 $((line - 1)) 1"
            done
            echo 'bra nowhere;'
        } | print_kernel
        printf '.file 1 "main.cu"\n'
        print_strings
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json '.diagnostics[0].source | [length, first.line, last.line]' '[64,500,1]'
}

# A kernel in main.cu that calls a function in tile.cuh, which calls one in the header $1.
write_sources() {
    mkdir -p "$(dirname "${1:-deep.cuh}")"
    echo '__device__ void deep() { tile[32] = 0; }' >"${1:-deep.cuh}"
    printf '__device__ void fill()\n{\n    deep();\n}\n' >tile.cuh
    printf 'template <int N> __global__ void k()\n{\n    fill();\n}\n' >main.cu
}

# print_compiled HEADER N...: the PTX of those sources, with a kernel for each N.
print_compiled() {
    local header=$1 n
    shift
    print_header
    for n; do
        cat <<END
.entry _Z1kILi${n}EEvv()
{
.loc 1 1 0
.shared .align 4 .b8 _ZZ1kILi${n}EEvvE4tile[128];
.loc 1 3 5
.loc 2 3 5, function_name name, inlined_at 1 3 5
.loc 3 1 26, function_name name, inlined_at 2 3 5
st.shared.u32 [_ZZ1kILi${n}EEvvE4tile+$((124 + 4 * n))], 0;
}
END
    done
    printf '.file 1 "%s/main.cu"\n.file 2 "tile.cuh"\n.file 3 "%s"\n' "$PWD" "$header"
    print_strings
}

# expect_place PLACE ARGUMENT...: there is one finding, and it stands there.
expect_place() {
    expect_status 0 --at-source --format=short "${@:2}"
    [ "$(cut -d ' ' -f 1 out)" = "$1:" ] || fail "not at $1: $(cat out)"
}

test_a_finding_shows_its_line_its_calls_and_its_ptx() {
    write_sources
    print_compiled deep.cuh 1 >a.ptx
    expect_status 0 --at-source a.ptx
    expect_recorded out "$root/testdata/report/at-source.text"
}

test_headers_of_libraries_are_passed_over() {
    local header
    for header in third_party/a/deep.cuh cuda-13.0/include/deep.h x/include/cute/deep.hpp \
        env/site-packages/torch/deep.h build/_deps/a-src/deep.h; do
        write_sources $header
        print_compiled $header 1 >a.ptx
        expect_place tile.cuh:3:5 a.ptx
    done
    expect_status 0 --at-source a.ptx
    expect_text out "inlined from $header:1"
}

test_a_submodule_or_an_excluded_folder_is_a_library() {
    write_sources kit/deep.cuh
    print_compiled kit/deep.cuh 1 >a.ptx
    mkdir .git
    expect_place kit/deep.cuh:1:26 a.ptx
    touch kit/.git
    expect_place tile.cuh:3:5 a.ptx
    rm kit/.git
    echo 'exclude = kit' >.ptx-tidy
    expect_place tile.cuh:3:5 a.ptx
}

test_a_project_may_itself_lie_in_a_folder_for_libraries() {
    mkdir -p third_party/mine
    cd third_party/mine
    write_sources
    print_compiled deep.cuh 1 >a.ptx
    expect_place deep.cuh:1:26 a.ptx
}

test_copies_fold_across_kernels_files_and_targets() {
    needs jq
    write_sources
    print_compiled deep.cuh {1..30} >a.ptx
    print_compiled deep.cuh {31..40} >b.ptx
    sed s/sm_90a/sm_80/ a.ptx >c.ptx
    expect_status 0 --at-source --format=json a.ptx b.ptx c.ptx
    expect_json '.diagnostics | map([.count, .targets])' '[[40,["sm_90a","sm_80"]]]'
    expect_json '.summary | [.files, .warnings]' '[3,1]'
    expect_text out 'compiled 40 times, in void k<1>(), void k<2>(), void k<3>() and 37 other'
    mv out expected
    expect_status 0 --at-source --format=json -j1 a.ptx b.ptx c.ptx
    cmp out expected
}

test_comments_and_settings_of_the_source_apply() {
    write_sources
    mkdir build
    print_compiled "$PWD/deep.cuh" 1 2 >build/a.ptx
    touch build/.ptx-tidy
    expect_status 1 --at-source -Werror build
    printf '[deep.cuh]\ndisable = out-of-bounds\n' >.ptx-tidy
    expect_status 0 --at-source -Werror build
    rm .ptx-tidy
    sed -i 's|$| // ptx-tidy: disable-line out-of-bounds, asm-clobber|' deep.cuh
    expect_status 0 --at-source -Werror --enable=unused-suppression build
}

test_a_baseline_survives_a_new_build() {
    write_sources
    print_compiled deep.cuh 1 >a.ptx
    expect_status 0 --at-source --write-baseline=accepted a.ptx
    expect_text accepted 'deep.cuh out-of-bounds'
    sed -i '1i // A new first line.' deep.cuh
    print_compiled deep.cuh 5 6 | sed 's/^.loc 3 1/.loc 3 2/' >b.ptx
    expect_status 0 --at-source -Werror --baseline=accepted b.ptx
    expect_text out 'The baseline hides 1 finding'
}

test_the_check_of_a_source_leaves_alone_what_is_accepted_for_its_races() {
    echo '__global__ void k() {} // ptx-tidy: disable-line data-race' >k.cu
    expect_status 0 -Werror --enable=unused-suppression k.cu
    printf 'ptx-tidy baseline 1\nk.cu deadlock 0123456789abcdef\nk.cu syntax 0123456789abcdef\n' >accepted
    expect_status 0 --write-baseline=accepted k.cu
    expect_text accepted deadlock
    expect_no_text accepted syntax
}

test_sarif_and_github_name_the_source() {
    needs jq
    write_sources
    print_compiled deep.cuh 1 >a.ptx
    expect_status 0 --at-source --format=sarif a.ptx
    expect_json '.runs[0].results[0] | [.locations[], .relatedLocations[]] |
        map(.physicalLocation | "\(.artifactLocation.uri):\(.region.startLine)") | join(" ")' \
        'deep.cuh:1 tile.cuh:3 main.cu:3'
    expect_status 0 --at-source --format=github a.ptx
    expect_text out '::warning file=deep.cuh,line=1,'
}

test_a_source_that_is_missing_or_has_changed_is_said_to_be_so() {
    write_sources
    print_compiled deep.cuh 1 | sed 's/^.loc 3 1/.loc 3 900/' >a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'deep.cuh has no such line'
    touch -t 202001010000 a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'deep.cuh is newer than a.ptx'
    rm deep.cuh
    expect_place deep.cuh:900:1 a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'the source deep.cuh is missing'
}

test_only_a_file_that_is_named_like_code_is_quoted() {
    write_sources
    echo 'not for the log' >notes
    print_compiled notes 1 >a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'the source notes is not read'
    expect_no_text out 'for the log'
}

test_a_path_may_have_escapes() {
    write_sources '目 录/deep.cuh'
    print_compiled '\347\233\256 \345\275\225/deep.cuh' 1 >a.ptx
    expect_status 0 --at-source --format=short a.ptx
    expect_text out '目 录/deep.cuh:1:26: warning'
}

test_without_lines_a_finding_stays_in_the_ptx() {
    write_sources
    print_compiled deep.cuh 1 | grep -v '^.loc' >a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'a.ptx:7:'
    expect_text out 'in void k<1>()'
    expect_text out 'compile with -lineinfo'
    print_compiled deep.cuh 1 | sed '/^.loc 2/d; s/^.loc 3.*/.loc 1 0 5/' >a.ptx
    expect_place main.cu:1:1 a.ptx
}

test_a_name_too_long_to_demangle_keeps_its_stem() {
    write_sources
    print_compiled deep.cuh 1 | sed "s/^.entry _Z1kI/.entry _ZN4mine1kI$(printf 'Li7E%.0s' {1..300})/" >a.ptx
    expect_status 0 --at-source a.ptx
    expect_text out 'in mine::k<...>'
}

test_errors_in_inline_asm_stand_on_their_opcodes_with_their_fixes() {
    needs jq
    cat >main.cu <<'END'
asm volatile("{ .reg .b32 t;\n"
             "\tdiv.f32 %0, %0, %1;\n"
             "@!p sqrt.f32 %0, %0; }" : "+f"(x) : "f"(y));
ROOT(x);
END
    {
        print_kernel <<'END'
.reg .f32 %f<3>;
.reg .pred p;
.loc 1 3 55
{ .reg .b32 t;
	div.f32 %f1, %f1, %f2;
@!p sqrt.f32 %f1, %f1; }
.loc 1 4 1
sqrt.f32 %f1, %f1;
END
        echo '.file 1 "main.cu"'
    } >a.ptx
    expect_status 1 --at-source --format=json --disable=correctness a.ptx
    expect_json '.diagnostics | map([.line, .column, .fixes[0].edits[0].line])' \
        '[[2,17,2],[3,19,3],[4,1,null]]'
    expect_status 1 --at-source --disable=correctness a.ptx
    expect_text out '"\tdiv.rn.f32 %0, %0, %1;\n"'
    expect_text out 'help: in the PTX, add .rn'
    expect_no_text out 'with --fix'
    expect_refusal '--at-source cannot go with --fix' --at-source --fix a.ptx
}

# expect_launch KERNEL BLOCK: the launch with which the race of a kernel of that name is found, or
# with BLOCK empty, that it is not taken from the source.
expect_launch() {
    print_kernel <<'END' | sed "s/example/$1/" >a.ptx
.shared .u32 word;
.global .u32 result;
.reg .u32 r;
.loc 1 1 1
mov.u32 r, %tid.x;
.reg .pred p;
setp.eq.u32 p, r, 0;
@p st.shared.u32 [word], r;
ld.shared.u32 r, [word];
st.global.u32 [result], r;
END
    echo '.file 1 "k.cu"' >>a.ptx
    expect_status 0 --at-source "${@:3}" a.ptx
    expect_text out data-race
    if [ -n "$2" ]; then
        expect_text out "the launch is $2 threads, from the <<<>>> at k.cu:"
    else
        expect_no_text out 'the <<<>>>'
    fi
}

test_a_constant_launch_is_taken_from_the_source() {
    echo 'constexpr int WIDE = 7 * 32;' >sizes.cuh
    cat >k.cu <<'END'
#include "sizes.cuh"
#define THREADS 96
__global__ void twin(int);
__global__ void twin(int) {}
__global__ void twin(float) {}
template <int N> void go() { same<N><<<1, N>>>(); }
void run(int n)
{
    dim3 block(16, 8);
    int changed = 64;
    if (n) changed = 32;
    plain<<<n, THREADS>>>();
    ns::tiled<<<1, block, n>>>();
    wide<<<1, WIDE>>>();
    sized<32><<<1, 160>>>();
    sized<64><<<1, 192>>>();
    agreed<int><<<1, 160>>>();
    agreed<float><<<1, 160>>>();
    typed<int><<<1, 64>>>();
    typed<float><<<1, 128>>>();
    late<<<1, n>>>();
    varied<<<1, changed>>>();
    twin<<<1, 64>>>(1);
}
END
    expect_launch plain 96
    expect_launch _ZN2ns5tiledEv 16x8
    expect_launch _Z4widev 224
    expect_launch _Z5sizedILi64EEvv 192
    expect_launch _Z4sameILj288EEvv 288
    expect_launch _Z6agreedIfEvv 160
    for kernel in _Z5sizedILi8EEvv _Z5typedIfEvv late varied _Z4twinf; do
        expect_launch $kernel ''
    done
    expect_launch plain '' --no-at-source
    expect_launch plain '' --block=64
    touch -t 209901010000 k.cu
    expect_launch plain ''
}

test_it_is_the_default_for_binaries() {
    cp "$root"/testdata/binary/{scale.cu,lines.fatbin} .
    expect_status 0 --format=short lines.fatbin
    expect_text out 'scale.cu:6:5: warning: st.volatile.shared.u32 touches 4 bytes at offset 128 of tile'
    expect_status 0 --format=short --no-at-source lines.fatbin
    expect_text out 'lines.fatbin(1.sm_80.ptx):'
}

run_test_functions
finish

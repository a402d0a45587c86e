#!/bin/bash
# The commands that answer from the tables: explain and requires.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

test_an_instruction_is_explained_with_operands_and_availability() {
    expect_status 0 explain shfl
    expect_text out 'shfl.sync.mode.b32 d{|p}, a, lane, clamp, mask;'
    expect_text out '.idx .down .up .bfly'
    expect_text out 'sm_30 or later, .version 6.0 (CUDA 9.0)'
    expect_text out 'removed from .version 6.4 on for sm_70 and later; use .sync'
}

test_modifiers_narrow_the_forms() {
    expect_status 0 explain mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
    expect_text out '{4 x .f32 register'
    expect_no_text out .f64
    expect_refusal "no form of add has" explain add.global
}

test_every_instruction_has_a_page() {
    local name count=0
    "$tidy" explain instructions | awk '/^    [a-z]/ { print $1 }' >names
    while read -r name; do
        "$tidy" explain "$name" >page
        grep -q '^    Needs ' page || fail "$name has no form"
        count=$((count + 1))
    done <names
    [ "$count" -gt 150 ]
}

test_special_registers_prefixes_and_slips() {
    expect_status 0 explain %clusterid.x
    expect_text out 'sm_90 or later'
    expect_status 0 explain tcgen05
    expect_text out tcgen05.alloc
    expect_refusal "did you mean ldmatrix?" explain ldmatirx
}

# write_module FILE STATEMENT...
write_module() {
    local file=$1
    shift
    printf '%s\n' '.version 9.0' '.target sm_100' '.entry k() {' '.reg .b32 %r<4>;' "$@" '}' >"$file"
}

test_requires_names_the_lines_that_force_target_and_version() {
    write_module a.ptx 'activemask.b32 %r1;' 'shf.l.wrap.b32 %r1, %r2, %r3, 1;'
    expect_status 0 requires a.ptx
    expect_text out 'targets   sm_32 or later'
    expect_text out '.version  6.2'
    expect_text out 'CUDA      9.2 or later'
    expect_text out 'a.ptx:6: rules out sm_20 to sm_30'
    expect_text out 'a.ptx:5: needs .version 6.2'
}

test_requires_keeps_the_version_below_a_removal() {
    write_module a.ptx 'shfl.idx.b32 %r1, %r2, 0, 31;'
    expect_status 0 requires a.ptx
    expect_text out 'targets   sm_30 to sm_75'
}

test_requires_joins_files() {
    write_module a.ptx 'wgmma.fence.sync.aligned;'
    write_module b.ptx 'fence.proxy.tensormap::generic.release.gpu;'
    expect_status 0 requires --format=json a.ptx b.ptx
    expect_text out '"together": {"lowest": {"target": "sm_90a", "ptx": "8.3", "cuda": "12.3"}'
}

test_requires_owns_up_to_other_errors() {
    write_module a.ptx 'addd.s32 %r1, %r2, 1;' 'redux.sync.add.s32 %r1, %r2, -1;'
    expect_status 1 requires a.ptx
    expect_text out 'targets   sm_80 or later'
    expect_text out '1 error left out'
    expect_status 1 requires --target=sm_75 a.ptx
    expect_text out 'no target takes it all'
}

test_requires_takes_snippets() {
    local snippet
    for snippet in 'redux.sync.add.u32 %r1, %r2, -1;' \
        'asm("redux.sync.add.u32 %0, %1, -1;" : "=r"(a) : "r"(b));'; do
        expect_status 0 requires --asm "$snippet"
        expect_text out 'targets   sm_80 or later'
        expect_text out 'CUDA      11.0 or later'
        expect_status 0 requires - <<<"$snippet"
        expect_text out 'targets   sm_80 or later'
    done
}

test_requires_makes_no_range_of_the_configured_targets() {
    write_module a.ptx 'ret;'
    write_module b.ptx 'ret;'
    echo 'target = sm_90, sm_75, sm_80' >.ptx-tidy
    expect_status 0 requires a.ptx b.ptx
    [ "$(grep -c 'targets   sm_90, sm_75 or sm_80$' out)" -eq 3 ]
}

test_requires_follows_guards_in_a_source() {
    cat >a.cu <<'END'
__global__ void k(int *p)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
#endif
    asm volatile("redux.sync.add.s32 %0, %0, -1;" : "+r"(*p));
}
END
    expect_status 0 requires a.cu
    expect_text out 'targets   sm_80 or later'
    expect_text out 'CUDA      11.0 or later'
    expect_text out 'a.cu:6: rules out'
}

run_test_functions
finish

#!/bin/bash
# Properties of the block machine, on kernels that a seeded generator writes.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# draw N: sets `drawn` to a number below N. Bash's own generator differs between versions.
draw() {
    state=$(((state * 1103515245 + 12345) % 2147483648))
    drawn=$((state / 65536 % $1))
}

# print_barrier NUMBER: one of the ways to make all threads meet.
print_barrier() {
    draw 4
    [ "$1" != "$omitted" ] || return 0
    case $drawn in
    0) echo "bar.sync 0;" ;;
    1) echo "barrier.sync $(($1 + 1)), $threads;" ;;
    2) echo "bar.red.popc.u32 %votes, 0, %first;" ;;
    3) echo "mbarrier.arrive.shared.b64 %state, [gate]; wait$1:" \
        "mbarrier.test_wait.shared.b64 %done, [gate], %state; @!%done bra wait$1;" ;;
    esac
}

# Each phase reads another thread's element of one buffer and writes its own of the other. So it
# needs the barrier before it, and no other barrier does that one's job.
print_phase() {
    draw $((threads - 1))
    echo "add.u32 %other, %t, $((drawn + 1)); rem.u32 %other, %other, $threads;"
    echo "mad.lo.u32 %other, %other, $size, %base;"
    echo "ld.shared.$type $values, [%other+$(($1 % 2 * threads * size))];"
    echo "mad.lo.u32 %v0, %v0, 3, %t; add.u32 %v0, %v0, 1;"
    echo "st.shared.$type [%own+$((($1 + 1) % 2 * threads * size))], $values;"
}

# print_phased SEED OMITTED: a kernel without the barrier of that number; "none" omits none.
print_phased() {
    local state=$1 omitted=$2 drawn threads size type values phase
    local types=(u32 v2.u32 v4.u32) vectors=("%v0" "{%v0, %v1}" "{%v0, %v1, %v2, %v3}")
    draw 8 && threads=$((32 * (drawn + 1)))
    draw 3 && size=$((4 << drawn)) type=${types[drawn]} values=${vectors[drawn]}
    cat <<KERNEL
.visible .entry seed$1_$omitted(.param .u64 data, .param .u32 count) .reqntid $threads
{
.shared .align 16 .b8 buffers[$((2 * threads * size))];
.shared .align 8 .b64 gate;
.reg .pred %first, %done, %more;
.reg .b32 %t, %base, %own, %other, %votes, %round, %count, %v<4>;
.reg .b64 %data, %state;
mov.u32 %t, %tid.x; mov.u32 %base, buffers; mad.lo.u32 %own, %t, $size, %base;
ld.param.u64 %data, [data]; mad.wide.u32 %data, %t, $size, %data;
setp.eq.u32 %first, %t, 0; @%first mbarrier.init.shared.b64 [gate], $threads; bar.sync 0;
ld.global.$type $values, [%data]; st.shared.$type [%own], $values;
ld.param.u32 %count, [count]; mov.u32 %round, 0;
again:
KERNEL
    for phase in 0 1 2 3; do
        print_barrier $phase
        print_phase $phase
    done
    draw 2
    [ "$drawn" = 0 ] || echo "add.u32 %round, %round, 1; setp.lt.u32 %more, %round, %count; @%more bra again;"
    echo "st.global.$type [%data], $values; }"
}

print_all() {
    local seed omitted
    printf '.version 8.0\n.target sm_90\n.address_size 64\n'
    for seed in $(seq 40); do
        for omitted; do
            print_phased "$seed" "$omitted"
        done
    done
}

test_phases_between_barriers_are_clean() {
    print_all none >clean.ptx
    expect_status 0 -v --format=short clean.ptx
    [ ! -s out ] || fail "$(cat out)"
}

test_every_barrier_that_is_taken_out_is_missed() {
    print_all 0 1 2 3 >faulty.ptx
    expect_status 0 --format=json --max-errors=0 faulty.ptx
    local kernels
    kernels=$(jq -r '.diagnostics[] | select(.rule == "data-race") | .line' out |
        awk 'NR == FNR { marked[$1]; next } /\.entry/ { kernel++ } FNR in marked { print kernel }' \
            - faulty.ptx | uniq)
    [ "$kernels" = "$(seq 160)" ] || fail "races were found only in: $(echo "$kernels" | xargs)"
}

test_the_threads_change_no_finding() {
    print_all none 1 >mixed.ptx
    expect_status 0 -j1 --max-errors=0 mixed.ptx
    expect_text out "[data-race]"
    mv out alone
    expect_status 0 -j4 --max-errors=0 mixed.ptx
    cmp alone out
}

test_costs_come_heaviest_first_with_their_factors() {
    expect_status 0 --enable=performance --format=json "$root/testdata/check/machine/costs.ptx"
    [ "$(jq -c '[.diagnostics[].factor]' out)" = "[32,4,2,2]" ] || fail "$(cat out)"
}

test_the_advised_padding_removes_the_conflict() {
    expect_status 0 --enable=performance "$root/testdata/check/machine/costs.ptx"
    expect_text out "pad every 128 bytes with 4 more: the run's accesses to this array then take 1 "
}

run_test_functions
finish

libcore_la_SOURCES += \
    src/machine/access.c src/machine/access.h \
    src/machine/address.c src/machine/address.h \
    src/machine/banks.c src/machine/banks.h \
    src/machine/barrier.c src/machine/barrier.h \
    src/machine/branch.c src/machine/branch.h \
    src/machine/builder.c src/machine/builder.h \
    src/machine/call.c src/machine/call.h \
    src/machine/clock.c src/machine/clock.h \
    src/machine/code.c src/machine/code.h \
    src/machine/compute.c src/machine/compute.h \
    src/machine/copy.c src/machine/copy.h \
    src/machine/cost.c src/machine/cost.h \
    src/machine/deadlock.c src/machine/deadlock.h \
    src/machine/decide.c src/machine/decide.h \
    src/machine/examine.c src/machine/examine.h \
    src/machine/exchange.c src/machine/exchange.h \
    src/machine/finding.c src/machine/finding.h \
    src/machine/flag.c src/machine/flag.h \
    src/machine/fork.c src/machine/fork.h \
    src/machine/graph.c src/machine/graph.h \
    src/machine/infer.c src/machine/infer.h \
    src/machine/kernel.c src/machine/kernel.h \
    src/machine/launch.c src/machine/launch.h \
    src/machine/layout.c src/machine/layout.h \
    src/machine/lower.c src/machine/lower.h \
    src/machine/machine.c src/machine/machine.h \
    src/machine/mbarrier.c src/machine/mbarrier.h \
    src/machine/memory.c src/machine/memory.h \
    src/machine/product.c src/machine/product.h \
    src/machine/proxy.c src/machine/proxy.h \
    src/machine/queue.c src/machine/queue.h \
    src/machine/race.c src/machine/race.h \
    src/machine/routine.h \
    src/machine/run.c src/machine/run.h \
    src/machine/shadow.c src/machine/shadow.h \
    src/machine/shared.c src/machine/shared.h \
    src/machine/slice.c src/machine/slice.h \
    src/machine/solver.c src/machine/solver.h \
    src/machine/state.c src/machine/state.h \
    src/machine/term.c src/machine/term.h \
    src/machine/tile.c src/machine/tile.h \
    src/machine/transfer.h \
    src/machine/value.c src/machine/value.h

rule_pages += \
    docs/rules/bank-conflict.md \
    docs/rules/data-race.md \
    docs/rules/deadlock.md \
    docs/rules/divergent-barrier.md \
    docs/rules/inactive-lane.md \
    docs/rules/local-memory.md \
    docs/rules/uncoalesced-access.md \
    docs/rules/uninitialized-read.md

dist_check_SCRIPTS += src/tests/machine_test.sh

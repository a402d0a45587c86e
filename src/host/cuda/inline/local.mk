libcore_la_SOURCES += \
    src/host/cuda/inline/advice.c src/host/cuda/inline/advice.h \
    src/host/cuda/inline/blocks.c src/host/cuda/inline/blocks.h \
    src/host/cuda/inline/check.c src/host/cuda/inline/check.h \
    src/host/cuda/inline/constraints.c src/host/cuda/inline/constraints.h \
    src/host/cuda/inline/context.c src/host/cuda/inline/context.h \
    src/host/cuda/inline/edit.c src/host/cuda/inline/edit.h \
    src/host/cuda/inline/guard.c src/host/cuda/inline/guard.h \
    src/host/cuda/inline/instance.c src/host/cuda/inline/instance.h \
    src/host/cuda/inline/letters.c src/host/cuda/inline/letters.h \
    src/host/cuda/inline/needs.h \
    src/host/cuda/inline/reach.c src/host/cuda/inline/reach.h \
    src/host/cuda/inline/statement.h \
    src/host/cuda/inline/summary.c src/host/cuda/inline/summary.h \
    src/host/cuda/inline/template.c src/host/cuda/inline/template.h

rule_pages += \
    docs/rules/asm-clobber.md \
    docs/rules/asm-constraint.md \
    docs/rules/asm-operand-type.md \
    docs/rules/asm-percent.md \
    docs/rules/asm-syntax.md \
    docs/rules/source-limit.md

dist_check_SCRIPTS += src/tests/inline_test.sh src/tests/inline_fixes_test.sh
check_PROGRAMS += src/tests/settling_test

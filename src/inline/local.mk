libcore_la_SOURCES += \
    src/host/cuda/guard.c src/host/cuda/guard.h \
    src/inline/bare.c \
    src/inline/comments.c \
    src/inline/edits.c \
    src/inline/findings.c \
    src/inline/fragment.c \
    src/inline/hazards.c src/inline/hazards.h \
    src/inline/inline.c src/inline/inline.h \
    src/inline/inspection.h \
    src/inline/motion.c \
    src/inline/numbering.c \
    src/inline/operands.c \
    src/inline/place.c \
    src/inline/pointers.c \
    src/inline/portable.c \
    src/inline/reach.c \
    src/inline/rebind.c \
    src/inline/roles.c \
    src/inline/slips.c \
    src/inline/statements.c \
    src/inline/template.c \
    src/inline/translate.c \
    src/inline/trial.c \
    src/inline/unscoped.c \
    src/inline/verdict.c \
    src/inline/wrapper.c src/inline/wrapper.h

rule_pages += \
    docs/rules/asm-braces.md \
    docs/rules/asm-carry-chain.md \
    docs/rules/asm-clobber.md \
    docs/rules/asm-comment.md \
    docs/rules/asm-compiler-specific.md \
    docs/rules/asm-constraint.md \
    docs/rules/asm-early-clobber.md \
    docs/rules/asm-input-written.md \
    docs/rules/asm-long-operand.md \
    docs/rules/asm-memory-clobber.md \
    docs/rules/asm-not-volatile.md \
    docs/rules/asm-operand-number.md \
    docs/rules/asm-operand-type.md \
    docs/rules/asm-output-read.md \
    docs/rules/asm-output-unwritten.md \
    docs/rules/asm-percent.md \
    docs/rules/asm-syntax.md \
    docs/rules/asm-unguarded.md \
    docs/rules/asm-unscoped-name.md \
    docs/rules/asm-unused-operand.md \
    docs/rules/device-synchronize.md \
    docs/rules/not-checked.md \
    docs/rules/source-limit.md \
    docs/rules/unknown-intrinsic.md

include src/inline/wave/local.mk

dist_check_SCRIPTS += src/tests/inline_test.sh src/tests/inline_fixes_test.sh
check_PROGRAMS += src/tests/settling_test

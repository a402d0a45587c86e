libcore_la_SOURCES += \
    src/inline/bare.c \
    src/inline/comments.c \
    src/inline/findings.c \
    src/inline/fragment.c \
    src/inline/inline.c src/inline/inline.h \
    src/inline/inspection.h \
    src/inline/observe.c \
    src/inline/operands.c \
    src/inline/place.c \
    src/inline/reach.c \
    src/inline/rebind.c \
    src/inline/rules.c \
    src/inline/slips.c \
    src/inline/statements.c \
    src/inline/template.c \
    src/inline/translate.c \
    src/inline/trial.c \
    src/inline/verdict.c \
    src/inline/wrapper.c src/inline/wrapper.h

rule_pages += \
    docs/rules/asm-braces.md \
    docs/rules/asm-clobber.md \
    docs/rules/asm-comment.md \
    docs/rules/asm-constraint.md \
    docs/rules/asm-operand-number.md \
    docs/rules/asm-operand-type.md \
    docs/rules/asm-percent.md \
    docs/rules/asm-syntax.md \
    docs/rules/asm-unguarded.md \
    docs/rules/asm-unused-operand.md \
    docs/rules/device-synchronize.md \
    docs/rules/not-checked.md \
    docs/rules/source-limit.md \
    docs/rules/unknown-intrinsic.md

include src/inline/wave/local.mk

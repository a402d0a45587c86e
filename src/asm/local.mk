libcore_la_SOURCES += \
    src/asm/block.c src/asm/block.h \
    src/asm/check.c src/asm/check.h \
    src/asm/code.c src/asm/code.h \
    src/asm/flow.h \
    src/asm/hazards.c \
    src/asm/module.c src/asm/module.h \
    src/asm/motion.c \
    src/asm/origin.c src/asm/origin.h \
    src/asm/request.c src/asm/request.h \
    src/asm/results.c src/asm/results.h \
    src/asm/roles.c \
    src/asm/run.c src/asm/run.h \
    src/asm/scopes.c src/asm/scopes.h \
    src/asm/snippet.c src/asm/snippet.h \
    src/asm/statement.c src/asm/statement.h \
    src/asm/template.c src/asm/template.h \
    src/asm/translate.c src/asm/translate.h

rule_pages += \
    docs/rules/asm-braces.md \
    docs/rules/asm-carry-chain.md \
    docs/rules/asm-comment.md \
    docs/rules/asm-early-clobber.md \
    docs/rules/asm-input-written.md \
    docs/rules/asm-memory-clobber.md \
    docs/rules/asm-not-volatile.md \
    docs/rules/asm-operand-number.md \
    docs/rules/asm-output-read.md \
    docs/rules/asm-output-unwritten.md \
    docs/rules/asm-unguarded.md \
    docs/rules/asm-unscoped-name.md \
    docs/rules/asm-unused-operand.md \
    docs/rules/not-checked.md

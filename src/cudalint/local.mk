libcore_la_SOURCES += \
    src/cudalint/copies.c \
    src/cudalint/cudalint.c src/cudalint/cudalint.h \
    src/cudalint/intrinsics.c \
    src/cudalint/launches.c src/cudalint/launches.h \
    src/cudalint/pointers.c \
    src/cudalint/portable.c \
    src/cudalint/punctuation.c \
    src/cudalint/rules.h

rule_pages += \
    docs/rules/asm-compiler-specific.md \
    docs/rules/asm-long-operand.md \
    docs/rules/device-synchronize.md \
    docs/rules/unknown-intrinsic.md

include src/cudalint/wave/local.mk

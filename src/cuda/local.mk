libcore_la_SOURCES += \
    src/cuda/arithmetic.c src/cuda/arithmetic.h \
    src/cuda/asm.c \
    src/cuda/body.c \
    src/cuda/brackets.c src/cuda/brackets.h \
    src/cuda/builtin.c \
    src/cuda/condition.c \
    src/cuda/declaration.c \
    src/cuda/expand.c \
    src/cuda/expression.c src/cuda/expression.h \
    src/cuda/files.c src/cuda/files.h \
    src/cuda/guess.c \
    src/cuda/include.c \
    src/cuda/lex.c src/cuda/lex.h \
    src/cuda/lexicon.c \
    src/cuda/literal.c src/cuda/literal.h \
    src/cuda/macro.c \
    src/cuda/predefined.c \
    src/cuda/preprocess.c \
    src/cuda/preprocessor.h \
    src/cuda/reader.c src/cuda/reader.h \
    src/cuda/scan.c src/cuda/scan.h \
    src/cuda/token.h \
    src/cuda/unit.c src/cuda/unit.h

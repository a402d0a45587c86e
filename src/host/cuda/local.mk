libcore_la_SOURCES += \
    src/host/cuda/arithmetic.c src/host/cuda/arithmetic.h \
    src/host/cuda/asm.c \
    src/host/cuda/body.c \
    src/host/cuda/builtin.c \
    src/host/cuda/condition.c \
    src/host/cuda/declaration.c \
    src/host/cuda/expand.c \
    src/host/cuda/expression.c src/host/cuda/expression.h \
    src/host/cuda/files.c src/host/cuda/files.h \
    src/host/cuda/guess.c \
    src/host/cuda/include.c \
    src/host/cuda/lex.c src/host/cuda/lex.h \
    src/host/cuda/lexicon.c \
    src/host/cuda/literal.c src/host/cuda/literal.h \
    src/host/cuda/macro.c \
    src/host/cuda/predefined.c \
    src/host/cuda/preprocess.c \
    src/host/cuda/preprocessor.c src/host/cuda/preprocessor.h \
    src/host/cuda/reader.c src/host/cuda/reader.h \
    src/host/cuda/scan.c src/host/cuda/scan.h \
    src/host/cuda/token.h \
    src/host/cuda/type.c \
    src/host/cuda/unit.c src/host/cuda/unit.h \
    src/host/cuda/unread.c

dist_check_SCRIPTS += src/tests/coverage_test.sh

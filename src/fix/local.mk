libcore_la_SOURCES += \
    src/fix/candidate.c \
    src/fix/convert.c \
    src/fix/dialect.c \
    src/fix/fix.h \
    src/fix/meaning.c \
    src/fix/operands.c \
    src/fix/respell.c \
    src/fix/respell_op.c \
    src/fix/search.c src/fix/search.h

check_PROGRAMS += src/tests/fix_test
src_tests_fix_test_LDADD = src/tools/libdraw.la $(LDADD)

libcore_la_SOURCES += \
    src/fix/convert.c \
    src/fix/fix.h \
    src/fix/header.c \
    src/fix/operands.c \
    src/fix/rename.c \
    src/fix/repair.c \
    src/fix/respell.c \
    src/fix/search.c src/fix/search.h

check_PROGRAMS += src/tests/fix_test
src_tests_fix_test_LDADD = src/tools/libdraw.la $(LDADD)

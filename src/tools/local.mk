# The statement generator also serves the tests.
noinst_LTLIBRARIES += src/tools/libdraw.la
src_tools_libdraw_la_SOURCES = \
    src/tools/mutate.c \
    src/tools/generate.c src/tools/generate.h \
    src/tools/ptxas.c \
    src/tools/record.c src/tools/record.h \
    src/tools/verdict.c src/tools/verdict.h

noinst_PROGRAMS += src/tools/differential
src_tools_differential_LDADD = src/tools/libdraw.la libcore.la



dist_check_SCRIPTS += src/tests/differential_test.sh

.PHONY: differential
differential: all
	src/tools/differential $(ARGS)

# The statement generator also serves the tests.
noinst_LTLIBRARIES += src/tools/libdraw.la
src_tools_libdraw_la_SOURCES = \
    src/tools/damage.c \
    src/tools/draw.c src/tools/draw.h \
    src/tools/verdict.c src/tools/verdict.h

noinst_PROGRAMS += src/tools/differential
src_tools_differential_LDADD = src/tools/libdraw.la libcore.la

.PHONY: differential
differential: all
	src/tools/differential $(ARGS)

# One non-recursive build. Each folder's local.mk adds its sources, tests and rule pages.
ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -I$(srcdir)/src -Isrc $(DEPS_CFLAGS) $(CHECK_CFLAGS) \
    -DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
    -Wno-missing-field-initializers -Wwrite-strings -Wvla $(WERROR)

# All of the library with its internal symbols, for the command, the tools and the tests.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(DEPS_LIBS) -lm

noinst_PROGRAMS =
check_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE docs testdata
rule_pages =

include src/base/local.mk
include src/diag/local.mk
include src/isa/local.mk
include src/target/local.mk
include src/syntax/local.mk
include src/check/local.mk
include src/project/local.mk
include src/report/local.mk
include src/fix/local.mk
include src/api/local.mk
include src/cli/local.mk
include src/tools/local.mk
include src/tests/local.mk

# One non-recursive build. Each folder's local.mk adds its sources, tests and rule pages.
ACLOCAL_AMFLAGS = -I build-aux/m4

source_flags = -D_XOPEN_SOURCE=700 -I$(srcdir)/src -Isrc $(DEPS_CFLAGS)
AM_CPPFLAGS = $(source_flags) $(CHECK_CFLAGS) \
    -DSOURCE_DIR='"$(abs_srcdir)"' -DBUILD_DIR='"$(abs_builddir)"'
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
    -Wno-missing-field-initializers -Wwrite-strings -Wvla $(INLINING) $(WERROR)

# All of the library with its internal symbols, for the command, the tools and the tests.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
nodist_libcore_la_SOURCES =
libcore_la_LIBADD = $(DEPS_LIBS)

noinst_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
dist_check_SCRIPTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md LICENSE README.md bootstrap docs examples testdata
rule_pages =

include src/base/local.mk
include src/diag/local.mk
include src/isa/local.mk
include src/target/local.mk
include src/syntax/local.mk
include src/binary/local.mk
include src/match/local.mk
include src/check/local.mk
include src/host/cuda/local.mk
include src/project/local.mk
include src/report/local.mk
include src/fix/local.mk
include src/flow/local.mk
include src/lint/local.mk
include src/link/local.mk
include src/machine/local.mk
include src/manual/local.mk
include src/asm/local.mk
include src/host/cuda/inline/local.mk
include src/host/local.mk
include src/cudalint/local.mk
include src/port/local.mk
include src/driver/local.mk
include src/api/local.mk
include src/lsp/local.mk
include src/playground/local.mk
include src/cli/local.mk
include src/tools/local.mk
include src/tools/bench.mk
include src/fuzz/local.mk
include src/packaging/local.mk
include src/python/local.mk
include editors/local.mk
include src/tests/local.mk

# Runs clang-tidy on FILES, named from the top of the source tree, or else on all C that
# compiles here.
lint: $(BUILT_SOURCES)
	@(cd $(srcdir) && find $(FILES) $$(test -n '$(FILES)' || echo src examples) -name '*.c' \
	    ! -name grammar.c ! -name lexer.c ! -path '*/windows/*') | \
	    xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I % clang-tidy --quiet $(srcdir)/% -- \
	    $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) -I$(srcdir)/src/api -std=c11 \
	    -fno-caret-diagnostics

.PHONY: lint

# The C part is built here too, so that `make check` tests it with no emscripten.
check_LTLIBRARIES += src/playground/libplayground.la
src_playground_libplayground_la_SOURCES = \
    src/playground/drawings.c \
    src/playground/findings.c \
    src/playground/playground.c src/playground/playground.h \
    src/playground/query.h \
    src/playground/relay.c

check_PROGRAMS += src/tests/playground_test
src_tests_playground_test_LDADD = src/playground/libplayground.la $(editor_ldadd)

# Listed one by one, so that node_modules stays out of the tarball.
EXTRA_DIST += \
    .ci/libraries.sh .ci/playground .ci/tools.sh \
    src/playground/.npmrc \
    src/playground/eslint.config.js \
    src/playground/examples \
    src/playground/package-lock.json \
    src/playground/package.json \
    src/playground/page \
    src/playground/tests \
    src/playground/tools \
    src/playground/tsconfig.json \
    src/playground/wasm.mk

wasm: $(generated_sources)
	+@$(run_standalone) -f $(srcdir)/src/playground/wasm.mk \
	    PLAYGROUND_SOURCES='$(src_playground_libplayground_la_SOURCES)'

.PHONY: wasm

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

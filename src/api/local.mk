libcore_la_SOURCES += \
    src/api/analysis.c src/api/analysis.h \
    src/api/borrow.c src/api/borrow.h \
    src/api/options.c src/api/options.h \
    src/api/ptxtidy.c \
    src/api/recheck.c src/api/recheck.h \
    src/api/repair.c src/api/repair.h \
    src/api/requirements.c src/api/requirements.h \
    src/api/sources.c src/api/sources.h \
    src/api/workspace.c src/api/workspace.h

rule_pages += docs/rules/file-encoding.md docs/rules/not-ptx.md

# The installed library is libcore with all but the public prefix hidden.
include_HEADERS = src/api/ptxtidy.h
pkgconfig_DATA = src/api/ptxtidy.pc
lib_LTLIBRARIES = libptxtidy.la
libptxtidy_la_SOURCES =
libptxtidy_la_LIBADD = libcore.la
libptxtidy_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^ptxtidy_'

check_PROGRAMS += src/tests/library_test src/tests/patch_test
src_tests_library_test_LDFLAGS = -Wl,--wrap=calloc,--wrap=realloc

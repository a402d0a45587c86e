libcore_la_SOURCES += src/api/ptxtidy.c

# The installed library is libcore with all but the public prefix hidden.
include_HEADERS = src/api/ptxtidy.h
pkgconfig_DATA = src/api/ptxtidy.pc
lib_LTLIBRARIES = libptxtidy.la
libptxtidy_la_SOURCES =
libptxtidy_la_LIBADD = libcore.la
libptxtidy_la_LDFLAGS = -version-info 0:0:0 -no-undefined -export-symbols-regex '^ptxtidy_'

check_PROGRAMS += src/tests/library_test src/tests/patch_test
src_tests_library_test_LDFLAGS = -Wl,--wrap=calloc,--wrap=realloc

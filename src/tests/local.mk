# A test program is one file that defines add_tests(). It is listed in its layer's local.mk.
check_LTLIBRARIES = src/tests/libsupport.la
src_tests_libsupport_la_SOURCES = src/tests/main.c src/tests/suite.h
LDADD = src/tests/libsupport.la libcore.la $(CHECK_LIBS)

TESTS = $(check_PROGRAMS)

# A test program is one file that defines add_tests(). It is listed in its layer's local.mk.
check_LTLIBRARIES += src/tests/libsupport.la
src_tests_libsupport_la_SOURCES = src/tests/main.c src/tests/suite.h
LDADD = src/tests/libsupport.la libcore.la $(CHECK_LIBS)

dist_check_SCRIPTS += \
    src/tests/at_source_test.sh \
    src/tests/command_test.sh \
    src/tests/expectations_test.sh \
    src/tests/fixing_test.sh \
    src/tests/launch_test.sh \
    src/tests/layers_test.sh \
    src/tests/manual_test.sh \
    src/tests/rule_pages_test.sh
EXTRA_DIST += src/tests/expectations.awk src/tests/tap.sh
# For .ci/cross.
EXTRA_DIST += src/tests/nvcc_stand_in.c src/tests/windows_test.sh

# Programs and scripts alike speak TAP, so that the totals count single tests.
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
AM_TESTS_ENVIRONMENT = export BUILD_DIR='$(abs_builddir)' CK_TAP_LOG_FILE_NAME=- CK_VERBOSITY=silent;
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_LOG_DRIVER_FLAGS = --comments

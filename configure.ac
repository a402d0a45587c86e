AC_INIT([ptx-tidy], [0.1.0])
AC_CONFIG_SRCDIR([grammar/isa/words.isa])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_PROG_LEX([noyywrap])
AM_MISSING_PROG([BISON], [bison])
LT_INIT([disable-static])

# libtool runs for every source file, and under dash it takes less than half the time.
AC_PATH_PROG([DASH], [dash])
AS_IF([test -n "$DASH"], [LIBTOOL='$(DASH) $(top_builddir)/libtool'])

# One set of objects serves the shared library and the command, which should lose no inlining by it.
AC_MSG_CHECKING([whether $CC takes -fno-semantic-interposition])
given_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror -fno-semantic-interposition"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int declared;]])],
    [AC_MSG_RESULT([yes]); AC_SUBST([INLINING], [-fno-semantic-interposition])],
    [AC_MSG_RESULT([no])])
CFLAGS=$given_CFLAGS

PKG_CHECK_MODULES([DEPS], [jansson >= 2.13 libutf8proc liblz4 libzstd])
AC_SEARCH_LIBS([__cxa_demangle], [supc++ c++abi stdc++], [],
    [AC_MSG_ERROR([the C++ runtime library is needed to demangle names; install g++])])
PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes],
    [have_check=no; AC_MSG_WARN([Check is not installed, so "make check" will not build])])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_INSTALLDIR
AC_CONFIG_FILES([Makefile src/api/ptxtidy.pc])
AC_OUTPUT

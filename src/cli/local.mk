# Linked statically: the command uses more than the public header, and starts sooner that way.
bin_PROGRAMS = ptx-tidy
ptx_tidy_LDADD = src/lsp/liblsp.la libcore.la
ptx_tidy_SOURCES = \
    src/base/posix/process.c src/base/process.h \
    src/cli/arguments.c \
    src/cli/check.c \
    src/cli/command.h \
    src/cli/console.c src/cli/console.h \
    src/cli/explain.c \
    src/cli/listings.c \
    src/cli/main.c \
    src/cli/requires.c \
    src/cli/wrap.c

dist_bin_SCRIPTS = src/packaging/ptx-tidy-wrap
dist_check_SCRIPTS += src/tests/wrap_test.sh

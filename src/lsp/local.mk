# Apart from libcore, since it reads and writes and the library does not.
noinst_LTLIBRARIES += src/lsp/liblsp.la
src_lsp_liblsp_la_SOURCES = \
    src/lsp/actions.c \
    src/lsp/buffer.c src/lsp/buffer.h \
    src/lsp/built.c \
    src/lsp/call.c \
    src/lsp/completion.c \
    src/lsp/declare.c \
    src/lsp/diagnostics.c \
    src/lsp/dialects.c \
    src/lsp/documents.c \
    src/lsp/edits.c src/lsp/edits.h \
    src/lsp/framing.c src/lsp/framing.h \
    src/lsp/hints.c \
    src/lsp/hover.c \
    src/lsp/kernels.c \
    src/lsp/lifecycle.c \
    src/lsp/methods.c \
    src/lsp/navigation.c \
    src/lsp/outline.c \
    src/lsp/partial.c src/lsp/partial.h \
    src/lsp/project.c \
    src/lsp/rename.c \
    src/lsp/rpc.c src/lsp/rpc.h \
    src/lsp/server.c src/lsp/server.h \
    src/lsp/session.h \
    src/lsp/signature.c \
    src/lsp/sites.c \
    src/lsp/stdio.c \
    src/lsp/templates.c \
    src/lsp/uri.c src/lsp/uri.h \
    src/lsp/view.c src/lsp/view.h \
    src/lsp/walk.c src/lsp/walk.h

check_LTLIBRARIES += src/tests/libeditor.la
src_tests_libeditor_la_SOURCES = src/tests/editor.c src/tests/editor.h
editor_ldadd = src/tests/libeditor.la src/lsp/liblsp.la $(LDADD)

check_PROGRAMS += src/tests/lsp_fixes_test src/tests/lsp_language_test src/tests/lsp_protocol_test
check_PROGRAMS += src/tests/lsp_build_test
src_tests_lsp_build_test_LDADD = $(editor_ldadd)
src_tests_lsp_fixes_test_LDADD = $(editor_ldadd)
src_tests_lsp_language_test_LDADD = $(editor_ldadd)
src_tests_lsp_protocol_test_LDADD = $(editor_ldadd)

dist_check_SCRIPTS += src/tests/editors_test.sh
EXTRA_DIST += src/tests/neovim.lua

# Apart from libcore, since it reads and writes and the library does not.
noinst_LTLIBRARIES += src/lsp/liblsp.la
src_lsp_liblsp_la_SOURCES = \
    src/lsp/actions.c \
    src/lsp/buffer.c src/lsp/buffer.h \
    src/lsp/completion.c \
    src/lsp/declare.c \
    src/lsp/diagnostics.c \
    src/lsp/dialects.c \
    src/lsp/documents.c \
    src/lsp/framing.c src/lsp/framing.h \
    src/lsp/hover.c \
    src/lsp/lifecycle.c \
    src/lsp/methods.c \
    src/lsp/navigation.c \
    src/lsp/outline.c \
    src/lsp/project.c \
    src/lsp/rename.c \
    src/lsp/rpc.c src/lsp/rpc.h \
    src/lsp/server.c src/lsp/server.h \
    src/lsp/session.h \
    src/lsp/signature.c \
    src/lsp/spelling.c src/lsp/spelling.h \
    src/lsp/stdio.c \
    src/lsp/templates.c \
    src/lsp/uri.c src/lsp/uri.h \
    src/lsp/view.c src/lsp/view.h \
    src/lsp/walk.c src/lsp/walk.h

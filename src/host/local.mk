libcore_la_SOURCES += \
    src/host/hosts.c src/host/hosts.h \
    src/host/common/check.c src/host/common/check.h \
    src/host/common/constraints.c src/host/common/constraints.h \
    src/host/common/lexeme.c src/host/common/lexeme.h \
    src/host/common/site.c src/host/common/site.h \
    src/host/common/statement.c src/host/common/statement.h \
    src/host/common/template.c src/host/common/template.h \
    src/host/common/traced.c src/host/common/traced.h \
    src/host/julia/julia.c src/host/julia/julia.h \
    src/host/llvm/ir.c \
    src/host/llvm/llvm.h \
    src/host/llvm/mlir.c \
    src/host/python/calls.c src/host/python/calls.h \
    src/host/python/choices.c src/host/python/choices.h \
    src/host/python/evaluate.c src/host/python/evaluate.h \
    src/host/python/lines.c src/host/python/lines.h \
    src/host/python/names.c src/host/python/names.h \
    src/host/python/object.c src/host/python/object.h \
    src/host/python/programs.c src/host/python/programs.h \
    src/host/python/python.c src/host/python/python.h \
    src/host/rust/macros.c src/host/rust/macros.h \
    src/host/rust/rust.c src/host/rust/rust.h

# The tarball has what flex makes, so that it builds without it.
libcore_la_SOURCES += src/host/common/lexer.c
BUILT_SOURCES += src/host/common/lexer.c
MAINTAINERCLEANFILES += src/host/common/lexer.c
EXTRA_DIST += grammar/hosts.l

src/host/common/lexer.c: grammar/hosts.l
	$(AM_V_GEN)$(MKDIR_P) src/host/common && $(LEX) -o $@ $(srcdir)/grammar/hosts.l

dist_check_SCRIPTS += src/tests/hosts_test.sh

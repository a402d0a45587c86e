libcore_la_SOURCES += \
    src/host/cuda/arithmetic.c src/host/cuda/arithmetic.h \
    src/host/cuda/asm.c \
    src/host/cuda/body.c \
    src/host/cuda/builtin.c \
    src/host/cuda/condition.c \
    src/host/cuda/declaration.c \
    src/host/cuda/expand.c \
    src/host/cuda/expression.c src/host/cuda/expression.h \
    src/host/cuda/files.c src/host/cuda/files.h \
    src/host/cuda/guess.c \
    src/host/cuda/head.c \
    src/host/cuda/include.c \
    src/host/cuda/lex.c src/host/cuda/lex.h \
    src/host/cuda/lexicon.c \
    src/host/cuda/literal.c src/host/cuda/literal.h \
    src/host/cuda/macro.c \
    src/host/cuda/predefined.c \
    src/host/cuda/preprocess.c \
    src/host/cuda/preprocessor.c src/host/cuda/preprocessor.h \
    src/host/cuda/reader.c src/host/cuda/reader.h \
    src/host/cuda/scan.c src/host/cuda/scan.h \
    src/host/cuda/token.h \
    src/host/cuda/type.c \
    src/host/cuda/unit.c src/host/cuda/unit.h \
    src/host/cuda/unread.c

libcore_la_SOURCES += \
    src/host/cuda/eval/activate.c \
    src/host/cuda/eval/call.c \
    src/host/cuda/eval/convert.c \
    src/host/cuda/eval/deduce.c \
    src/host/cuda/eval/evaluator.h \
    src/host/cuda/eval/expression.c \
    src/host/cuda/eval/formals.c \
    src/host/cuda/eval/index.c src/host/cuda/eval/index.h \
    src/host/cuda/eval/instances.c src/host/cuda/eval/instances.h \
    src/host/cuda/eval/layout.c \
    src/host/cuda/eval/local.c \
    src/host/cuda/eval/lookup.c \
    src/host/cuda/eval/loop.c \
    src/host/cuda/eval/name.c \
    src/host/cuda/eval/operator.c \
    src/host/cuda/eval/overload.c \
    src/host/cuda/eval/primary.c \
    src/host/cuda/eval/rank.c \
    src/host/cuda/eval/root.c \
    src/host/cuda/eval/statement.c \
    src/host/cuda/eval/template.c \
    src/host/cuda/eval/term.c src/host/cuda/eval/term.h \
    src/host/cuda/eval/unknown.c \
    src/host/cuda/eval/variable.c

BUILT_SOURCES += src/host/cuda/library.inc
CLEANFILES += src/host/cuda/library.inc
EXTRA_DIST += grammar/cuda/intrinsics.cuh grammar/cuda/library.cuh

src/host/cuda/library.inc: grammar/cuda/library.cuh grammar/cuda/intrinsics.cuh
	$(AM_V_GEN)$(MKDIR_P) src/host/cuda && $(SED) -e '/^\/\//d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&",/' \
	    $(srcdir)/grammar/cuda/library.cuh $(srcdir)/grammar/cuda/intrinsics.cuh >$@.new && mv $@.new $@

dist_check_SCRIPTS += src/tests/coverage_test.sh src/tests/instances_test.sh

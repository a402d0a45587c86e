libcore_la_SOURCES += \
    src/syntax/ast.h \
    src/syntax/attempt.c \
    src/syntax/symbol.c src/syntax/symbol.h \
    src/syntax/build.h \
    src/syntax/build_directive.c \
    src/syntax/build_function.c \
    src/syntax/build_instruction.c \
    src/syntax/build_variable.c \
    src/syntax/bytes.c src/syntax/bytes.h \
    src/syntax/constant.c \
    src/syntax/cuobjdump.c \
    src/syntax/explain.c \
    src/syntax/grammar_glue.h \
    src/syntax/header.c \
    src/syntax/instruction.h \
    src/syntax/parse.c src/syntax/parse.h \
    src/syntax/parser.h \
    src/syntax/prefetch.h \
    src/syntax/recover.c src/syntax/recover.h \
    src/syntax/rename.c \
    src/syntax/repair_signs.c src/syntax/repair_spelling.c \
    src/syntax/repair_words.c \
    src/syntax/scan.c src/syntax/scan.h \
    src/syntax/shortcut.c src/syntax/shortcut.h \
    src/syntax/shortcut_data.c \
    src/syntax/skip.c \
    src/syntax/values.h

check_PROGRAMS += src/tests/shortcut_test
dist_check_SCRIPTS += src/tests/saving_test.sh src/tests/scale_test.sh

rule_pages += \
    docs/rules/constant-expression.md \
    docs/rules/header-order.md \
    docs/rules/invalid-character.md \
    docs/rules/invalid-name.md \
    docs/rules/nesting-limit.md \
    docs/rules/section-data.md \
    docs/rules/syntax.md \
    docs/rules/trailing-nul.md

# The tarball has what flex and bison make, so that it builds without them.
syntax_generated = src/syntax/grammar.c src/syntax/grammar.h src/syntax/lexer.c
libcore_la_SOURCES += $(syntax_generated)
BUILT_SOURCES += $(syntax_generated)
MAINTAINERCLEANFILES = $(syntax_generated)
EXTRA_DIST += grammar/ptx.l grammar/ptx.y

src/syntax/grammar.c: grammar/ptx.y
	$(AM_V_GEN)$(MKDIR_P) src/syntax && $(BISON) -Wall -Werror=conflicts-sr \
	    -Werror=conflicts-rr -d -o src/syntax/grammar.c $(srcdir)/grammar/ptx.y && \
	    touch src/syntax/grammar.h

src/syntax/grammar.h: src/syntax/grammar.c
	@test -f $@ || test -f $(srcdir)/$@ || \
	    { rm -f src/syntax/grammar.c && $(MAKE) $(AM_MAKEFLAGS) src/syntax/grammar.c; }

src/syntax/lexer.c: grammar/ptx.l
	$(AM_V_GEN)$(MKDIR_P) src/syntax && $(LEX) -o src/syntax/lexer.c $(srcdir)/grammar/ptx.l

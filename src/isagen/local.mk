noinst_PROGRAMS += src/isagen/isagen
src_isagen_isagen_SOURCES = \
    src/isagen/expression.c \
    src/isagen/form.c \
    src/isagen/isagen.h \
    src/isagen/main.c \
    src/isagen/operand.c \
    src/isagen/output.c \
    src/isagen/reader.c src/isagen/reader.h \
    src/isagen/validate.c \
    src/isagen/vocabulary.c \
    src/base/arena.c src/base/names.c src/base/text.c src/base/vector.c \
    src/isa/evaluate.c src/isa/form.c src/isa/scalar.c
src_isagen_isagen_CPPFLAGS = $(AM_CPPFLAGS) -DISAGEN
src_isagen_isagen_LDADD =
dist_check_SCRIPTS += src/tests/isagen_test.sh

include grammar/isa/local.mk
EXTRA_DIST += $(isa_tables) src/isagen/.clang-tidy

nodist_libcore_la_SOURCES += src/isa/tables.c
BUILT_SOURCES += src/isa/effects.inc
CLEANFILES += src/isa/effects.inc src/isa/tables.c
run_isagen = $(MKDIR_P) src/isa && \
    (cd $(srcdir) && $(abs_builddir)/src/isagen/isagen $$part $(isa_tables)) >$@.new

src/isa/tables.c: src/isagen/isagen$(EXEEXT) $(isa_tables) Makefile
	$(AM_V_GEN)part=tables; $(run_isagen) && mv $@.new $@

src/isa/effects.inc: src/isagen/isagen$(EXEEXT) $(isa_tables)
	$(AM_V_GEN)part=effects; $(run_isagen) && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

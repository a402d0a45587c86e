libcore_la_SOURCES += \
    src/manual/choices.c src/manual/choices.h \
    src/manual/constants.c \
    src/manual/details.c src/manual/details.h \
    src/manual/example.c \
    src/manual/forms.c \
    src/manual/formula.c src/manual/formula.h \
    src/manual/fragments.c src/manual/fragments.h \
    src/manual/manual.h \
    src/manual/modifiers.c \
    src/manual/operands.c src/manual/operands.h \
    src/manual/page.c \
    src/manual/rows.c src/manual/rows.h \
    src/manual/spelling.c src/manual/spelling.h \
    src/manual/table.c src/manual/table.h

# The tables are embedded as string literals, without their comments.
manual_data = src/manual/constants.inc src/manual/directives.inc src/manual/fragments.inc \
    src/manual/modifiers.inc
BUILT_SOURCES += $(manual_data)
CLEANFILES += $(manual_data)
EXTRA_DIST += grammar/manual/constants.txt grammar/manual/directives.txt \
    grammar/manual/fragments.txt grammar/manual/modifiers.txt
embed_table = $(MKDIR_P) src/manual && \
    $(SED) -e '/^[.[a-z0-9]/!d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'

src/manual/constants.inc: grammar/manual/constants.txt
	$(AM_V_GEN)$(embed_table) $(srcdir)/grammar/manual/constants.txt >$@.new && mv $@.new $@

src/manual/directives.inc: grammar/manual/directives.txt
	$(AM_V_GEN)$(embed_table) $(srcdir)/grammar/manual/directives.txt >$@.new && mv $@.new $@

src/manual/fragments.inc: grammar/manual/fragments.txt
	$(AM_V_GEN)$(embed_table) $(srcdir)/grammar/manual/fragments.txt >$@.new && mv $@.new $@

src/manual/modifiers.inc: grammar/manual/modifiers.txt
	$(AM_V_GEN)$(embed_table) $(srcdir)/grammar/manual/modifiers.txt >$@.new && mv $@.new $@

dist_check_SCRIPTS += src/tests/explain_test.sh src/tests/explain_details_test.sh

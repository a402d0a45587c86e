libcore_la_SOURCES += \
    src/diag/diagnostic.c src/diag/diagnostic.h \
    src/diag/patch.c src/diag/patch.h \
    src/diag/rule.c src/diag/rule.h \
    src/diag/witness.c src/diag/witness.h

# A rule is its page under docs/rules. Each layer adds the pages of its rules to $(rule_pages).
BUILT_SOURCES += src/diag/rule_ids.inc src/diag/rule_table.inc
CLEANFILES += src/diag/rule_ids.inc src/diag/rule_table.inc
EXTRA_DIST += src/diag/rules.awk
compile_rules = $(MKDIR_P) src/diag && \
    (cd $(srcdir) && $(AWK) -v part=$$part -f src/diag/rules.awk $(rule_pages)) >$@.new

# Every object depends on the ids, so a change of wording must leave that file alone.
src/diag/rule_ids.inc: src/diag/rules.awk $(rule_pages) Makefile
	$(AM_V_GEN)part=ids; $(compile_rules) && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

src/diag/rule_table.inc: src/diag/rules.awk $(rule_pages) Makefile
	$(AM_V_GEN)part=table; $(compile_rules) && mv $@.new $@

libcore_la_SOURCES += \
    src/target/behaviour.c \
    src/target/catalog.c \
    src/target/loader.c src/target/loader.h \
    src/target/profile.c \
    src/target/set.h \
    src/target/target.c src/target/target.h \
    src/target/toolchain.h
check_PROGRAMS += src/tests/target_test

# The data is embedded as string literals, without its comments.
target_data = src/target/dcu.inc src/target/nvidia.inc src/target/releases.inc
BUILT_SOURCES += $(target_data)
CLEANFILES += $(target_data)
EXTRA_DIST += grammar/targets/dcu.ini grammar/targets/nvidia.ini grammar/targets/releases.ini
embed_ini = $(MKDIR_P) src/target && \
    $(SED) -e '/^[[a-z0-9]/!d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'

src/target/dcu.inc: grammar/targets/dcu.ini
	$(AM_V_GEN)$(embed_ini) $(srcdir)/grammar/targets/dcu.ini >$@.new && mv $@.new $@

src/target/nvidia.inc: grammar/targets/nvidia.ini
	$(AM_V_GEN)$(embed_ini) $(srcdir)/grammar/targets/nvidia.ini >$@.new && mv $@.new $@

src/target/releases.inc: grammar/targets/releases.ini
	$(AM_V_GEN)$(embed_ini) $(srcdir)/grammar/targets/releases.ini >$@.new && mv $@.new $@

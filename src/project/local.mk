libcore_la_SOURCES += \
    src/project/baseline.c src/project/baseline.h \
    src/project/compile_command.c src/project/compile_command.h \
    src/project/config.c src/project/config.h \
    src/project/database.c src/project/database.h \
    src/project/finder.c src/project/finder.h \
    src/project/flags.c src/project/flags.h \
    src/project/foreign.c src/project/foreign.h \
    src/project/inputs.c src/project/inputs.h \
    src/project/invocation.c src/project/invocation.h \
    src/project/language.c src/project/language.h \
    src/project/pattern.c src/project/pattern.h \
    src/project/save.c src/project/save.h \
    src/project/suppress.c src/project/suppress.h \
    src/project/words.c src/project/words.h

rule_pages += docs/rules/invalid-suppression.md docs/rules/unused-suppression.md

check_PROGRAMS += src/tests/compile_command_test src/tests/workspace_test
dist_check_SCRIPTS += \
    src/tests/configuration_test.sh \
    src/tests/project_test.sh \
    src/tests/skipping_test.sh \
    src/tests/sources_test.sh

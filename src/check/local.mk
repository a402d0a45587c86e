libcore_la_SOURCES += \
    src/check/check.c src/check/check.h \
    src/check/scope.c src/check/scope.h \
    src/check/symbol.h

rule_pages += docs/rules/undeclared-name.md

include src/check/match/local.mk

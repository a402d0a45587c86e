libcore_la_SOURCES += src/check/match.h

rule_pages += docs/rules/operand-width.md

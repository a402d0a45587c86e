libcore_la_SOURCES += \
    src/check/match.h \
    src/check/match/availability.c src/check/match/availability.h \
    src/check/match/context.c src/check/match/context.h \
    src/check/match/describe.c src/check/match/describe.h \
    src/check/match/fault.h \
    src/check/match/fit.c src/check/match/fit.h \
    src/check/match/fit_internal.h src/check/match/fit_vector.c \
    src/check/match/matcher.c \
    src/check/match/miss.c src/check/match/miss.h \
    src/check/match/opcode.c src/check/match/opcode.h \
    src/check/match/report.c src/check/match/report.h \
    src/check/match/report_availability.c \
    src/check/match/report_modifier.c \
    src/check/match/report_operand.c \
    src/check/match/signature.c src/check/match/signature.h

rule_pages += \
    docs/rules/address-space.md \
    docs/rules/address-width.md \
    docs/rules/invalid-modifier.md \
    docs/rules/missing-modifier.md \
    docs/rules/modifier-conflict.md \
    docs/rules/needs-target.md \
    docs/rules/needs-version.md \
    docs/rules/operand-count.md \
    docs/rules/operand-kind.md \
    docs/rules/operand-type.md \
    docs/rules/operand-value.md \
    docs/rules/operand-width.md \
    docs/rules/removed-instruction.md \
    docs/rules/unknown-instruction.md \
    docs/rules/unknown-modifier.md \
    docs/rules/vector-length.md

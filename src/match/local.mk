libcore_la_SOURCES += \
    src/match/match.h \
    src/match/availability.c src/match/availability.h \
    src/match/context.c src/match/context.h \
    src/match/describe.c src/match/describe.h \
    src/match/fault.h \
    src/match/fit.c src/match/fit.h \
    src/match/fit_vector.c src/match/fit_vector.h \
    src/match/matcher.c \
    src/match/miss.c src/match/miss.h \
    src/match/opcode.c src/match/opcode.h \
    src/match/operand.c src/match/operand.h \
    src/match/report.c src/match/report.h \
    src/match/report_availability.c \
    src/match/report_modifier.c \
    src/match/report_operand.c \
    src/match/reporter.c src/match/reporter.h \
    src/match/signature.c src/match/signature.h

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

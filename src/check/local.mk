libcore_la_SOURCES += \
    src/check/checker.c src/check/checker.h \
    src/check/abi.c src/check/abi.h \
    src/check/body.c src/check/body.h \
    src/check/callers.c src/check/callers.h \
    src/check/call.c src/check/call.h \
    src/check/check.c src/check/check.h \
    src/check/debug.c src/check/debug.h \
    src/check/edits.c src/check/edits.h \
    src/check/feature.c src/check/feature.h \
    src/check/function.c src/check/function.h \
    src/check/header.c src/check/header.h \
    src/check/initializer.c src/check/initializer.h \
    src/check/interface.c src/check/interface.h \
    src/check/sizes.c src/check/sizes.h \
    src/check/linkage.c src/check/linkage.h \
    src/check/mistyped.c src/check/mistyped.h \
    src/check/pragma.c src/check/pragma.h \
    src/check/program.c src/check/program.h \
    src/check/prototype.c src/check/prototype.h \
    src/check/reference.c src/check/reference.h \
    src/check/scope.c src/check/scope.h \
    src/check/suggest.c src/check/suggest.h \
    src/check/tuning.c src/check/tuning.h \
    src/check/undeclared.c src/check/undeclared.h \
    src/check/variable.c src/check/variable.h

rule_pages += \
    docs/rules/calling-convention.md \
    docs/rules/conflicting-declaration.md \
    docs/rules/duplicate-name.md \
    docs/rules/ignored-directive.md \
    docs/rules/invalid-alias.md \
    docs/rules/invalid-call.md \
    docs/rules/invalid-declaration.md \
    docs/rules/invalid-directive.md \
    docs/rules/invalid-initializer.md \
    docs/rules/mixed-cta-group.md \
    docs/rules/module-header.md \
    docs/rules/newer-module.md \
    docs/rules/parameter-access.md \
    docs/rules/register-limit.md \
    docs/rules/size-limit.md \
    docs/rules/target-mismatch.md \
    docs/rules/undeclared-name.md \
    docs/rules/unresolved-symbol.md

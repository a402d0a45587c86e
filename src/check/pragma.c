// Checks the strings of .pragma: whether ptxas knows each one, takes it in that place, and can read
// its argument.
#include "check/pragma.h"

#include <stdlib.h>

#include "base/spelling.h"
#include "check/checker.h"

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_DIRECTIVE, span, __VA_ARGS__)

typedef enum { ARGUMENT_NONE, ARGUMENT_INTEGER, ARGUMENT_POSITIVE } Argument;

// The pragmas that stand only in a body. ptxas knows them by their start alone.
typedef struct {
    char name[24];
    uint8_t version, sm;
    Argument argument;
    bool spills_to_shared;
} BodyPragma;

static const BodyPragma BODY_PRAGMAS[] = {
    {"used_bytes_mask", 83, 50, ARGUMENT_INTEGER, false},
    {"frequency", 90, 0, ARGUMENT_POSITIVE, false},
    {"enable_smem_spilling", 87, 75, ARGUMENT_NONE, true},
    {"mma_throughput", 93, 0, ARGUMENT_NONE, false},
};

static const char NO_UNROLLING[] = "nounroll";

static void check_argument(Checker *checker, Identifier string, const BodyPragma *pragma)
{
    const char *rest = string.name->text + strlen(pragma->name);
    const char *argument = *rest ? rest + 1 : rest;
    char *end = NULL;
    long long value = strtoll(argument, &end, 0);
    bool is_positive = pragma->argument == ARGUMENT_POSITIVE;
    if (!*argument || *end || (is_positive && value <= 0))
        REPORT(checker, string.span, "the pragma %s needs one %s, as in \"%s %s\"", pragma->name,
               is_positive ? "integer above 0" : "integer", pragma->name,
               is_positive ? "32" : "0xf");
}

static void check_spilling(Checker *checker, Identifier string)
{
    const char *name = string.name->text;
    if (!checker->function->is_kernel)
        REPORT(checker, string.span, "the pragma %s is for an .entry, but this is a .func", name);
    else if (checker->options->is_relocatable || is_present(checker->header.debug))
        REPORT(checker, string.span, "the pragma %s needs a whole program, so it excludes %s", name,
               checker->options->is_relocatable ? "-c" : "the debug option of .target");
    else
        checker->owner->spilling = string.span;
}

static void report_unknown(Checker *checker, Identifier string, PragmaPlace place)
{
    const char *text = string.name->text;
    Diagnostic *diagnostic =
        place == PRAGMA_IN_MODULE
            ? REPORT(checker, string.span, "\"%s\" is no pragma of a module; there is only \"%s\"",
                     text, NO_UNROLLING)
            : diag_report(checker->diagnostics, RULE_IGNORED_DIRECTIVE, string.span,
                          "the pragma \"%s\" is unknown, and has no effect", text);
    feature_allow_unknown(checker, diagnostic);
    Slice rest = name_slice(string.name);
    Nearest nearest = {.written = slice_split(&rest, ' ')};
    nearest_offer(&nearest, NO_UNROLLING);
    for (size_t i = 0; i < COUNT_OF(BODY_PRAGMAS); i++)
        nearest_offer(&nearest, BODY_PRAGMAS[i].name);
    // "unroll" is near "nounroll" in spelling only.
    if (nearest.best && !slice_is(nearest.written, "unroll"))
        diag_help(diagnostic, "did you mean \"%s\"?", nearest.best);
}

static void check_pragma(Checker *checker, Identifier string, PragmaPlace place)
{
    if (string_equals(string.name->text, NO_UNROLLING))
        return;
    const BodyPragma *pragma = NULL;
    for (size_t i = 0; i < COUNT_OF(BODY_PRAGMAS); i++)
        if (slice_starts_with(name_slice(string.name), BODY_PRAGMAS[i].name))
            pragma = &BODY_PRAGMAS[i];
    if (!pragma)
        report_unknown(checker, string, place);
    else if (place != PRAGMA_IN_BODY)
        REPORT(checker, string.span, "the pragma %s must stand inside a function's body",
               pragma->name);
    else if (!feature_require(checker, string.span, pragma->name, pragma->version, pragma->sm))
        return;
    else if (pragma->spills_to_shared)
        check_spilling(checker, string);
    else if (pragma->argument != ARGUMENT_NONE)
        check_argument(checker, string, pragma);
}

void pragmas_check(Checker *checker, const Identifiers *strings, PragmaPlace place)
{
    VECTOR_EACH (const Identifier, string, strings) {
        if (feature_require(checker, string->span, ".pragma", 20, 0))
            check_pragma(checker, *string, place);
    }
}

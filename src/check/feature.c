// Reports directives and declarations that need another .version or .target, and offers to change
// those lines. match/availability.c does the same for instructions.
#include "check/feature.h"

#include "check/checker.h"

PtxVersion feature_newest_version(const Dialect *dialect)
{
    return dialect->release ? dialect->release->highest_version
                            : *VECTOR_LAST(&dialect->catalog->versions);
}

void feature_offer_version(Checker *checker, Diagnostic *diagnostic, PtxVersion version)
{
    const Dialect *dialect = &checker->dialect;
    const Release *release = catalog_first_release(dialect->catalog, version);
    if (release)
        diag_note(diagnostic, "PTX %u.%u needs CUDA %s or later", VERSION_ARGS(version),
                  release->name);
    if (!is_present(dialect->version_span) || version > feature_newest_version(dialect))
        return;
    const char *number = string_format(checker->tree, "%u.%u", VERSION_ARGS(version));
    Fix *fix = diag_fix(diagnostic, FIX_SAFE, "raise .version to %s", number);
    fix->changes_dialect = true;
    fix_replace(fix, dialect->version_span, number);
}

void feature_offer_target(Checker *checker, Diagnostic *diagnostic, const Target *target,
                          PtxVersion version)
{
    const Dialect *dialect = &checker->dialect;
    if (!target || !is_present(dialect->target_span) ||
        (dialect->gpu_is_given && !target_runs_on(target, dialect->gpu)))
        return;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "change .target to %s", target->architecture_name);
    fix->changes_dialect = true;
    version = MAX(version, target->first_version);
    if (version > dialect->version && is_present(dialect->version_span))
        fix_replace(fix, dialect->version_span,
                    string_format(checker->tree, "%u.%u", VERSION_ARGS(version)));
    fix_replace(fix, dialect->target_span, target->architecture_name);
}

bool feature_require(Checker *checker, Span span, const char *feature, PtxVersion version,
                     unsigned sm)
{
    const Dialect *dialect = &checker->dialect;
    if (!target_has(dialect->target, (Architecture){(uint16_t)sm})) {
        const char *name = string_format(checker->tree, "sm_%u", sm);
        Diagnostic *diagnostic = diag_report(checker->diagnostics, RULE_NEEDS_TARGET, span,
                                             "%s needs %s or later, but the .target is %s", feature,
                                             name, dialect->target->name);
        if (version > dialect_feature_version(dialect))
            diag_note(diagnostic, "it also needs .version %u.%u", VERSION_ARGS(version));
        feature_offer_target(checker, diagnostic,
                             catalog_find_target(dialect->catalog, slice_of(name)), version);
        return false;
    }
    if (dialect_feature_version(dialect) >= version)
        return true;
    feature_offer_version(checker,
                          diag_report(checker->diagnostics, RULE_NEEDS_VERSION, span,
                                      "%s needs .version %u.%u or later, but the module has %u.%u",
                                      feature, VERSION_ARGS(version),
                                      VERSION_ARGS(dialect->version)),
                          version);
    return false;
}

bool feature_require_before(Checker *checker, Span span, const char *feature, PtxVersion removal,
                            const char *advice)
{
    if (checker->dialect.version < removal)
        return true;
    diag_help(diag_report(checker->diagnostics, RULE_INVALID_DIRECTIVE, span,
                          "%s was removed in PTX %u.%u, and the module has .version %u.%u", feature,
                          VERSION_ARGS(removal), VERSION_ARGS(checker->dialect.version)),
              "%s", advice);
    return false;
}

bool feature_allow_unknown(const Checker *checker, Diagnostic *diagnostic)
{
    if (!checker->dialect.is_newer_than_tables)
        return false;
    diagnostic->severity = SEVERITY_WARNING;
    diagnostic->fixes.count = 0;
    return true;
}

void feature_check_syntax(Checker *checker, const Node *node)
{
    switch (node->feature) {
    case SYNTAX_CONSTANT_BANK:
        feature_require_before(checker, node->span, "a numbered .const bank", 22,
                               "write plain .const");
        break;
    case SYNTAX_DWARF_LINE:
        feature_require_before(checker, node->span, "@@DWARF", 20, "put the data in a .section");
        break;
    case SYNTAX_DATA_NEGATIVE:
        feature_require(checker, node->span, "a negative number in a .section", 75, 0);
        break;
    case SYNTAX_DATA_OFFSET:
        feature_require(checker, node->span, "a label with an offset in a .section", 32, 0);
        break;
    case SYNTAX_DATA_DIFFERENCE:
        feature_require(checker, node->span, "a difference of labels in a .section", 75, 0);
        break;
    case SYNTAX_INTERMEDIATE_LOC:
        feature_require(checker, node->span, ".loc_intermediate", 94, 0);
        break;
    case SYNTAX_SOURCE_SECTION:
        feature_require(checker, node->span, ".nv_intermediate_source_section", 94, 0);
        break;
    case SYNTAX_FEATURE_COUNT:
        break;
    }
}

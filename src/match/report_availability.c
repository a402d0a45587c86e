// The messages for what another version or target would take.
#include "match/reporter.h"

// "%clusterid", "ld with .acquire" or the whole opcode.
static const char *describe_feature(const Reporter *reporter, Span *span)
{
    const Fault *fault = reporter->fault;
    if (fault->operand) {
        *span = fault->operand->span;
        return fault->operand->name->text;
    }
    Spans others = {0};
    *span = expression_span(reporter, fault->need->condition, &others);
    if (others.count || span->start == reporter->instruction->opcode_span.start) {
        *span = reporter->instruction->opcode_span;
        return reporter->instruction->opcode->text;
    }
    Slice part = source_slice(reporter->diagnostics->source, *span);
    return string_format(reporter->arena, "%.*s with %.*s",
                         SLICE_ARGS(reporter->diagnosis->opcode.name), SLICE_ARGS(part));
}

static Diagnostic *report_removed(const Reporter *reporter, const char *feature, Span span)
{
    const Dialect *dialect = reporter->diagnosis->dialect;
    const IsaOption *option = &isa.options.items[reporter->fault->need->options.first];
    IsaWordId successor = reporter->miss->form->successor_modifier;
    Text message = {.arena = reporter->arena};
    text_append_string(&message, successor ? report_subject(reporter) : feature);
    if (successor)
        text_format(&message, " without .%s", isa_word_name(successor));
    text_append_string(&message, " was removed");
    if (option->architectures.count)
        text_format(&message, " for %s", dialect->target->name);
    if (option->version)
        text_format(&message, " in PTX %s",
                    version_describe(reporter->arena, dialect->catalog, option->version));
    return diag_report(reporter->diagnostics, RULE_REMOVED_INSTRUCTION, span, "%s",
                       text_string(&message));
}

// The oldest target that has the feature, looking first among those from the module's own on.
static const Target *nearest_target(const Needs *needs, const Dialect *dialect)
{
    const Target *nearest = NULL;
    VECTOR_EACH (const Target *, target, &dialect->catalog->targets)
        if (needs_lowest_version(needs, dialect->catalog, *target, 0) &&
            (!nearest || nearest->architecture.number < dialect->target->architecture.number))
            nearest = *target;
    return nearest;
}

static Diagnostic *report_target(const Reporter *reporter, const Needs *needs, const char *feature,
                                 Span span)
{
    const Dialect *dialect = reporter->diagnosis->dialect;
    const char *targets = needs_describe_targets(reporter->arena, needs, dialect->catalog);
    const Target *nearest = nearest_target(needs, dialect);
    if (!targets || !nearest)
        return diag_report(reporter->diagnostics, RULE_NEEDS_TARGET, span,
                           "no target has all that %s needs", reporter->instruction->opcode->text);
    Diagnostic *diagnostic =
        diag_report(reporter->diagnostics, RULE_NEEDS_TARGET, span,
                    "%s needs %s, but the target is %s", feature, targets, dialect->target->name);
    PtxVersion version = needs_lowest_version(needs, dialect->catalog, nearest, 0);
    diag_note(diagnostic, "%s has it from .version %s on", nearest->name,
              version_describe(reporter->arena, dialect->catalog, version));
    if (nearest->architecture.suffix && !dialect->target->architecture.suffix)
        diag_note(diagnostic, "a target without its a or f suffix has only the features that all "
                              "later GPUs keep");
    return diagnostic;
}

Diagnostic *report_unavailable(const Reporter *reporter)
{
    const Dialect *dialect = reporter->diagnosis->dialect;
    Span span = {0};
    const char *feature = describe_feature(reporter, &span);
    if (reporter->fault->need->is_removal)
        return report_removed(reporter, feature, span);

    Needs needs = miss_needs(reporter->diagnosis, reporter->miss);
    PtxVersion version =
        needs_lowest_version(&needs, dialect->catalog, dialect->target, dialect->version);
    if (!version)
        return report_target(reporter, &needs, feature, span);
    Diagnostic *diagnostic =
        diag_report(reporter->diagnostics, RULE_NEEDS_VERSION, span,
                    "%s needs .version %s on %s, but this is .version %u.%u", feature,
                    version_describe(reporter->arena, dialect->catalog, version),
                    dialect->target->name, VERSION_ARGS(dialect->version));
    if (dialect->release && dialect->release->highest_version < version)
        diag_note(diagnostic, "CUDA %s goes no higher than .version %u.%u", dialect->release->name,
                  VERSION_ARGS(dialect->release->highest_version));
    return diagnostic;
}

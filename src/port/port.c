// Groups findings by their cause: the rule, and for a missing instruction also which one.
#include "port/port.h"

#include <assert.h>

#include "isa/isa.h"

// The messages of these rules start with the instruction or register that they are about.
static bool is_about_instruction(RuleId rule)
{
    return rule == RULE_NEEDS_TARGET || rule == RULE_REMOVED_INSTRUCTION ||
           rule == RULE_REFUSED_INSTRUCTION || rule == RULE_WAVE_FIXED_LAYOUT ||
           rule == RULE_ASM_UNGUARDED;
}

// Instructions for which the profile has one substitute are one cause.
static void find_subject(Cause *cause, Arena *arena, const Target *target, const char *message)
{
    Slice opcode = {message, strcspn(message, " ")};
    const Substitute *substitute = target_substitute(target, opcode);
    const IsaOp *op = isa_longest_op(opcode);
    if (substitute) {
        cause->subject = slice_copy(arena, substitute->pattern);
        cause->advice = substitute->advice;
    } else if (op) {
        cause->subject = isa_text(op->name);
    } else if (strchr("%.", message[0]) || cause->rule == RULE_REFUSED_INSTRUCTION) {
        cause->subject = slice_copy(arena, opcode);
    }
}

static Cause *cause_of(Port *port, const PortFinding *finding)
{
    const Target *target = finding->targets.count
                               ? targets_find(&port->targets, slice_of(finding->targets.items[0]))
                               : NULL;
    target = target ? target : port->targets.items[0];
    Cause cause = {finding->rule, finding->severity, .advice = finding->advice,
                   .evidence = target_evidence(target, finding->rule)};
    if (is_about_instruction(cause.rule))
        find_subject(&cause, port->arena, target, finding->message);
    uint64_t key = key_with_number(key_with_number(0, cause.rule), cause.severity);
    void **slot = map_slot(port->arena, &port->causes_by_key,
                           key_with_text(key, slice_of(cause.subject ? cause.subject : "")));
    if (!*slot) {
        *slot = arena_copy(port->arena, &cause, sizeof cause);
        VECTOR_PUSH(port->arena, &port->causes, *slot);
    }
    return *slot;
}

void port_add(Port *port, const PortFindings *findings)
{
    PortFindings copies = port_findings_copy(port->arena, findings);
    bool is_affected = false;
    VECTOR_EACH (const PortFinding, finding, &copies) {
        Cause *cause = cause_of(port, finding);
        VECTOR_PUSH(port->arena, &cause->findings, *finding);
        cause->counts[finding->remedy]++;
        VECTOR_EACH (const char *const, name, &finding->targets)
            strings_add_once(port->arena, &cause->targets, *name);
        port->places[finding->severity]++;
        port->remedies[finding->remedy] += finding->severity != SEVERITY_NOTE;
        is_affected |= finding->severity != SEVERITY_NOTE;
    }
    port->affected_files += is_affected;
}

static int compare_causes(const void *first, const void *second)
{
    const Cause *a = *(Cause *const *)first;
    const Cause *b = *(Cause *const *)second;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->findings.count != b->findings.count)
        return a->findings.count > b->findings.count ? -1 : 1;
    int order = strcmp(rule_get(a->rule)->name, rule_get(b->rule)->name);
    return order ? order : strcmp(a->subject ? a->subject : "", b->subject ? b->subject : "");
}

void port_conclude(Port *port, const Summary *summary)
{
    assert(port->targets.count > 0);
    port->summary = *summary;
    VECTOR_SORT(&port->causes, compare_causes);
    port->route = port_plan_route(port);
}

// Reports instructions that read the carry flag where no earlier instruction has set it.
#include "flow/dataflow.h"
#include "lint/families.h"

// What some path to a place has on it, since the entry or the last call.
enum {
    NO_SETTER = 1 << 0,
    ONE_GUARDED_SETTER = 1 << 1, // a second may well cover the cases that the first leaves
    SOME_SETTER = 1 << 2,
    LOST_IN_CALL = 1 << 3,
};

static Facts follow_carry(void *context, const Step *step, Facts facts)
{
    (void)context;
    bool is_guarded = step->instruction->guard;
    if (step_does(step, EFFECT(SETS_CARRY)))
        return SOME_SETTER | (is_guarded && facts & NO_SETTER ? ONE_GUARDED_SETTER : 0);
    return is_guarded ? facts
                      : NO_SETTER | (facts & (SOME_SETTER | LOST_IN_CALL) ? LOST_IN_CALL : 0);
}

// The sum above the reader that would set the carry if it had .cc.
static void offer_setter(const Lint *lint, Diagnostic *diagnostic, const Step *reader)
{
    enum { FURTHEST_SETTER = 8 };
    for (ptrdiff_t back = 1; back <= MIN(reader - reader->block->first, FURTHEST_SETTER); back++) {
        const Step *step = reader - back;
        const Match *match = step->instruction->match;
        if (isa_find_slot(match->form, "cc") < 0)
            continue;
        const char *name = step_name(step);
        diag_note_at(diagnostic, step->instruction->opcode_span, "this %s has no .cc", name);
        lint_offer_opcode(lint, diagnostic, step,
                          string_format(lint->arena, "%s.cc%s", name,
                                        step->instruction->opcode->text + strlen(name)));
        return;
    }
}

static void report(const Lint *lint, const Solution *solution, const Step *reader, Facts facts,
                   const Step *setter, const Step *call)
{
    const char *cause = facts & LOST_IN_CALL  ? "a call has destroyed it"
                        : facts & SOME_SETTER ? "on some path no .cc instruction sets it"
                                              : "no .cc instruction before it sets it";
    Diagnostic *diagnostic =
        diag_report(lint->diagnostics, RULE_MISSING_CARRY, reader->instruction->opcode_span,
                    "%s reads the carry flag, but %s", step_name(reader), cause);
    if (facts & LOST_IN_CALL) {
        if (call)
            diag_note_at(diagnostic, call->instruction->span,
                         "the flag does not survive this call");
    } else if (facts & SOME_SETTER) {
        Path path = dataflow_trace(solution, reader->block);
        if (facts & NO_SETTER)
            lint_note_path(diagnostic, &path);
        if (setter)
            diag_note_at(diagnostic, setter->instruction->span, "this sets it only %s",
                         facts & NO_SETTER ? "on other paths" : "when its guard holds");
    } else {
        offer_setter(lint, diagnostic, reader);
    }
}

void carry_check(const Lint *lint)
{
    Solution *solution =
        dataflow_solve(lint->flow, &(Problem){.boundary = NO_SETTER,
                                              .relevant = EFFECT(SETS_CARRY) | EFFECT(CALLS),
                                              .through = follow_carry,
                                              .traced = NO_SETTER});
    const Step *setter = NULL;
    const Step *call = NULL;
    FLOW_EACH_STEP (step, lint->flow) {
        if (step_does(step, EFFECT(READS_CARRY))) {
            Facts facts = dataflow_at(solution, step);
            // A reader under a guard is taken to share it with its setter.
            if (facts & (step->instruction->guard ? NO_SETTER : NO_SETTER | ONE_GUARDED_SETTER))
                report(lint, solution, step, facts, setter, call);
        }
        if (step_does(step, EFFECT(SETS_CARRY)))
            setter = step;
        if (step_does(step, EFFECT(CALLS)))
            call = step;
    }
}

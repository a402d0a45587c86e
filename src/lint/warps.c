// Reports instructions that need lanes of the warp which cannot reach them, and member masks that
// are empty.
#include "flow/lanes.h"
#include "lint/families.h"

#define COLLECTIVE (EFFECT(NEEDS_WHOLE_WARP) | EFFECT(MEETS_MEMBERS))

static unsigned count_lanes(Lanes lanes)
{
    unsigned count = 0;
    for (; lanes; lanes &= lanes - 1)
        count++;
    return count;
}

// Returns false if the step's member mask is not constant.
static bool read_mask(const Lint *lint, const Step *step, Lanes *members, Value *value)
{
    const Operand *mask = step_last_operand(step);
    *value = flow_value(lint->flow, step, mask);
    *members = value->number & low_bits(lint->flow->warp_width);
    if (mask->symbol)
        *members &= low_bits(scalar_bits(mask->symbol->type));
    return value_is_constant(value);
}

void warps_check_mask(const Lint *lint, const Step *step)
{
    Lanes members;
    Value value;
    if (!read_mask(lint, step, &members, &value) || members || !lint_can_run(lint, step))
        return;
    const Operand *mask = step_last_operand(step);
    Diagnostic *diagnostic = diag_report(
        lint->diagnostics, RULE_EMPTY_MEMBER_MASK, mask->span,
        "the member mask is 0, but it must name every lane that runs this %s", step_name(step));
    lint_note_origin(diagnostic, step, &value, "it becomes 0 here");
    if (mask->kind == OPERAND_INTEGER)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "name the whole warp"), mask->span,
                    lint->flow->warp_width > 32 ? "0xffffffffffffffff" : "0xffffffff");
}

static Lanes needed_lanes(const Lint *lint, const Step *step)
{
    Lanes members;
    Value value;
    if (step_does(step, EFFECT(NEEDS_WHOLE_WARP)))
        return low_bits(lint->flow->warp_width);
    return read_mask(lint, step, &members, &value) ? members : 0;
}

static void report(const Lint *lint, const Step *step, Lanes present, Lanes absent)
{
    const char *demand = step_does(step, EFFECT(NEEDS_WHOLE_WARP))
                             ? "needs the whole warp"
                             : "waits for all the lanes in its member mask";
    unsigned count = count_lanes(absent);
    Diagnostic *diagnostic =
        diag_report(lint->diagnostics, RULE_PARTIAL_WARP, step->instruction->opcode_span,
                    "%s %s, but %u lane%s never come%s here", step->instruction->opcode->text,
                    demand, count, plural(count), count == 1 ? "s" : "");
    const Step *divider = flow_dividing_step(lint->flow, step, absent);
    if (!divider)
        return;
    const Operand *guard = divider->instruction->guard;
    Register *predicate = flow_register(lint->flow, guard);
    const Definition *test =
        predicate ? flow_only_definition(lint->flow, predicate, divider) : NULL;
    if (test)
        diag_note_at(diagnostic, test->step->instruction->span, "%s differs from lane to lane",
                     guard->name->text);
    count = count_lanes(present);
    diag_note_at(diagnostic, guard->span, "so this guard lets at most %u lane%s through", count,
                 plural(count));
}

typedef struct {
    const Step *step;
    Lanes present, absent;
} MissingLanes;

// Lanes may meet at different instructions of one kind, as on the two sides of a branch.
static Lanes *meeting_of(const Lint *lint, Map *meetings, const Step *step)
{
    return MAP_OBTAIN(lint->arena, meetings, (uintptr_t)step->instruction->match->op, Lanes);
}

void warps_check_missing_lanes(const Lint *lint)
{
    VECTOR(MissingLanes) incomplete = {0};
    Map meetings = {0};
    FLOW_EACH_STEP (step, lint->flow) {
        if (!step_does(step, COLLECTIVE))
            continue;
        Lanes present = flow_present_lanes(lint->flow, step);
        bool is_partial = present && present != low_bits(lint->flow->warp_width);
        Lanes absent = is_partial ? needed_lanes(lint, step) & ~present : 0;
        if (!absent)
            continue;
        absent &= ~flow_exited_lanes(lint->flow, step);
        VECTOR_PUSH(lint->arena, &incomplete, (MissingLanes){step, present, absent});
        if (step_does(step, EFFECT(MEETS_MEMBERS)))
            *meeting_of(lint, &meetings, step) |= present;
    }
    VECTOR_EACH (const MissingLanes, missing, &incomplete)
        if (missing->absent & ~*meeting_of(lint, &meetings, missing->step))
            report(lint, missing->step, missing->present, missing->absent);
}

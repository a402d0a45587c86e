// Repairs a statement that another .version or .target would take, or whose form was removed.
#include "fix/search.h"

// The lowest version that meets the needs on `target` and that the module may move to, or 0.
static PtxVersion usable_version(const Dialect *dialect, const Needs *needs, const Target *target)
{
    PtxVersion version = needs_lowest_version(needs, dialect->catalog, target, dialect->version);
    bool is_too_new = dialect->release && version > dialect->release->highest_version;
    return is_too_new || (version != dialect->version && span_is_empty(dialect->version_span))
               ? 0
               : version;
}

static bool may_move_to(const Dialect *dialect, const Target *target)
{
    if (target == dialect->target || target->is_undocumented || span_is_empty(dialect->target_span))
        return false;
    if (dialect->release && !release_knows(dialect->release, target))
        return false;
    if (dialect->gpu_is_given)
        return target_runs_on(target, dialect->gpu);
    // The plain targets that were dropped still run on later GPUs. The others run nowhere.
    return !target->dropped || (!target->architecture.suffix && !target->other_number);
}

// The same GPU with a suffix is the smallest step, the f family before the one chip. Next comes a
// later target, and last an earlier one.
static unsigned target_distance(const Target *from, const Target *to)
{
    enum { EARLIER = 1000 };
    unsigned here = from->architecture.number;
    unsigned there = to->architecture.number;
    unsigned suffix = to->architecture.suffix == 'a' ? 2 : to->architecture.suffix == 'f';
    return 3 * (there >= here ? there - here : EARLIER + here - there) + suffix;
}

static void propose_header(Search *search, Variant opcode, const Target *target, PtxVersion version)
{
    const Dialect *dialect = search->dialect;
    Repair repair = {opcode,
                     opcode.cost + (target == dialect->target ? COST_VERSION : COST_TARGET)};
    Strings deeds = {0};
    if (target != dialect->target) {
        repair.target = target;
        VECTOR_PUSH(search->arena, &deeds,
                    string_format(search->arena, "change .target to %s", target->name));
    }
    if (version != dialect->version) {
        repair.version = version;
        VECTOR_PUSH(search->arena, &deeds,
                    string_format(search->arena, "raise .version to %u.%u", VERSION_ARGS(version)));
    }
    repair.action = string_join(search->arena, &deeds, "and");
    repair_propose(search, &repair);
}

static void propose_headers(Search *search, Variant opcode, const Needs *needs)
{
    const Dialect *dialect = search->dialect;
    PtxVersion version = usable_version(dialect, needs, dialect->target);
    if (version) {
        propose_header(search, opcode, dialect->target, version);
        return;
    }
    const Target *nearest = NULL;
    VECTOR_EACH (const Target *, target, &dialect->catalog->targets)
        if ((!nearest || target_distance(dialect->target, *target) <
                             target_distance(dialect->target, nearest)) &&
            may_move_to(dialect, *target) && usable_version(dialect, needs, *target))
            nearest = *target;
    if (nearest)
        propose_header(search, opcode, nearest, usable_version(dialect, needs, nearest));
}

static void propose_successor(Search *search, Variant opcode, const Diagnosis *diagnosis,
                              const IsaForm *form)
{
    Slice name = diagnosis->opcode.name;
    Repair repair = {
        {string_format(search->arena, "%.*s.%s%s", SLICE_ARGS(name),
                       isa_word_name(form->successor_modifier), opcode.text + name.length)},
        opcode.cost + COST_PUNCTUATION};
    const Operand *last = search->instruction->operands;
    while (last && last->next)
        last = last->next;
    if (last && form->successor_operand) {
        const char *operand = isa_text(form->successor_operand);
        repair_change(search, &repair, span_at(last->span.end),
                      string_format(search->arena, ", %s", operand));
        repair.action = string_format(search->arena, "pass %s for the whole warp", operand);
    }
    repair_propose(search, &repair);
}

void repair_header(Search *search, Variant opcode, const Diagnosis *diagnosis)
{
    VECTOR_EACH (Miss *, entry, &diagnosis->misses) {
        const Miss *miss = *entry;
        const Fault *fault = miss->faults.items;
        if (!miss->faults.count || fault->kind != FAULT_UNAVAILABLE)
            return;
        Needs needs = miss_needs(diagnosis, miss);
        if (fault->need->is_removal && miss->form->successor_modifier)
            propose_successor(search, opcode, diagnosis, miss->form);
        else
            propose_headers(search, opcode, &needs);
        if (search->repairs.count)
            return;
    }
}

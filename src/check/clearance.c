#include "check/clearance.h"

Standing checker_standing(const Checker *checker)
{
    return (Standing){checker->diagnostics->found.count, checker->debug.wanted_labels.count,
                      checker->debug.doubts.count, checker->program.addressed.count};
}

// The padding of .const variables depends on their order, which a late clearance would upset.
static bool declares_constants(const Global *function)
{
    VECTOR_EACH (Global *const, used, &function->uses)
        if ((*used)->is_local && (*used)->symbol.space == SPACE_CONST)
            return true;
    return false;
}

bool clearance_give(Checker *checker, const Node *item, Standing before, Clearance *clearance)
{
    Standing after = checker_standing(checker);
    if (after.findings != before.findings || after.doubts != before.doubts ||
        after.addressed != before.addressed || checker->program.abi_cause)
        return false;
    if (item->kind == NODE_SECTION) {
        *clearance = (Clearance){item->span, .labels = item->names};
        VECTOR_UNSHARE(checker->arena, &clearance->labels);
        return true;
    }
    const Debug *debug = &checker->debug;
    *clearance = (Clearance){item->span, checker->owner, *VECTOR_LAST(&debug->functions)};
    for (uint32_t i = before.wanted_labels; i < after.wanted_labels; i++)
        VECTOR_PUSH(checker->arena, &clearance->labels, debug->wanted_labels.items[i]);
    return !declares_constants(checker->owner);
}

void clearance_honour(Checker *checker, Clearance *clearance)
{
    VECTOR_EACH (Identifier, label, &clearance->labels)
        label->name = names_intern(&checker->names, name_slice(label->name));
    if (!clearance->function) {
        debug_define_labels(checker, &clearance->labels);
        return;
    }
    program_take_over(checker, clearance->function, clearance->span);
    debug_take_over(checker, clearance->marks, &clearance->labels);
}

#include "host/cuda/inline/reach.h"

enum { DEEPEST_PLAIN_CALL = 4, MOST_PLAIN_CALLS = 1000 };

// A kernel is compiled even if it is static and nothing launches it.
static bool is_root(const Toolchain *toolchain, const CFunction *function)
{
    if (!function->is_device || function->is_template || !function->name)
        return false;
    if (function->is_kernel)
        return true;
    return (toolchain->is_relocatable || toolchain->is_debug || toolchain->keeps_functions) &&
           !function->is_inline;
}

CFunction *reach_callee(const CUnit *unit, const CCall *call)
{
    CFunction *callee = call->presence.is_conditional ? NULL : unit_callee(unit, call);
    return callee && !callee->is_template && !callee->is_kernel ? callee : NULL;
}

static void add_root(Reach *reach, CUnit *unit, CFunction *root)
{
    VECTOR_PUSH(unit->arena, &reach->roots, root);
    VECTOR(CFunction *) waiting = {0};
    VECTOR_PUSH(unit->arena, &waiting, root);
    while (waiting.count) {
        CFunction *function = waiting.items[--waiting.count];
        if (reach_root(reach, function))
            continue;
        *map_slot(unit->arena, &reach->roots_by_function, (uintptr_t)function) = root;
        unit_scan_body(unit, function);
        VECTOR_EACH (const CCall, call, &function->calls) {
            CFunction *callee = reach_callee(unit, call);
            if (callee)
                VECTOR_PUSH(unit->arena, &waiting, callee);
        }
    }
}

Reach reach_find(CUnit *unit, const CudaRequest *request)
{
    Reach reach = {0};
    VECTOR_EACH (CFunction *const, function, &unit->functions)
        if (request->is_pasted || is_root(request->toolchain, *function))
            add_root(&reach, unit, *function);
    return reach;
}

// CUDA's intrinsics start with two underscores. Two families of them manage copies and mbarriers.
static bool is_plain_intrinsic(Slice name)
{
    return slice_starts_with(name, "__") && !slice_starts_with(name, "__pipeline") &&
           !slice_starts_with(name, "__mbarrier") && !slice_starts_with(name, "__nv");
}

static bool has_only_plain_calls(CUnit *unit, CFunction *function, unsigned depth, unsigned *budget)
{
    unit_scan_body(unit, function);
    VECTOR_EACH (const CCall, call, &function->calls) {
        if (!--*budget)
            return false;
        CFunction *callee = unit_callee(unit, call);
        if (callee ? callee->has_asm || !depth ||
                         !has_only_plain_calls(unit, callee, depth - 1, budget)
                   : !is_plain_intrinsic(name_slice(unit->tokens[call->token].name)))
            return false;
    }
    return true;
}

bool reach_has_only_plain_calls(CUnit *unit, CFunction *function)
{
    return has_only_plain_calls(unit, function, DEEPEST_PLAIN_CALL, &(unsigned){MOST_PLAIN_CALLS});
}

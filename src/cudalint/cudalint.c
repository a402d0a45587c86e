#include "cudalint/cudalint.h"

#include "cudalint/rules.h"

static void check_unit(CudaUnit *unit, AsmResults *results)
{
    copies_check(unit);
    Map meanings = {0};
    VECTOR_EACH (CFunction *const, function, &unit->syntax->functions) {
        if (unit->syntax->excuse || !cuda_unit_reports_on(unit, *function))
            continue;
        if ((*function)->is_device)
            punctuation_check(unit, *function);
        intrinsics_check(unit, *function, &meanings);
    }
    wave_check(unit, results);
}

const CudaRules CUDALINT_RULES = {
    .on_flow = pointers_check,
    .on_block = portable_check,
    .on_unit = check_unit,
};

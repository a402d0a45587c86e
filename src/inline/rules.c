// The rules that look at the C++ around the PTX.
#include "inline/inspection.h"

void rules_check_unit(Inspection *inspection)
{
    fragments_check_braces(inspection);
    reach_check_copies(inspection);
    slips_check(inspection);
    wave_survey(inspection);
}

void rules_check_templates(Trial *trial)
{
    (void)trial;
}

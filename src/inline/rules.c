// The rules that look at the C++ around the PTX.
#include "inline/hazards.h"

void rules_check_unit(Inspection *inspection)
{
    fragments_check_braces(inspection);
    reach_check_copies(inspection);
    slips_check(inspection);
    unscoped_check(inspection);

    wave_survey(inspection);
}

void rules_check_fragment(Inspection *inspection, Fragment *fragment)
{
    portable_check(inspection, fragment);
}

void rules_check_templates(Trial *trial)
{
    hazards_check_templates(trial);
}

// The first pass of --link: reads every module of the plan before any is checked.
#ifndef PTXTIDY_DRIVER_LINK_PASS_H
#define PTXTIDY_DRIVER_LINK_PASS_H

#include "driver/plan.h"

// Resolves the program's symbols, and gives each file's options its modules of the link.
// Returns false, having said why, if the files are not something to link.
bool link_pass_run(Plan *plan);

#endif

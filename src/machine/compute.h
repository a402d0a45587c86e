// Steps that only give registers values: arithmetic, and reads of the special registers.
#ifndef PTXTIDY_MACHINE_COMPUTE_H
#define PTXTIDY_MACHINE_COMPUTE_H

#include "machine/state.h"

void compute_calculation(const Turn *turn);
// For an instruction that the machine cannot compute, such as work on floats.
void compute_data(const Turn *turn);
void compute_address(const Turn *turn);
void compute_special(const Turn *turn);

#endif

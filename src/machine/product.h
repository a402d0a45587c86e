// Asynchronous matrix products, and the tensor memory that the newest of them work in.
#ifndef PTXTIDY_MACHINE_PRODUCT_H
#define PTXTIDY_MACHINE_PRODUCT_H

#include "machine/state.h"

void product_to_registers(const Turn *turn);
void product_to_columns(const Turn *turn);
void product_copy_to_columns(const Turn *turn);
void product_allocate_columns(const Turn *turn);
// Between tensor memory and a warp's registers.
void product_move_columns(const Turn *turn);

#endif

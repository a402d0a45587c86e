// The rows and tiles of matrices that a whole warp loads or stores in one step.
#ifndef PTXTIDY_MACHINE_TILE_H
#define PTXTIDY_MACHINE_TILE_H

#include "machine/state.h"

// Each of the first lanes gives the address of one row of 16 bytes.
void tile_move_rows(const Turn *turn);
// All lanes give one address and one stride.
void tile_move(const Turn *turn);
void tile_fill(const Turn *turn);

#endif

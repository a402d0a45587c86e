// A thread's own accesses to shared memory.
#ifndef PTXTIDY_MACHINE_SHARED_H
#define PTXTIDY_MACHINE_SHARED_H

#include "machine/address.h"
#include "machine/transfer.h"

void shared_transfer(Transfer *transfer);

// Records that bytes now hold data with this fingerprint. Returns whether they did before.
bool shared_put_data(Run *run, Place place, uint32_t size, TermId data);
// A fingerprint of what the bytes hold.
TermId shared_fingerprint(Run *run, Place place, uint32_t size);

#endif

// A load, store or atomic operation with its operands read, for the memory that it goes to.
#ifndef PTXTIDY_MACHINE_TRANSFER_H
#define PTXTIDY_MACHINE_TRANSFER_H

#include "machine/state.h"

// The positions of their inputs.
enum { ACCESS_ADDRESS, ACCESS_BITS, ACCESS_ORDER, ACCESS_VALUES, ACCESS_IS_SIGNED = ACCESS_VALUES };
enum { ORDER_WEAK, ORDER_VOLATILE, ORDER_RELAXED, ORDER_SYNCHRONISING };

// A vector has at most this many elements.
enum { MAX_ELEMENTS = 8 };

// One step's access, with its operands read.
typedef struct {
    Turn turn; // with the lanes whose address leads to this memory
    WarpValue address;
    unsigned size, count; // of the elements
    unsigned order;
    bool reads, writes;
    WarpValue operands[MAX_ELEMENTS]; // to store; of an atomic operation, its b and c
    WarpValue results[MAX_ELEMENTS];  // as they lie in memory
    Lanes *buffers;                   // one for each result
} Transfer;

static inline bool transfer_wants(const Transfer *transfer, unsigned element)
{
    return element < transfer->turn.step->result_count && transfer->turn.step->args[element].kind;
}

#endif

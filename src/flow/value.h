// What is certain about an integer, a predicate or an address, followed back through registers.
#ifndef PTXTIDY_FLOW_VALUE_H
#define PTXTIDY_FLOW_VALUE_H

#include "flow/flow.h"

enum { ALL_BITS = 64 };

// A zeroed value is unknown.
struct Value {
    // Sign-extended from its register. Of an address in a variable, the offset.
    uint64_t number;
    uint8_t known_bits; // how many of the low bits of `number` are certain
    uint8_t space;      // the Space that an address points into; SPACE_NONE for any other value
    bool is_generic;    // of an address
    bool is_by_lane;    // the lane's number and constants alone decide it
    // What an address points into, or what another value is computed from the address of.
    const Symbol *variable;
    // The literal of a constant that was only copied, or else the result that made it what it is.
    const Operand *origin;
};

static inline bool value_is_constant(const Value *value)
{
    return value->known_bits == ALL_BITS && !value->space;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= ALL_BITS ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

// What `step` reads from one of its operands. For [a+4], the address.
Value flow_value(Flow *flow, const Step *step, const Operand *operand);
Value flow_defined_value(Flow *flow, Definition *definition);

#endif

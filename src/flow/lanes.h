// Which lanes of a warp can come to a step, as far as %laneid, elect and constants decide it.
#ifndef PTXTIDY_FLOW_LANES_H
#define PTXTIDY_FLOW_LANES_H

#include "flow/flow.h"

typedef uint64_t Lanes; // a bit for each; the one that elect picks counts as the lowest candidate

// The lanes that may run the step. None do if it is dead code.
Lanes flow_present_lanes(Flow *flow, const Step *step);
// The lanes that may have exited before it.
Lanes flow_exited_lanes(Flow *flow, const Step *step);
// The step itself or a fork before it, whose guard keeps some of `absent` away. NULL if none is
// near.
const Step *flow_dividing_step(Flow *flow, const Step *step, Lanes absent);

#endif

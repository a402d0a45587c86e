// Tells how much time has passed.
#ifndef PTXTIDY_BASE_CLOCK_H
#define PTXTIDY_BASE_CLOCK_H

#include "base/common.h"

// Since some moment in the past. Setting the date does not change it.
int64_t clock_milliseconds(void);

#endif

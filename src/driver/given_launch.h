// What the user says of launches, in options and in .ptx-tidy, and which kernels each part is for.
#ifndef PTXTIDY_DRIVER_GIVEN_LAUNCH_H
#define PTXTIDY_DRIVER_GIVEN_LAUNCH_H

#include "machine/launch.h"

// A list with the last first, so that copies of the options can share it and still add to it.
typedef struct GivenLaunch GivenLaunch;

// `kernels` is a pattern, or NULL for all. The rest is as for launch_set().
const char *given_launch_add(Arena *arena, const GivenLaunch **list, const char *kernels,
                             const char *key, const char *text, const char *origin);

// `kernel` is its name in the PTX. A later part wins.
Launch given_launch_of(Arena *arena, const GivenLaunch *list, const char *kernel);

#endif

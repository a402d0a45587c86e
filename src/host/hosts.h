// The host languages other than CUDA C++, behind one function.
#ifndef PTXTIDY_HOST_HOSTS_H
#define PTXTIDY_HOST_HOSTS_H

#include "host/common/check.h"

// A larger file is refused, if it has any sign of asm.
enum { LARGEST_HOST_FILE = 64 << 20 };

// Finds the PTX statements and the embedded programs. They live in `arena`.
HostFile host_read(Arena *arena, Source *source, Language language);

#endif

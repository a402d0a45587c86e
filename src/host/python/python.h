// Finds the asm statements of Python and of Mojo, and the programs in Python's strings.
#ifndef PTXTIDY_HOST_PYTHON_PYTHON_H
#define PTXTIDY_HOST_PYTHON_PYTHON_H

#include "host/common/site.h"

void python_read(HostFile *file);

#endif

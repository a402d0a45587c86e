// A run over many files: plans them, checks them on several threads, and reports on each in order.
#ifndef PTXTIDY_DRIVER_RUN_H
#define PTXTIDY_DRIVER_RUN_H

#include "driver/request.h"

ExitStatus run_check(const Request *request);

#endif

// The child processes of `wrap`, one at a time. A signal that would end this process is passed on
// to the child instead, so that there is time to clean up.
#ifndef PTXTIDY_CLI_PROCESS_H
#define PTXTIDY_CLI_PROCESS_H

#include "base/text.h"

// How a child ended.
typedef struct {
    int status;
    int signal; // that ended it, or 0
} Ending;

// Puts the command in the place of this process. If that fails, it exits as a shell would.
_Noreturn void process_become(Arena *arena, const Strings *words);

void process_catch_signals(void);
// Runs `work` in a copy of this process, which exits with what it returns. After a signal has been
// caught nothing is started any more.
Ending process_fork(int (*work)(void *context), void *context);
// Ends this process by the signal that was caught or that ended the child, or else with its status.
_Noreturn void process_end(Ending ending);

#endif

// The child processes of `wrap`, one at a time, and their surroundings. This is for a program, and
// never the library. Like os.h, it is implemented once in posix/ and once in windows/.
#ifndef PTXTIDY_BASE_PROCESS_H
#define PTXTIDY_BASE_PROCESS_H

#include "base/text.h"

enum { STATUS_NOT_RUN = 126, STATUS_NOT_FOUND = 127 }; // as a shell has them

// How a child ended.
typedef struct {
    int status;
    int signal; // that ended it, or 0
    int error;  // why it could not start, or 0
} Ending;

// Children inherit the variable. NULL removes it.
void process_set_variable(const char *name, const char *value);
// Makes a new folder that only this user can read. Returns NULL, with errno set, if it cannot.
const char *process_make_temporary_folder(Arena *arena);
void process_make_folder(const char *path);

// Puts the command in the place of this process. Returns only if it cannot start.
Ending process_become(Arena *arena, const Strings *words);

// From now on a signal that would end this process goes to the child instead, so that there is
// time to clean up, and after one nothing is started any more.
void process_catch_signals(void);
// With a `log`, the command's standard error goes to that file, and its output nowhere.
Ending process_run(Arena *arena, const Strings *words, const char *log);
// Runs `work` so that this process outlives a crash in it. It returns the status, and may not rely
// on its other changes being seen.
Ending process_isolate(int (*work)(void *context), void *context);
const char *process_signal_text(int signal);
// Ends this process by the signal that was caught or that ended the child, or else with its status.
_Noreturn void process_end(Ending ending);

#endif

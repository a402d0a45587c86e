// Cuts a command or a list into its words.
#ifndef PTXTIDY_PROJECT_WORDS_H
#define PTXTIDY_PROJECT_WORDS_H

#include "base/text.h"

// Appends the words as the system's shell would find them, but expands nothing. Returns false if a
// quotation is not closed.
bool words_of_command(Arena *arena, Slice command, Strings *words);

// The items between commas, trimmed. A comma in quotes or brackets, or after a backslash, is part
// of its item.
Strings words_of_list(Arena *arena, Slice list);

#endif

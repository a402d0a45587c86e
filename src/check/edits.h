// Edits that add, remove and move whole statements, leaving the lines around them tidy.
#ifndef PTXTIDY_CHECK_EDITS_H
#define PTXTIDY_CHECK_EDITS_H

#include "diag/diagnostic.h"

// Puts `text` before the statement at `offset`: on a line of its own if that statement has one.
void fix_insert_statement(Fix *fix, uint32_t offset, const char *text);
// Puts `text` after the statement: on a new line if only a comment follows it on its own.
void fix_append_statement(Fix *fix, Span statement, const char *text);
// Takes the statement's line with it, if nothing else is there.
void fix_remove_statement(Fix *fix, Span statement);
void fix_move_statement(Fix *fix, Span statement, uint32_t offset);

#endif

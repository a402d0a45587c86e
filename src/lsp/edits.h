// Turns fixes and repairs into the protocol's lists of edits.
#ifndef PTXTIDY_LSP_EDITS_H
#define PTXTIDY_LSP_EDITS_H

#include "diag/patch.h"
#include "lsp/buffer.h"

// What makes `edited` of the buffer's text, of which it has the runs `kept`.
json_t *edits_between(Buffer *buffer, const Runs *kept, const Source *edited);
// `source` has the buffer's text. NULL if the fix has nothing to do there, or something elsewhere.
json_t *edits_of_fix(Arena *arena, Buffer *buffer, const Fix *fix, const Source *source);

#endif

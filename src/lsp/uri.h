// The URIs that name documents.
#ifndef PTXTIDY_LSP_URI_H
#define PTXTIDY_LSP_URI_H

#include "base/text.h"

// The local file that `uri` names. NULL for another scheme or host, and for a bad escape.
const char *uri_to_path(Arena *arena, const char *uri);

// Where a document with no file is taken to lie, for its configuration and its headers: where it is
// to be saved if its URI tells, or else in the folder `root`.
const char *uri_place_unsaved(Arena *arena, const char *uri, const char *root);

#endif

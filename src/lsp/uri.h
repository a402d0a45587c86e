// The URIs that name documents.
#ifndef PTXTIDY_LSP_URI_H
#define PTXTIDY_LSP_URI_H

#include "base/text.h"

// The local file that `uri` names. NULL for another scheme or host, and for a bad escape.
const char *uri_to_path(Arena *arena, const char *uri);

#endif

// Cuts a stream of bytes into the protocol's messages, each a header and a content part. It does
// no input or output and knows no JSON.
#ifndef PTXTIDY_LSP_FRAMING_H
#define PTXTIDY_LSP_FRAMING_H

#include "base/text.h"

// Start with `Framer framer = {.buffer = {.arena = arena}}`.
typedef struct {
    Text buffer;
    size_t taken; // of the buffer
    bool is_lost; // after a bad header, until the next Content-Length
} Framer;

typedef struct {
    Slice content;       // valid until the next framer_feed()
    const char *problem; // NULL unless the header was bad
} Frame;

void framer_feed(Framer *framer, Slice bytes);
// Returns false if the next frame needs more bytes. How the stream was cut up changes nothing.
bool framer_next(Framer *framer, Frame *frame);

void frame_append(Text *stream, Slice content);

#endif

// All that the playground's page asks of the C code, which it runs as WebAssembly. Nothing is kept
// from one request to the next, so the page can end its worker at any time. page/protocol.ts
// describes the methods.
#ifndef PTXTIDY_PLAYGROUND_PLAYGROUND_H
#define PTXTIDY_PLAYGROUND_PLAYGROUND_H

// Answers one request of JSON-RPC. The caller frees the response, which is NULL if memory ran out.
char *playground_answer(const char *request);

#endif

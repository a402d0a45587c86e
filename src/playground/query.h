// One request of the page, and the methods that answer it. Only this folder includes it.
#ifndef PTXTIDY_PLAYGROUND_QUERY_H
#define PTXTIDY_PLAYGROUND_QUERY_H

#include "driver/workspace.h"
#include "lsp/buffer.h"
#include "lsp/rpc.h"

typedef struct {
    Arena *arena; // a root
    RpcMessage message;
    WorkspaceSetup setup;

    // For a method that is about the page's text.
    Options options;
    Source *source;
    Buffer buffer; // the same text, for positions as the language server counts them
} Query;

// Returns the result, or NULL if memory ran out.
typedef json_t *Answer(Query *query);

// findings.c
Answer answer_check, answer_repair;

// drawings.c
Answer answer_fragments;
json_t *describe_witness(Arena *arena, const Witness *witness);
// Those in the text that have fragments, each once.
json_t *describe_matrix_opcodes(Query *query);

// relay.c
Answer answer_as_server;

#endif

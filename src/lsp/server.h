// The language server (LSP 3.17). It is fed bytes and hands bytes back, one message at a time, so
// whoever drives it decides when to wait.
#ifndef PTXTIDY_LSP_SERVER_H
#define PTXTIDY_LSP_SERVER_H

#include "driver/workspace.h"

typedef struct Server Server;

typedef struct {
    void (*write)(void *context, Slice bytes); // gets one whole message
    void *context;
} ServerOutput;

typedef enum {
    SERVER_STARTING, // before `initialize`
    SERVER_RUNNING,
    SERVER_SHUT_DOWN,
    SERVER_EXITED,
    SERVER_ABANDONED, // it ended with no `shutdown`
} ServerState;

// `arena` must be a root. Running out of memory within a message fails only that message.
Server *server_create(Arena *arena, const WorkspaceSetup *setup, ServerOutput output);
// Names the editor's process, which the server must not outlive. `initialize` may name another.
void server_watch_process(Server *server, uint32_t process);
void server_destroy(Server *server);

// Queues the messages that `bytes` complete. A cancellation takes effect at once.
void server_receive(Server *server, Slice bytes);
// Handles the oldest message, or else checks one changed document; so a burst of keystrokes costs
// one check. Returns false if there was nothing to do.
bool server_step(Server *server);
// Takes the findings of the block machine's thread, or starts it on a document that is due. Never
// waits. Returns whether it should be called again soon, after server_step().
bool server_run_kernels(Server *server);
// Looks for changes in the project's files, and for the end of the editor's process. A document
// that is the same at two looks is idle.
void server_look_around(Server *server);
ServerState server_state(const Server *server);

// Serves on standard input and output. Returns whether the client ended the session in order.
bool server_run(Arena *arena, const WorkspaceSetup *setup, uint32_t client_process);

#endif

// The queue of messages, and what holds for all of them.

#include "lsp/session.h"

Server *server_create(Arena *arena, const WorkspaceSetup *setup, ServerOutput output)
{
    Server *server = ARENA_NEW(arena, Server);
    *server = (Server){.arena = arena,
                       .output = output,
                       .framer = {.buffer = {.arena = arena}},
                       .queue_arena = arena_create_child(arena),
                       .setup = *setup};
    return server;
}

void server_destroy(Server *server)
{
    kernels_collect(server, true);
    LIST_EACH (Pending, pending, server->queue)
        json_decref(pending->message.root);
}

ServerState server_state(const Server *server)
{
    return server->state;
}

static bool is_cancellation(const RpcMessage *message)
{
    return !message->error.code && !message->id && message->method &&
           string_equals(message->method, "$/cancelRequest");
}

static void cancel(Server *server, const json_t *id)
{
    LIST_EACH (Pending, pending, server->queue)
        pending->is_cancelled |= json_equal(pending->message.id, id);
}

void server_receive(Server *server, Slice bytes)
{
    Arena *arena = server->queue_arena;
    framer_feed(&server->framer, bytes);
    for (Frame frame; framer_next(&server->framer, &frame);) {
        Pending *pending = ARENA_NEW(arena, Pending);
        pending->message = rpc_decode(arena, frame);
        if (pending->message.error.code)
            pending->malformed = slice_copy(arena, frame.content);
        if (is_cancellation(&pending->message))
            cancel(server, member(pending->message.params, "id"));
        *(server->queue ? &server->queue_end->next : &server->queue) = pending;
        server->queue_end = pending;
    }
}

typedef struct {
    Call call;
    const Pending *pending;
} Task;

static void refuse_malformed(Call *call, const Pending *pending)
{
    call_send(call, rpc_error(call->arena, pending->message.id, pending->message.error));
    if (!strstr(pending->malformed, "didChange"))
        return;
    LIST_EACH (Document, document, call->server->documents)
        if (strstr(pending->malformed, document->uri))
            document_diverge(call, document, "a change could not be read");
}

static void handle_message(Arena *root, void *context)
{
    (void)root;
    Task *task = context;
    Call *call = &task->call;
    const RpcMessage *message = &task->pending->message;
    if (message->error.code) {
        refuse_malformed(call, task->pending);
        return;
    }
    // The answers to our own requests tell us nothing.
    if (!message->method)
        return;
    json_t *result = task->pending->is_cancelled
                         ? call_fail(call, RPC_REQUEST_CANCELLED, "the request was cancelled")
                         : method_call(call, message);
    if (!message->id) {
        json_decref(result);
        if (call->error.code == RPC_INVALID_PARAMS)
            call_tell(call, "window/logMessage", MESSAGE_WARNING,
                      string_format(call->arena, "%s was ignored: %s", message->method,
                                    call->error.message));
    } else if (result) {
        call_send(call, rpc_result(message->id, result));
    } else if (call->error.code) {
        call_send(call, rpc_error(call->arena, message->id, call->error));
    } else {
        arena_exhausted(call->arena);
    }
}

static void publish(Arena *root, void *context)
{
    (void)root;
    Task *task = context;
    diagnostics_publish(&task->call, task->call.document);
}

static void report_exhaustion(Task *task)
{
    Server *server = task->call.server;
    Call *call = &task->call;
    arena_reset(call->arena);
    project_forget(server);
    json_t *id = task->pending ? task->pending->message.id : NULL;
    if (id)
        call_send(call,
                  rpc_error(call->arena, id, (RpcError){RPC_INTERNAL_ERROR, "out of memory"}));
    else
        call_show(call, MESSAGE_ERROR, "out of memory");
}

static void run_task(Server *server, void (*work)(Arena *root, void *task), Document *document,
                     const Pending *pending)
{
    Task task = {{server, arena_create_child(server->arena), .document = document}, pending};
    if (!arena_try(server->arena, work, &task))
        report_exhaustion(&task);
    arena_destroy(task.call.arena);
}

static Document *find_unpublished(const Server *server)
{
    LIST_EACH (Document, document, server->state == SERVER_RUNNING ? server->documents : NULL)
        if (!document->is_published)
            return document;
    return NULL;
}

bool server_step(Server *server)
{
    Pending *pending = server->queue;
    Document *document = pending ? NULL : find_unpublished(server);
    if (server->state >= SERVER_EXITED || (!pending && !document))
        return false;
    run_task(server, pending ? handle_message : publish, document, pending);
    if (pending) {
        json_decref(pending->message.root);
        if (!(server->queue = pending->next))
            arena_reset(server->queue_arena);
    }
    return true;
}

static void start_kernels(Arena *root, void *context)
{
    (void)root;
    Task *task = context;
    kernels_start(&task->call, task->call.document);
}

bool server_run_kernels(Server *server)
{
    if (server->pass) {
        kernels_collect(server, false);
        return true;
    }
    LIST_EACH (Document, document, server->state == SERVER_RUNNING ? server->documents : NULL) {
        if (document->wants_run && document->may_run) {
            run_task(server, start_kernels, document, NULL);
            return true;
        }
    }
    return false;
}

void server_watch_process(Server *server, uint32_t process)
{
    server->client.process = os_process_is_alive(process) ? process : 0;
}

void server_look_around(Server *server)
{
    if (server->client.process && !os_process_is_alive(server->client.process))
        server->state = server->state == SERVER_SHUT_DOWN ? SERVER_EXITED : SERVER_ABANDONED;
    else if (server->state == SERVER_RUNNING)
        project_reload_if_stale(server);
    kernels_notice_pauses(server);
}

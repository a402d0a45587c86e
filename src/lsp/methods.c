// Which methods there are, when each may be called, and the parameters that many share.
#include "lsp/session.h"

enum {
    IS_REQUEST = 1 << 0,
    NAMES_DOCUMENT = 1 << 1,
    NAMES_POSITION = 1 << 2,

    ON_DOCUMENT = IS_REQUEST | NAMES_DOCUMENT,
    AT_POSITION = ON_DOCUMENT | NAMES_POSITION,
};

typedef struct {
    const char *name;
    Handler *handle;
    unsigned flags;
} Method;

static const Method METHODS[] = {
    {"initialize", handle_initialize, IS_REQUEST},
    {"shutdown", handle_shutdown, IS_REQUEST},
    {"exit", handle_exit},
    {"textDocument/didOpen", handle_open},
    {"textDocument/didChange", handle_change, NAMES_DOCUMENT},
    {"textDocument/didSave", handle_save},
    {"textDocument/didClose", handle_close, NAMES_DOCUMENT},
    {"textDocument/codeAction", handle_code_action, ON_DOCUMENT},
    {"textDocument/completion", handle_completion, AT_POSITION},
    {"textDocument/definition", handle_definition, AT_POSITION},
    {"textDocument/documentHighlight", handle_highlight, AT_POSITION},
    {"textDocument/documentSymbol", handle_document_symbol, ON_DOCUMENT},
    {"textDocument/hover", handle_hover, AT_POSITION},
    {"textDocument/inlayHint", handle_inlay_hints, ON_DOCUMENT},
    {"textDocument/prepareRename", handle_prepare_rename, AT_POSITION},
    {"textDocument/references", handle_references, AT_POSITION},
    {"textDocument/rename", handle_rename, AT_POSITION},
    {"textDocument/signatureHelp", handle_signature_help, AT_POSITION},
    {"workspace/didChangeConfiguration", handle_project_change},
    {"workspace/didChangeWatchedFiles", handle_project_change},
    {"workspace/executeCommand", handle_execute_command, IS_REQUEST},
};

static const Method *find_method(const RpcMessage *message)
{
    for (const Method *method = METHODS; method < METHODS + COUNT_OF(METHODS); method++)
        if (string_equals(method->name, message->method) &&
            !(method->flags & IS_REQUEST) == !message->id)
            return method;
    return NULL;
}

static void check_state(Call *call, const Method *method)
{
    ServerState state = call->server->state;
    Handler *handle = method ? method->handle : NULL;
    if (handle == handle_exit)
        return;
    if (state == SERVER_STARTING && handle != handle_initialize)
        call_fail(call, RPC_SERVER_NOT_INITIALIZED, "initialize must come first");
    else if (state == SERVER_RUNNING && handle == handle_initialize)
        call_fail(call, RPC_INVALID_REQUEST, "the server is already initialized");
    else if (state == SERVER_SHUT_DOWN)
        call_fail(call, RPC_INVALID_REQUEST, "only exit may follow shutdown");
}

static void read_place(Call *call, const Method *method)
{
    const char *uri = json_string_value(member(call->params, "textDocument.uri"));
    if (!uri) {
        call_fail(call, RPC_INVALID_PARAMS, "textDocument.uri must be a string");
        return;
    }
    call->document = document_find(call->server, uri);
    if (!call->document && method->flags & IS_REQUEST)
        call->document = document_read(call, uri);
    if (!call->document)
        call_fail(call, RPC_INVALID_PARAMS, "%s is not open%s", uri,
                  method->flags & IS_REQUEST ? ", and is no file of UTF-8 text" : "");
    else if (method->flags & NAMES_POSITION &&
             !buffer_read_position(&call->document->buffer, member(call->params, "position"),
                                   &call->offset))
        call_fail(call, RPC_INVALID_PARAMS, "position needs a line and a character, from 0 on");
}

json_t *method_call(Call *call, const RpcMessage *message)
{
    const Method *method = find_method(message);
    call->params = message->params;
    check_state(call, method);
    if (call->error.code)
        return NULL;
    if (!method)
        return call_fail(call, RPC_METHOD_NOT_FOUND, "there is no request %s", message->method);
    if (method->flags & NAMES_DOCUMENT)
        read_place(call, method);
    return call->error.code ? NULL : method->handle(call);
}

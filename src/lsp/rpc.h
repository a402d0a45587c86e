// JSON-RPC 2.0: requests, notifications and responses.
#ifndef PTXTIDY_LSP_RPC_H
#define PTXTIDY_LSP_RPC_H

#include "lsp/framing.h"
#include "report/json_value.h"

typedef enum {
    RPC_SUCCESS = 0,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_SERVER_NOT_INITIALIZED = -32002,
    RPC_REQUEST_CANCELLED = -32800,
    RPC_REQUEST_FAILED = -32803,
} RpcCode;

typedef struct {
    RpcCode code;
    const char *message;
} RpcError;

typedef struct {
    json_t *root;       // owns the rest; for the caller to release
    json_t *id;         // NULL for a notification
    const char *method; // NULL for a response
    json_t *params;     // may be NULL
    RpcError error;     // why it is malformed
} RpcMessage;

RpcMessage rpc_decode(Arena *arena, Frame frame);

// These take over `params` and `result`, and return NULL if memory runs out.
json_t *rpc_request(json_int_t id, const char *method, json_t *params);
json_t *rpc_notification(const char *method, json_t *params);
json_t *rpc_result(json_t *id, json_t *result);
json_t *rpc_error(Arena *arena, json_t *id, RpcError error);
// The message with its header, in `arena`. Takes over `message`; empty if that is NULL.
Slice rpc_encode(Arena *arena, json_t *message);

// The member at a path such as "textDocument.uri", or NULL.
json_t *member(const json_t *object, const char *path);

#endif

// What the handler of a message can say to the client.
#include "lsp/session.h"

json_t *call_fail(Call *call, RpcCode code, const char *format, ...)
{
    call->error.code = code;
    FORMAT_ARGUMENTS(call->error.message, call->arena, format);
    return NULL;
}

void call_send(const Call *call, json_t *message)
{
    const ServerOutput *output = &call->server->output;
    output->write(output->context, rpc_encode(call->arena, message));
}

void call_tell(const Call *call, const char *method, MessageType type, const char *text)
{
    json_t *message = value_string(call->arena, string_format(call->arena, "ptx-tidy: %s", text));
    call_send(call,
              rpc_notification(method, json_pack("{s:i, s:o}", "type", type, "message", message)));
}

void call_show(const Call *call, MessageType type, const char *text)
{
    call_tell(call, "window/showMessage", type, text);
}

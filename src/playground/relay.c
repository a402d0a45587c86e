// Has the language server answer a request, in a session that lasts for just that.
#include "lsp/server.h"
#include "playground/query.h"

static void keep_reply(void *framer, Slice bytes)
{
    framer_feed(framer, bytes);
}

static void tell(Query *query, Server *server, json_t *message)
{
    server_receive(server, rpc_encode(query->arena, message));
    server_step(server);
}

json_t *answer_as_server(Query *query)
{
    Arena *arena = query->arena;
    const char *uri = string_format(arena, "untitled:%s", query->source->path);
    Framer replies = {.buffer = {.arena = arena}};
    Server *server = server_create(arena, &query->setup, (ServerOutput){keep_reply, &replies});
    json_t *params = query->message.params;
    tell(query, server, rpc_request(1, "initialize", json_object()));
    tell(query, server,
         rpc_notification("textDocument/didOpen",
                          json_pack("{s:{s:s, s:i, s:O}}", "textDocument", "uri", uri, "version", 1,
                                    "text", member(params, "text"))));
    tell(query, server,
         rpc_request(2, query->message.method,
                     json_pack("{s:{s:s}, s:O?}", "textDocument", "uri", uri, "position",
                               member(params, "position"))));
    server_destroy(server);

    Frame last = {0};
    for (Frame frame; framer_next(&replies, &frame);)
        last = frame;
    json_t *reply = rpc_decode(arena, last).root;
    json_t *result = json_incref(member(reply, "result"));
    json_decref(reply);
    return result ? result : json_null();
}

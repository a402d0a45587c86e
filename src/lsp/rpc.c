#include "lsp/rpc.h"

#include <ctype.h>

enum { ESCAPE_LENGTH = sizeof "\\uD800" - 1 };

// `thirds` are the third hexadecimal digits from the right that count.
static bool is_surrogate_escape(Slice text, const char *thirds)
{
    return text.length >= ESCAPE_LENGTH && slice_starts_with(text, "\\u") &&
           tolower((unsigned char)text.bytes[2]) == 'd' && text.bytes[3] &&
           strchr(thirds, tolower((unsigned char)text.bytes[3]));
}

// An editor's buffer may hold half a surrogate pair. JSON allows that and jansson does not, so it
// becomes U+FFFD, which is as long in every position encoding.
static Slice without_lone_surrogates(Arena *arena, Slice json)
{
    char *mended = slice_copy(arena, json);
    for (size_t i = 0; i < json.length; i++) {
        Slice rest = slice_after(json, i);
        if (is_surrogate_escape(rest, "89ab") &&
            is_surrogate_escape(slice_after(rest, ESCAPE_LENGTH), "cdef"))
            i += ESCAPE_LENGTH;
        else if (is_surrogate_escape(rest, "89abcdef"))
            memcpy(mended + i, "\\uFFFD", ESCAPE_LENGTH); // NOLINT: it is within a string
        i += json.bytes[i] == '\\';
    }
    return (Slice){mended, json.length};
}

static json_t *parse(Arena *arena, Slice json, json_error_t *error)
{
    const size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL;
    json_t *root = json_loadb(json.bytes, json.length, flags, error);
    return root ? root
                : json_loadb(without_lone_surrogates(arena, json).bytes, json.length, flags, error);
}

// Returns NULL, or what is wrong.
static const char *read_envelope(RpcMessage *message)
{
    const json_t *root = message->root;
    if (!json_is_object(root))
        return "a message must be one JSON object";
    json_t *id = member(root, "id");
    if (json_is_integer(id) || json_is_string(id))
        message->id = id;
    if (!member(root, "method") && (member(root, "result") || member(root, "error")))
        return NULL;

    const char *version = json_string_value(member(root, "jsonrpc"));
    message->method = json_string_value(member(root, "method"));
    message->params = member(root, "params");
    if (!version || !string_equals(version, "2.0"))
        return "\"jsonrpc\" must be \"2.0\"";
    if (id && !message->id)
        return "\"id\" must be an integer or a string";
    if (!message->method)
        return "\"method\" must be a string";
    // Some clients write null for "no parameters".
    if (message->params && !json_is_object(message->params) && !json_is_array(message->params) &&
        !json_is_null(message->params))
        return "\"params\" must be an object or an array";
    return NULL;
}

RpcMessage rpc_decode(Arena *arena, Frame frame)
{
    if (frame.problem)
        return (RpcMessage){.error = {RPC_PARSE_ERROR, frame.problem}};
    json_error_t error;
    RpcMessage message = {.root = parse(arena, frame.content, &error)};
    if (!message.root)
        message.error = (RpcError){RPC_PARSE_ERROR, string_format(arena, "not JSON at byte %d: %s",
                                                                  error.position, error.text)};
    else if ((message.error.message = read_envelope(&message)))
        message.error.code = RPC_INVALID_REQUEST;
    return message;
}

json_t *rpc_request(json_int_t id, const char *method, json_t *params)
{
    return json_pack("{s:s, s:I, s:s, s:o*}", "jsonrpc", "2.0", "id", id, "method", method,
                     "params", params);
}

json_t *rpc_notification(const char *method, json_t *params)
{
    return json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params);
}

json_t *rpc_result(json_t *id, json_t *result)
{
    return json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, "result", result);
}

json_t *rpc_error(Arena *arena, json_t *id, RpcError error)
{
    return json_pack("{s:s, s:O?, s:{s:i, s:o}}", "jsonrpc", "2.0", "id", id, "error", "code",
                     error.code, "message", value_string(arena, error.message));
}

Slice rpc_encode(Arena *arena, json_t *message)
{
    Text content = {.arena = arena};
    Text stream = {.arena = arena};
    if (value_try_write(&content, message, JSON_COMPACT))
        frame_append(&stream, text_slice(&content));
    return text_slice(&stream);
}

json_t *member(const json_t *object, const char *path)
{
    enum { LONGEST_KEY = 63 };
    json_t *found = (json_t *)object;
    for (Slice rest = slice_of(path); rest.length;) {
        char key[LONGEST_KEY + 1];
        Slice name = slice_split(&rest, '.');
        snprintf(key, sizeof key, "%.*s", SLICE_ARGS(name));
        found = json_object_get(found, key);
    }
    return found;
}

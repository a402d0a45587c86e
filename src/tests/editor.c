#include "tests/editor.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "lsp/buffer.h"

Editor editor;

static Strings written_files;
static int last_id;

static void receive(void *context, Slice bytes)
{
    (void)context;
    Framer framer = {.buffer = {.arena = test_arena}};
    framer_feed(&framer, bytes);
    Frame frame;
    ck_assert(framer_next(&framer, &frame) && framer.taken == bytes.length);
    RpcMessage message = rpc_decode(test_arena, frame);
    ck_assert_int_eq(message.error.code, RPC_SUCCESS);
    json_array_append_new(editor.received, message.root);
}

static void start(void)
{
    const char *temporary = getenv("TMPDIR");
    char *folder =
        string_format(test_arena, "%s/ptx tidy+\xC3\xA9-XXXXXX", temporary ? temporary : "/tmp");
    WorkspaceSetup setup = {.catalog = catalog_load(test_arena)};
    editor = (Editor){server_create(test_arena, &setup, (ServerOutput){receive}), json_array(),
                      mkdtemp(folder)};
    written_files = (Strings){0};
}

static void stop(void)
{
    server_destroy(editor.server);
    json_decref(editor.received);
    json_decref(editor.cursor);
    VECTOR_EACH (const char *const, path, &written_files)
        unlink(*path);
    rmdir(editor.folder);
}

void editor_attach(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
}

void editor_send(const char *format, ...)
{
    const char *written;
    FORMAT_ARGUMENTS(written, test_arena, format);
    Text json = {.arena = test_arena};
    for (const char *at = written; *at; at++)
        text_append(&json, *at == '\''  ? slice_of("\"")
                           : *at == '`' ? slice_of("\\\"")
                                        : (Slice){at, 1});
    Text stream = {.arena = test_arena};
    frame_append(&stream, text_slice(&json));
    server_receive(editor.server, text_slice(&stream));
}

json_t *editor_wait(void)
{
    while (server_step(editor.server))
        continue;
    return json_array_get(editor.received, json_array_size(editor.received) - 1);
}

json_t *editor_last(const char *method)
{
    editor_wait();
    for (size_t i = json_array_size(editor.received); i--;)
        if (string_equals(show(json_array_get(editor.received, i), "method"), method))
            return member(json_array_get(editor.received, i), "params");
    return NULL;
}

void editor_initialize(const char *capabilities)
{
    editor_send(
        "{'jsonrpc': '2.0', 'id': 0, 'method': 'initialize', 'params': {'capabilities': %s}}",
        capabilities);
    ck_assert(member(editor_wait(), "result.capabilities"));
    editor_send("{'jsonrpc': '2.0', 'method': 'initialized', 'params': {}}");
}

static Buffer buffer_of(const char *text)
{
    Buffer buffer = {.text = {.arena = test_arena}, .unit = UNIT_UTF16};
    buffer_replace(&buffer, span_at(0), slice_of(text));
    return buffer;
}

static json_t *last_diagnostics(void)
{
    return member(editor_last("textDocument/publishDiagnostics"), "diagnostics");
}

json_t *editor_open(const char *name, const char *text)
{
    uint32_t mark = (uint32_t)strcspn(text, "^");
    Buffer buffer = buffer_of(text);
    buffer_replace(&buffer, (Span){mark, mark + (text[mark] == '^')}, slice_of(""));
    json_decref(editor.cursor);
    editor.cursor = buffer_range(&buffer, span_at(mark));
    editor.text = text_string(&buffer.text);
    editor.uri = path_uri(test_arena, string_format(test_arena, "%s/%s", editor.folder, name));
    json_t *params = json_pack("{s:{s:s, s:s, s:i, s:s}}", "textDocument", "uri", editor.uri,
                               "languageId", "", "version", 1, "text", editor.text);
    server_receive(editor.server,
                   rpc_encode(test_arena, rpc_notification("textDocument/didOpen", params)));
    return last_diagnostics();
}

json_t *editor_change(int version, const char *changes)
{
    editor_send("{'jsonrpc': '2.0', 'method': 'textDocument/didChange', 'params': "
                "{'textDocument': {'uri': '%s', 'version': %d}, 'contentChanges': [%s]}}",
                editor.uri, version, changes);
    return last_diagnostics();
}

json_t *editor_ask(const char *method, const char *more)
{
    editor_wait();
    editor_send("{'jsonrpc': '2.0', 'id': %d, 'method': 'textDocument/%s', 'params': "
                "{'textDocument': {'uri': '%s'}, 'position': %s, 'range': %s%s%s}}",
                ++last_id, method, editor.uri, show(editor.cursor, "start"),
                show(editor.cursor, ""), *more ? ", " : "", more);
    json_t *response = editor_wait();
    ck_assert_int_eq(json_integer_value(member(response, "id")), last_id);
    return response;
}

void editor_write_file(const char *name, const char *text)
{
    const char *path = string_format(test_arena, "%s/%s", editor.folder, name);
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    VECTOR_PUSH(test_arena, &written_files, path);
}

static Span span_of(const json_t *range)
{
    Buffer buffer = buffer_of(editor.text);
    Span span;
    ck_assert(buffer_read_range(&buffer, range, &span));
    return span;
}

const char *editor_applied(const json_t *edits)
{
    ck_assert(json_array_size(edits));
    // Edits may come in any order; those that insert at one place keep theirs.
    Text result = {.arena = test_arena};
    size_t length = strlen(editor.text);
    for (uint32_t offset = 0, kept_from = 0; offset <= length; offset++) {
        for (size_t i = 0; i < json_array_size(edits); i++) {
            Span span = span_of(member(json_array_get(edits, i), "range"));
            if (span.start != offset)
                continue;
            ck_assert_msg(offset >= kept_from, "edits overlap");
            text_append_string(&result, show(json_array_get(edits, i), "newText"));
            kept_from = span.end;
        }
        if (offset >= kept_from && offset < length)
            text_append_char(&result, editor.text[offset]);
    }
    return text_string(&result);
}

const char *editor_text_in(const json_t *range)
{
    Span span = span_of(range);
    return slice_copy(test_arena, (Slice){editor.text + span.start, span.end - span.start});
}

json_t *pick(const json_t *value, const char *path)
{
    for (Slice rest = slice_of(path); rest.length;) {
        const char *step = slice_copy(test_arena, slice_split(&rest, '.'));
        value = isdigit((unsigned char)*step) ? json_array_get(value, strtoul(step, NULL, 10))
                                              : member(value, step);
    }
    return (json_t *)value;
}

const char *show(const json_t *value, const char *path)
{
    value = pick(value, path);
    if (!value || json_is_string(value))
        return value ? json_string_value(value) : "absent";
    size_t size = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY);
    char *text = arena_allocate_zeroed(test_arena, size + 1);
    json_dumpb(value, text, size, JSON_ENCODE_ANY);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

const char *show_each(const json_t *array, const char *path)
{
    Text text = {.arena = test_arena};
    text_append_char(&text, ' ');
    for (size_t i = 0; i < json_array_size(array); i++)
        text_format(&text, "%s ", show(json_array_get(array, i), path));
    return text_string(&text);
}

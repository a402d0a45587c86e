// The language server's side of the protocol: framing, errors, life cycle and synchronisation.
#include "base/path.h"
#include "lsp/buffer.h"
#include "lsp/uri.h"
#include "tests/editor.h"

#define REQUEST(id, method) "{'jsonrpc': '2.0', 'id': " id ", 'method': '" method "'}"
#define RANGE(line, start, end_line, end)                                                          \
    "{'start': {'line': " #line ", 'character': " #start "}, 'end': {'line': " #end_line           \
    ", 'character': " #end "}}"

// Each frame's content, or ! for a problem, with a | after it.
static const struct {
    const char *stream, *frames;
} STREAMS[] = {
    {"Content-Length: 2\r\n\r\nabContent-Length: 0\r\n\r\n", "ab||"},
    {"content-length:1\nX-Other: y\n\na\r\nContent-Length: 1\r\n\r\nb", "a|b|"},
    {"Content-Type: application/vscode-jsonrpc; charset=utf8\r\nContent-Length: 1\r\n\r\na", "a|"},
    {"Content-Length: 1\r\nContent-Type: a/b; charset=latin1\r\n\r\naContent-Length: 1\r\n\r\nb",
     "!|b|"},
    {"Content-Length: 1\r\n\r\n{too short}Content-Length: 1\r\n\r\nb", "{|!|b|"},
    {"Content-Length: -1\r\n\r\n{}Content-Length: 1\r\n\r\nb", "!|b|"},
    {"Content-Length: 99999999999999999999999\r\n\r\nContent-Length: 1\r\n\r\nb", "!|b|"},
    {"Content-Type: a/b\r\n\r\n{}Content-Length: 1\r\n\r\nb", "!|b|"},
    {"{\"id\": 1}\nmore\nContent-Length: 1\r\n\r\nb", "!|b|"},
    {"Content-Length: 5\r\n\r\nab", ""},
};

START_TEST(frames_are_the_same_however_the_stream_is_cut)
{
    Slice stream = slice_of(STREAMS[_i].stream);
    for (size_t step = 1; step <= stream.length; step++) {
        Framer framer = {.buffer = {.arena = test_arena}};
        Text frames = {.arena = test_arena};
        for (size_t at = 0; at < stream.length; at += step) {
            framer_feed(&framer, (Slice){stream.bytes + at, MIN(step, stream.length - at)});
            for (Frame frame; framer_next(&framer, &frame);)
                text_format(&frames, "%.*s|",
                            SLICE_ARGS(frame.problem ? slice_of("!") : frame.content));
        }
        ck_assert_str_eq(text_string(&frames), STREAMS[_i].frames);
    }
}

static const struct {
    const char *message, *id;
    RpcCode code;
} MALFORMED[] = {
    {"", "null", RPC_PARSE_ERROR},
    {"{'jsonrpc': '2.0', 'id': 1,", "null", RPC_PARSE_ERROR},
    {"{'id': '\xFF'}", "null", RPC_PARSE_ERROR},
    {"7", "null", RPC_INVALID_REQUEST},
    {"[" REQUEST("1", "shutdown") "]", "null", RPC_INVALID_REQUEST},
    {REQUEST("null", "shutdown"), "null", RPC_INVALID_REQUEST},
    {REQUEST("1.5", "shutdown"), "null", RPC_INVALID_REQUEST},
    {"{'id': 1, 'method': 'shutdown'}", "1", RPC_INVALID_REQUEST},
    {"{'jsonrpc': '2.0', 'id': 'a', 'method': 3}", "a", RPC_INVALID_REQUEST},
    {"{'jsonrpc': '2.0', 'id': 1, 'method': 'shutdown', 'params': 3}", "1", RPC_INVALID_REQUEST},
    {REQUEST("1", "initialize"), "1", RPC_INVALID_REQUEST},
    {REQUEST("1", "textDocument/formatting"), "1", RPC_METHOD_NOT_FOUND},
    {REQUEST("1", "$/cancelRequest"), "1", RPC_METHOD_NOT_FOUND},
    {REQUEST("1", "textDocument/hover"), "1", RPC_INVALID_PARAMS},
    {REQUEST("1", "workspace/executeCommand"), "1", RPC_INVALID_PARAMS},
};

START_TEST(a_malformed_message_gets_its_error_and_the_server_lives_on)
{
    editor_initialize("{}");
    editor_send("%s", MALFORMED[_i].message);
    json_t *response = editor_wait();
    assert_shows(response, "id", MALFORMED[_i].id);
    ck_assert_int_eq(json_integer_value(pick(response, "error.code")), MALFORMED[_i].code);
    assert_shows(response, "result", "absent");
    assert_shows(editor_open("a.ptx", KERNEL("ad.s32;")), "0.severity", "1");
}

START_TEST(notifications_and_responses_get_no_answer)
{
    editor_initialize("{}");
    editor_send("{'jsonrpc': '2.0', 'method': '$/setTrace', 'params': {'value': 'off'}}");
    editor_send("{'jsonrpc': '2.0', 'method': 'shutdown'}");
    editor_send("{'jsonrpc': '2.0', 'id': 9, 'result': null}");
    editor_send("{'jsonrpc': '2.0', 'method': '$/cancelRequest', 'params': {'id': 0}}");
    editor_wait();
    ck_assert_int_eq(json_array_size(editor.received), 1);
    ck_assert_int_eq(server_state(editor.server), SERVER_RUNNING);
}

START_TEST(only_initialize_comes_first_and_only_exit_last)
{
    ck_assert(!editor_open("a.ptx", "wrong"));
    editor_send(REQUEST("1", "shutdown"));
    assert_shows(editor_wait(), "error.code", "-32002");
    editor_initialize("{}");
    ck_assert(!editor_last("textDocument/publishDiagnostics"));
    editor_send(REQUEST("2", "shutdown"));
    assert_shows(editor_wait(), "result", "null");
    assert_shows(editor_ask("hover", ""), "error.code", "-32600");
    editor_send("{'jsonrpc': '2.0', 'method': 'exit'}");
    editor_wait();
    ck_assert_int_eq(server_state(editor.server), SERVER_EXITED);
}

START_TEST(a_request_is_cancelled_while_it_waits)
{
    editor_initialize("{}");
    editor_send(REQUEST("'7'", "shutdown"));
    editor_send(REQUEST("7", "unknown"));
    editor_send("{'jsonrpc': '2.0', 'method': '$/cancelRequest', 'params': {'id': '7'}}");
    editor_wait();
    ck_assert_str_eq(show_each(editor.received, "error.code"), " absent -32800 -32601 ");
    ck_assert_int_eq(server_state(editor.server), SERVER_RUNNING);
}

static const struct {
    const char *offered, *chosen, *range;
} ENCODINGS[] = {
    {"[]", "utf-16", RANGE(5, 15, 5, 19)},
    {"['utf-7', 'utf-8', 'utf-16']", "utf-8", RANGE(5, 20, 5, 24)},
    {"['utf-32']", "utf-32", RANGE(5, 14, 5, 18)},
};

START_TEST(positions_count_in_the_agreed_encoding)
{
    editor_initialize(
        string_format(test_arena, "{'general': {'positionEncodings': %s}}", ENCODINGS[_i].offered));
    assert_shows(editor_wait(), "result.capabilities.positionEncoding", ENCODINGS[_i].chosen);
    json_t *found = editor_open(
        "a.ptx", KERNEL("/* \xC3\xA9\xE4\xB8\xAD\xF0\x9F\x98\x80 */ bra miss;\nhere: ret;"));
    const char *range =
        show(found, string_format(test_arena, "%zu.range", json_array_size(found) - 1));
    ck_assert_str_eq(range, ENCODINGS[_i].range);
    found = editor_change(2, string_format(test_arena, "{'range': %s, 'text': 'here'}", range));
    assert_lacks(show_each(found, "code"), "undeclared");
}

// A model that finds each position afresh.
static json_t *plain_position(Slice text, uint32_t offset)
{
    int line = 0;
    int units = 0;
    for (uint32_t i = 0; i < offset; i++) {
        uint8_t byte = (uint8_t)text.bytes[i];
        bool ends_line = byte == '\n' || (byte == '\r' && text.bytes[i + 1] != '\n');
        line += ends_line;
        units = ends_line ? 0 : units + (byte >= 0xF0) + ((byte & 0xC0) != 0x80);
    }
    return json_pack("{s:i, s:i}", "line", line, "character", units);
}

static uint32_t next_random(uint32_t *state, size_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (uint32_t)((*state >> 8) % limit);
}

static uint32_t random_boundary(uint32_t *state, Slice text)
{
    uint32_t offset = next_random(state, text.length + 1);
    while ((text.bytes[offset] & 0xC0) == 0x80 ||
           (offset && memcmp(text.bytes + offset - 1, "\r\n", 2) == 0))
        offset--;
    return offset;
}

START_TEST(random_edits_keep_text_and_lines_right)
{
    static const char *const PIECES[] = {
        "", "a", "\n", "\r", "\r\n", "\xF0\x9F\x98\x80", "\xC3\xA9\nb c\nd"};
    Buffer buffer = {.text = {.arena = test_arena}, .unit = UNIT_UTF16};
    Slice model = slice_of("");
    uint32_t state = 1;
    for (int round = 0; round < 2000; round++) {
        uint32_t one = random_boundary(&state, model);
        uint32_t other = round % 20 ? one : random_boundary(&state, model);
        Span span = {MIN(one, other), MAX(one, other)};
        json_t *range = json_pack("{s:o, s:o}", "start", plain_position(model, span.start), "end",
                                  plain_position(model, span.end));
        json_t *written = buffer_range(&buffer, span);
        Span read;
        ck_assert(buffer_read_range(&buffer, range, &read) && span_compare(read, span) == 0 &&
                  json_equal(range, written));
        json_decref(range);
        json_decref(written);
        const char *piece = PIECES[next_random(&state, COUNT_OF(PIECES))];
        buffer_replace(&buffer, span, slice_of(piece));
        model = slice_of(string_format(test_arena, "%.*s%s%s", (int)span.start, model.bytes, piece,
                                       model.bytes + span.end));
        ck_assert(slice_equals(text_slice(&buffer.text), model));
    }
}

START_TEST(an_edit_never_splits_a_line_end)
{
    Buffer buffer = {.text = {.arena = test_arena}};
    buffer_replace(&buffer, span_at(0), slice_of("a\r\nb"));
    json_t *edit = buffer_edit(&buffer, span_at(2), slice_of("x"));
    assert_shows(edit, "range", RANGE(0, 1, 1, 0));
    assert_shows(edit, "newText", "\rx\n");
    json_decref(edit);
}

START_TEST(changes_apply_in_order_and_a_burst_is_checked_once)
{
    editor_initialize("{}");
    assert_shows(editor_open("a.ptx", KERNEL("ret;")), "", "[]");
    size_t before = json_array_size(editor.received);
    editor_send("{'jsonrpc': '2.0', 'method': 'textDocument/didChange', 'params': {'textDocument': "
                "{'uri': '%s', 'version': 2}, 'contentChanges': [{'range': " RANGE(
                    5, 0, 5, 999) ", 'text': 'br'}]}}",
                editor.uri);
    json_t *found = editor_change(
        5, "{'range': " RANGE(5, 2, 5, 2) ", 'text': 'a\\n;'},"
                                          "{'range': " RANGE(6, 0, 6, 0) ", 'text': 'nowhere'}");
    ck_assert_int_eq(json_array_size(editor.received), before + 1);
    assert_shows(editor_wait(), "params.version", "5");
    assert_shows(found, "0.range", RANGE(6, 0, 6, 7));
    assert_shows(found, "1", "absent");
}

START_TEST(half_a_surrogate_pair_and_a_nul_keep_the_text_in_step)
{
    editor_initialize("{}");
    editor_open("a.ptx", KERNEL("bra miss;"));
    json_t *found = editor_change(
        2, "{'range': " RANGE(5, 0, 5, 0) ", 'text': '/*\\ud83d \\ud83d\\ude00\\\\ud83d*/'},"
                                          "{'range': " RANGE(99, 0, 99, 0) ", 'text': '\\u0000'}");
    assert_holds(show_each(found, "range"), RANGE(5, 18, 5, 22));
    ck_assert(!editor_last("window/showMessage"));
}

START_TEST(closing_withdraws_the_diagnostics)
{
    editor_initialize("{}");
    ck_assert(json_array_size(editor_open("a.ptx", "wrong")));
    editor_send("{'jsonrpc': '2.0', 'method': 'textDocument/didClose', 'params': {'textDocument': "
                "{'uri': '%s'}}}",
                editor.uri);
    assert_shows(editor_wait(), "params.diagnostics", "[]");
    assert_shows(editor_ask("hover", ""), "error.code", "-32602");
}

START_TEST(a_file_that_is_not_open_is_read_from_disk)
{
    editor_initialize(MODERN_CLIENT);
    editor_open("a.ptx", KERNEL("^old: bra old;"));
    editor_write_file("b.ptx", editor.text);
    editor.uri = path_uri(test_arena, string_format(test_arena, "%s/b.ptx", editor.folder));
    json_t *change = pick(editor_ask("rename", "'newName': 'new'"), "result.documentChanges.0");
    assert_shows(change, "textDocument.version", "null");
    ck_assert_str_eq(editor_applied(pick(change, "edits")), KERNEL("new: bra new;"));
}

static const struct {
    const char *uri, *path;
} URIS[] = {
    {"file:///a%20b/%E4%b8%ad+%25.ptx", "/a b/\xE4\xB8\xAD+%.ptx"},
    {"FILE://localhost/a#part", "/a"},
    {"file:/a", "/a"},
    {"file://elsewhere/a", NULL},
    {"untitled:Untitled-1", NULL},
    {"file:///a%00b", NULL},
    {"file:///a%2", NULL},
};

START_TEST(uris_are_decoded)
{
    const char *path = uri_to_path(test_arena, URIS[_i].uri);
    ck_assert_pstr_eq(path, URIS[_i].path);
    if (path)
        ck_assert_str_eq(uri_to_path(test_arena, path_uri(test_arena, path)), path);
}

START_TEST(two_spellings_of_a_uri_are_one_document)
{
    editor_initialize("{}");
    editor_open("a.ptx", KERNEL("here: bra ^here;"));
    const char *opened = editor.uri;
    editor.uri = string_format(test_arena, "file://%s/%%61.ptx", editor.folder);
    assert_shows(editor_ask("definition", ""), "result.uri", opened);
}

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_loop_test(tests, frames_are_the_same_however_the_stream_is_cut, 0, COUNT_OF(STREAMS));
    tcase_add_loop_test(tests, a_malformed_message_gets_its_error_and_the_server_lives_on, 0,
                        COUNT_OF(MALFORMED));
    tcase_add_test(tests, notifications_and_responses_get_no_answer);
    tcase_add_test(tests, only_initialize_comes_first_and_only_exit_last);
    tcase_add_test(tests, a_request_is_cancelled_while_it_waits);
    tcase_add_loop_test(tests, positions_count_in_the_agreed_encoding, 0, COUNT_OF(ENCODINGS));
    tcase_add_test(tests, random_edits_keep_text_and_lines_right);
    tcase_add_test(tests, an_edit_never_splits_a_line_end);
    tcase_add_test(tests, changes_apply_in_order_and_a_burst_is_checked_once);
    tcase_add_test(tests, half_a_surrogate_pair_and_a_nul_keep_the_text_in_step);
    tcase_add_test(tests, closing_withdraws_the_diagnostics);
    tcase_add_test(tests, a_file_that_is_not_open_is_read_from_disk);
    tcase_add_loop_test(tests, uris_are_decoded, 0, COUNT_OF(URIS));
    tcase_add_test(tests, two_spellings_of_a_uri_are_one_document);
}

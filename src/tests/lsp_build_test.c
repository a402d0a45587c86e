// What the language server takes from the last build, and from the block machine.
#include <sched.h>

#include "tests/editor.h"

#define SOURCE "__global__ void k()\n{\n    tile[32] = 0;\n}\n"
#define COMPILED(offset)                                                                           \
    KERNEL(".shared .align 4 .b8 tile[128];\n.loc 1 3 5\nst.shared.u32 [tile+" offset "], 0;")     \
    ".file 1 \"k.cu\"\n"

static json_t *open_built_source(void)
{
    editor_initialize(MODERN_CLIENT);
    editor_write_file("k.cu", SOURCE);
    editor_write_file("k.o.ptx", COMPILED("128"));
    editor_write_file("compile_commands.json",
                      string_format(test_arena,
                                    "[{\"directory\": \"%s\", \"file\": \"k.cu\", "
                                    "\"command\": \"nvcc -c k.cu -o k.o\"}]",
                                    editor.folder));
    return editor_open("k.cu", SOURCE);
}

static json_t *published_after_looking(void)
{
    server_look_around(editor.server);
    editor_wait();
    return pick(editor_last("textDocument/publishDiagnostics"), "diagnostics");
}

START_TEST(a_finding_stands_in_the_source_until_the_next_build)
{
    json_t *found = open_built_source();
    ck_assert_str_eq(show_each(found, "code"), " out-of-bounds ");
    ck_assert_str_eq(editor_text_in(pick(found, "0.range")), "tile");
    assert_holds(show(found, "0.message"), "found in the last build");
    editor_write_file("k.o.ptx", COMPILED("4"));
    ck_assert_uint_eq(json_array_size(published_after_looking()), 0);
}
END_TEST

START_TEST(a_finding_follows_its_code)
{
    open_built_source();
    json_t *found =
        editor_change(2, "{'text': '\\n\\n__global__ void k()\\n{\\n    tile[32] = 0;\\n}\\n'}");
    assert_shows(found, "0.range.start.line", "4");
    found = editor_change(3, "{'text': '__global__ void k()\\n{\\n    tile[32] = 0;\\n\\n}\\n'}");
    assert_shows(found, "0.range.start.line", "2");
    found = editor_change(4, "{'text': '__global__ void k()\\n{\\n    tile[31] = 0;\\n}\\n'}");
    ck_assert_uint_eq(json_array_size(found), 0);
    found = editor_change(5, "{'text': '__global__ void k()\\n{ // ptx-tidy: disable-next "
                             "out-of-bounds\\n    tile[32] = 0;\\n}\\n'}");
    ck_assert_uint_eq(json_array_size(found), 0);
}
END_TEST

START_TEST(an_instruction_leads_to_its_source_line)
{
    editor_initialize(MODERN_CLIENT);
    editor_write_file("k.cu", SOURCE);
    editor_open("a.ptx", KERNEL(".loc 1 3 5\nr^et;") ".file 1 \"k.cu\"\n");
    json_t *place = pick(editor_ask("definition", ""), "result");
    assert_holds(show(place, "uri"), "/k.cu");
    assert_shows(place, "range.start.line", "2");
    editor_open("b.ptx", KERNEL(".loc 1 3 5\nr^et;") ".file 1 \"absent.cu\"\n");
    assert_shows(editor_ask("definition", ""), "result", "null");
}
END_TEST

#define RACY_BODY                                                                                  \
    ".shared .b32 s; .reg .b32 t, v; .reg .b64 p; mov.u32 t, %tid.x; mov.u64 p, 256;\n"            \
    ".loc 1 3 5\nst.shared.u32 [s], t;\nld.shared.u32 v, [s];\nst.global.u32 [p], v;"
#define RACY KERNEL(RACY_BODY) ".file 1 \"k.cu\"\n"

static json_t *published_after_running(void)
{
    do
        editor_wait();
    while (server_run_kernels(editor.server) && sched_yield() == 0);
    return pick(editor_last("textDocument/publishDiagnostics"), "diagnostics");
}

static json_t *insert_at_line(int version, int line, const char *text)
{
    const char *place = string_format(test_arena, "{'line': %d, 'character': 0}", line);
    return editor_change(version, string_format(test_arena,
                                                "{'range': {'start': %s, 'end': %s}, 'text': '%s'}",
                                                place, place, text));
}

static json_t *open_racy(void)
{
    editor_initialize(MODERN_CLIENT);
    editor_write_file(".ptx-tidy", "block = 64\n");
    ck_assert_uint_eq(json_array_size(editor_open("a.ptx", RACY)), 0);
    json_t *found = published_after_running();
    ck_assert_str_eq(show_each(found, "code"), " data-race ");
    return found;
}

START_TEST(a_race_follows_its_code_until_a_save)
{
    json_int_t line = json_integer_value(pick(open_racy(), "0.range.start.line"));
    json_t *found = insert_at_line(2, 0, "\\n");
    ck_assert_int_eq(json_integer_value(pick(found, "0.range.start.line")), line + 1);
    assert_holds(show(found, "0.message"), "found before the last edit");
    ck_assert(!server_run_kernels(editor.server));
    editor_send("{'jsonrpc': '2.0', 'method': 'textDocument/didSave', 'params': {'textDocument': "
                "{'uri': '%s'}}}",
                editor.uri);
    found = published_after_running();
    assert_holds(show(found, "0.message"), "the launch is 64 threads");
    assert_lacks(show(found, "0.message"), "before the last edit");
}
END_TEST

START_TEST(a_pause_runs_a_text_with_no_errors)
{
    open_racy();
    insert_at_line(2, 5, "ret");
    server_look_around(editor.server);
    server_look_around(editor.server);
    ck_assert(!server_run_kernels(editor.server));
    assert_holds(show_each(published_after_running(), "code"), " data-race ");
    editor_change(3, "{'range': {'start': {'line': 5, 'character': 3}, 'end': {'line': 5, "
                     "'character': 3}}, 'text': ';\\n'}");
    server_look_around(editor.server);
    ck_assert(!server_run_kernels(editor.server));
    server_look_around(editor.server);
    assert_lacks(show_each(published_after_running(), "code"), " data-race ");
}
END_TEST

START_TEST(a_run_outlives_its_project_and_its_document)
{
    editor_initialize(MODERN_CLIENT);
    editor_write_file(".ptx-tidy", "block = 64\n");
    editor_open("a.ptx", RACY);
    ck_assert(server_run_kernels(editor.server));
    editor_write_file(".ptx-tidy", "block = 128\n");
    server_look_around(editor.server);
    editor_open("a.ptx", RACY);
    assert_holds(show(published_after_running(), "0.message"), "the launch is 128 threads");
    editor_write_file(".ptx-tidy", "disable = concurrency\n");
    server_look_around(editor.server);
    ck_assert_uint_eq(json_array_size(published_after_running()), 0);
}
END_TEST

START_TEST(a_race_in_the_last_build_stands_in_the_source)
{
    open_built_source();
    editor_write_file(".ptx-tidy", "block = 64\n");
    editor_write_file("k.o.ptx", RACY);
    ck_assert_uint_eq(json_array_size(published_after_looking()), 0);
    json_t *found = published_after_running();
    ck_assert_str_eq(show_each(found, "code"), " data-race ");
    assert_shows(found, "0.range.start.line", "2");
}
END_TEST

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_test(tests, a_finding_stands_in_the_source_until_the_next_build);
    tcase_add_test(tests, a_finding_follows_its_code);
    tcase_add_test(tests, a_race_follows_its_code_until_a_save);
    tcase_add_test(tests, a_pause_runs_a_text_with_no_errors);
    tcase_add_test(tests, a_run_outlives_its_project_and_its_document);
    tcase_add_test(tests, a_race_in_the_last_build_stands_in_the_source);
    tcase_add_test(tests, an_instruction_leads_to_its_source_line);
}

// What the language server takes from the last build.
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

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_test(tests, a_finding_stands_in_the_source_until_the_next_build);
    tcase_add_test(tests, a_finding_follows_its_code);
    tcase_add_test(tests, an_instruction_leads_to_its_source_line);
}

// The language server's diagnostics and fixes, and the project's settings behind them.
#include "tests/editor.h"

#define TWO_SLIPS                                                                                  \
    KERNEL(".reg .f32 f;\n^add.f32 f, f, f\xEF\xBC\x9B\ndiv.f32 f, f, f;\nadd.f32 f\xEF\xBC\x8C "  \
           "f, f;")
#define COMMAND_CLIENT "{'workspace': {'applyEdit': true}}"

static const char *codes_of(const json_t *diagnostics)
{
    return show_each(diagnostics, "code");
}

static json_t *ask_for_actions(const char *context)
{
    return pick(editor_ask("codeAction", string_format(test_arena, "'context': {%s}", context)),
                "result");
}

static const char *applied(const json_t *action)
{
    assert_shows(action, "edit.documentChanges.0.textDocument.version", "1");
    return editor_applied(pick(action, "edit.documentChanges.0.edits"));
}

START_TEST(notes_with_a_place_are_related_information_or_else_text)
{
    editor_initialize(_i ? MODERN_CLIENT : "{}");
    json_t *found = pick(editor_open("a.ptx", KERNEL(".reg .b32 a;\n.reg .b32 a;")), "0");
    assert_shows(found, "code", "duplicate-name");
    assert_shows(found, "source", "ptx-tidy");
    assert_holds(show(found, "message"), "\nhelp: rename one");
    assert_shows(found, "relatedInformation.0.location.range.start.line", _i ? "5" : "absent");
    ck_assert_int_eq(!strstr(show(found, "message"), "(line 6)"), _i);
}

START_TEST(a_flood_is_cut_and_says_so)
{
    Text body = {.arena = test_arena};
    for (int i = 0; i < 520; i++)
        text_append_string(&body, "ret.nonsense;\n");
    editor_initialize("{}");
    json_t *found =
        editor_open("a.ptx", string_format(test_arena, KERNEL("%s"), text_string(&body)));
    ck_assert_int_eq(json_array_size(found), 501);
    assert_holds(show(found, "500.message"), "20 more findings");
}

START_TEST(quick_fixes_are_those_of_the_line)
{
    editor_initialize(MODERN_CLIENT);
    editor_open("a.ptx", KERNEL(".reg .f32 f;\ndiv.f32 f, f, f;^\nadd.f32 f, f, f\xEF\xBC\x9B"));
    json_t *actions = ask_for_actions("'only': ['quickfix']");
    assert_holds(applied(pick(actions, "0")), "div.rn.f32 f, f, f;\nadd.f32 f, f, f\xEF\xBC\x9B");
    assert_holds(show(actions, "0.title"), "(unsafe)");
    assert_lacks(show_each(actions, "isPreferred"), "true");
    assert_lacks(show_each(actions, "diagnostics.0.range.start.line"), "7");
    assert_lacks(show_each(actions, "kind"), "fixAll");
}

START_TEST(fix_all_takes_only_the_safe_fixes)
{
    editor_initialize(MODERN_CLIENT);
    editor_open("a.ptx", TWO_SLIPS);
    assert_shows(ask_for_actions(""), "0.isPreferred", "true");
    assert_shows(ask_for_actions("'only': ['refactor', 'source.fix']"), "", "[]");
    json_t *actions = ask_for_actions("'only': ['source']");
    ck_assert_str_eq(show_each(actions, "kind"), " source.fixAll.ptx-tidy ");
    ck_assert_str_eq(applied(pick(actions, "0")),
                     KERNEL(".reg .f32 f;\nadd.f32 f, f, f;\ndiv.f32 f, f, f;\nadd.f32 f, f, f;"));
}

static void send_command(json_t *command)
{
    json_t *request = rpc_request(-1, "workspace/executeCommand", json_incref(command));
    server_receive(editor.server, rpc_encode(test_arena, request));
}

START_TEST(a_client_without_versions_gets_its_edit_through_a_command)
{
    editor_initialize(COMMAND_CLIENT);
    editor_open("a.ptx", TWO_SLIPS);
    json_t *command = pick(ask_for_actions(""), "0");
    assert_shows(command, "edit", "absent");
    send_command(command);
    json_t *edits =
        json_object_get(pick(editor_last("workspace/applyEdit"), "edit.changes"), editor.uri);
    assert_holds(editor_applied(edits), "add.f32 f, f, f;\ndiv");
    assert_shows(editor_wait(), "result", "null");
}

START_TEST(a_stale_command_edits_nothing)
{
    editor_initialize(COMMAND_CLIENT);
    editor_open("a.ptx", TWO_SLIPS);
    json_t *command = pick(ask_for_actions(""), "0");
    if (_i == 0)
        editor_change(2, "{'text': ''}");
    else if (_i == 1)
        editor_open("a.ptx", "the same version again");
    send_command(command);
    if (_i == 2)
        editor_change(2, "{'text': ''}");
    ck_assert(!editor_last("workspace/applyEdit"));
    assert_holds(show_each(editor.received, "error.message"), "the text has changed");
}

static const char *const LOST_CHANGES[] = {
    "{'range': {'start': {'line': 1, 'character': 0}, 'end': {'line': 0, 'character': 0}}, 'text': "
    "''}",
    "{'range': {'start': {'line': -1, 'character': 0}, 'end': {'line': 0, 'character': 0}}, "
    "'text': ''}",
    "{'text': 1}",
    "{'text': '\xFF'}",
};

START_TEST(after_a_lost_change_nothing_is_edited_until_the_whole_text_comes)
{
    editor_initialize(MODERN_CLIENT);
    editor_open("a.ptx", KERNEL("^L: bra L\xEF\xBC\x9B"));
    editor_change(2, LOST_CHANGES[_i]);
    assert_holds(show(editor_last("window/showMessage"), "message"), "until it is opened again");
    assert_shows(ask_for_actions(""), "", "[]");
    assert_shows(editor_ask("rename", "'newName': 'M'"), "error.code", "-32803");
    editor_change(3, "{'text': '\\n\\n\\n.entry k()\\n{\\nL: ret;\\n}'}");
    assert_shows(editor_ask("rename", "'newName': 'M'"),
                 "result.documentChanges.0.textDocument.version", "3");
}

START_TEST(a_change_with_an_older_version_is_not_applied)
{
    editor_initialize(MODERN_CLIENT);
    editor_open("a.ptx", KERNEL("^ret;"));
    assert_shows(editor_change(0, "{'text': 'wrong'}"), "", "[]");
    assert_holds(show(editor_ask("hover", ""), "result.contents.value"), "ret");
    assert_holds(show(editor_last("window/showMessage"), "message"), "older version");
}

#define SOURCE(body) "__global__ void k(int x, long long y)\n{\n" body "\n}\n"
#define NEEDS_SM_80 SOURCE("asm volatile(\"redux.sync.add.s32 %0, %0, -1;\" : \"+r\"(x));")

START_TEST(a_source_is_checked_and_fixed_in_its_templates_only)
{
    editor_initialize(MODERN_CLIENT);
    json_t *found = editor_open("a.cu", SOURCE("undeclared = ;\nasm(\"add.s32 %0, %0, 1;\\n\\t\"\n "
                                               "\"^mvo.b32 %0, 1;\" : \"+r\"(x));"));
    ck_assert_int_eq(json_array_size(found), 1);
    assert_holds(editor_text_in(pick(found, "0.range")), "mvo");
    assert_holds(applied(pick(ask_for_actions(""), "0")), " \"mov.b32 %0, 1;\" :");
}

static json_t *diagnostics_after_looking(void)
{
    server_look_around(editor.server);
    return pick(editor_last("textDocument/publishDiagnostics"), "diagnostics");
}

static void write_database(const char *flags)
{
    editor_write_file(
        "compile_commands.json",
        string_format(
            test_arena,
            "[{\"directory\": \"%s\", \"file\": \"a.cu\", \"command\": \"nvcc %s -c a.cu\"}]",
            editor.folder, flags));
}

START_TEST(the_compile_commands_are_followed_as_they_change)
{
    editor_initialize("{}");
    editor_write_file("a.cu", "");
    write_database("-arch=sm_75");
    assert_holds(show(editor_open("a.cu", NEEDS_SM_80), "0.message"), "sm_80");
    write_database("-arch=sm_86 -O3");
    assert_shows(diagnostics_after_looking(), "", "[]");
    editor_open("a.cu", SOURCE("asm(\"^\");"));
    const char *labels = show_each(pick(editor_ask("completion", ""), "result.items"), "label");
    assert_holds(labels, " redux");
    assert_lacks(labels, " elect");
}

START_TEST(the_configuration_is_followed_as_it_appears_and_breaks)
{
    editor_initialize("{}");
    assert_shows(editor_open("a.cu", NEEDS_SM_80), "", "[]");
    editor_write_file(".ptx-tidy", "target = sm_75\n");
    assert_holds(show(diagnostics_after_looking(), "0.message"), "sm_80");
    editor_write_file(".ptx-tidy", "taget = sm_75\n");
    assert_shows(diagnostics_after_looking(), "", "[]");
    assert_holds(show(editor_last("window/showMessage"), "message"), "taget");
    size_t count = json_array_size(editor.received);
    diagnostics_after_looking();
    ck_assert_int_eq(json_array_size(editor.received), count);
}

START_TEST(suppressions_and_the_baseline_are_honoured)
{
    editor_initialize("{}");
    editor_write_file(".ptx-tidy", "baseline = known\n");
    editor_write_file("known", "ptx-tidy baseline 1\na.ptx undeclared-name bc1f23c897887893\n");
    json_t *left = editor_open("a.ptx", KERNEL(".reg .b32 %r1;\n"
                                               "mov.u32 %r1, %missing;\n"
                                               "ret 1; // ptx-tidy: disable-line operand-count\n"
                                               "ret 2;"));
    ck_assert_str_eq(show_each(left, "range.start.line"), " 8 ");
}

START_TEST(a_header_is_read_again_when_it_changes)
{
    editor_initialize("{}");
    editor_write_file("op.h", "#define OP \"not.b32\"\n");
    assert_shows(
        editor_open("a.cu", "#include \"op.h\"\n" SOURCE("asm(OP \" %0, %0;\" : \"+r\"(x));")), "",
        "[]");
    editor_write_file("op.h", "#define OP \"knot.b32\"\n");
    assert_holds(codes_of(diagnostics_after_looking()), "unknown-instruction");
}

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_loop_test(tests, notes_with_a_place_are_related_information_or_else_text, 0, 2);
    tcase_add_test(tests, a_flood_is_cut_and_says_so);
    tcase_add_test(tests, quick_fixes_are_those_of_the_line);
    tcase_add_test(tests, fix_all_takes_only_the_safe_fixes);
    tcase_add_test(tests, a_client_without_versions_gets_its_edit_through_a_command);
    tcase_add_loop_test(tests, a_stale_command_edits_nothing, 0, 3);
    tcase_add_loop_test(tests, after_a_lost_change_nothing_is_edited_until_the_whole_text_comes, 0,
                        COUNT_OF(LOST_CHANGES));
    tcase_add_test(tests, a_change_with_an_older_version_is_not_applied);
    tcase_add_test(tests, a_source_is_checked_and_fixed_in_its_templates_only);
    tcase_add_test(tests, the_compile_commands_are_followed_as_they_change);
    tcase_add_test(tests, the_configuration_is_followed_as_it_appears_and_breaks);
    tcase_add_test(tests, suppressions_and_the_baseline_are_honoured);
    tcase_add_test(tests, a_header_is_read_again_when_it_changes);
}

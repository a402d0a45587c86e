// What the playground's page gets from the C code. src/playground/tests drive the page itself.
#include "playground/playground.h"
#include "tests/editor.h"

#define SHARED_KERNEL(threads, body)                                                               \
    ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() .reqntid " threads "\n{\n" \
    ".shared .align 16 .b32 tile[2048];\n.reg .b32 t, at, a, b;\nmov.u32 t, %tid.x;\n"             \
    "mov.u32 at, tile;\n" body "\n}\n"

static json_t *send(const char *request)
{
    char *response = playground_answer(request);
    json_t *reply = json_loads(response, 0, NULL);
    free(response);
    ck_assert_ptr_nonnull(reply);
    json_array_append_new(editor.received, reply);
    return reply;
}

// Takes over `params`.
static json_t *ask(const char *method, json_t *params)
{
    Text request = {.arena = test_arena};
    value_write(&request, rpc_request(1, method, params));
    return send(text_string(&request));
}

static json_t *input(const char *name, const char *text, const char *option, const char *value)
{
    return json_pack("{s:s, s:s, s:{s:s*}}", "name", name, "text", text, "options", option, value);
}

static json_t *check(const char *name, const char *text)
{
    return pick(ask("check", input(name, text, "enable", "performance")), "result");
}

START_TEST(places_count_utf16_units_on_any_line_end)
{
    json_t *found =
        check("k.cu", "// \xC3\xA9\r\n/* \xF0\x9F\x98\x80 */ asm(\"popcc.b32 %0, 1;\" : "
                      "\"=r\"(x));\r\n");
    assert_shows(found, "findings.0.rule", "unknown-instruction");
    assert_shows(found, "findings.0.range.start.line", "1");
    assert_shows(found, "findings.0.range.start.character", "14");
    assert_shows(found, "findings.0.fixes.0.edits.0.range.start.character", "18");
}

START_TEST(bare_instructions_need_no_module)
{
    assert_shows(check("k.ptx", "add.s32 a, b, c;"), "findings", "[]");
    assert_shows(check("k.ptx", "add.s33 a, b, c;"), "findings.0.rule", "unknown-modifier");
    assert_shows(check("k.ptx", ".entry k() {}"), "findings.0.rule", "header-order");
}

START_TEST(a_race_names_both_threads)
{
    json_t *race =
        pick(check("k.ptx", SHARED_KERNEL("64", "mad.lo.u32 at, t, 4, at;\n"
                                                "st.shared.u32 [at], t;\n"
                                                "bar.warp.sync -1;\n"
                                                "ld.shared.u32 a, [tile+132];\n"
                                                ".global .u32 g;\nst.global.u32 [g], a;")),
             "findings.0");
    assert_shows(race, "witness.memory", "tile+132");
    assert_shows(race, "witness.threads", "64");
    assert_shows(race, "witness.later.thread", "thread 33");
    assert_shows(race, "witness.later.warp", "1");
    assert_shows(race, "witness.later.lane", "1");
    assert_shows(race, "witness.later.writes", "true");
    assert_shows(race, "range.start.line", "10");
    assert_shows(race, "witness.earlier.warp", "0");
    assert_shows(race, "witness.earlier.writes", "false");
    assert_shows(race, "notes.0.range.start.line", "12");
}

// Lanes 0 and 1 share a word, as do 2 and 3; every eighth lane comes back to bank 0.
START_TEST(lanes_on_one_word_share_a_wavefront)
{
    json_t *conflict = pick(check("k.ptx", SHARED_KERNEL("32", "shr.u32 t, t, 1;\n"
                                                               "mad.lo.u32 at, t, 32, at;\n"
                                                               "st.shared.u32 [at], 0;")),
                            "findings.0.witness");
    assert_shows(conflict, "wavefronts", "4");
    assert_shows(conflict, "fewest", "1");
    assert_holds(show_each(pick(conflict, "lanes"), "bank"), " 0 0 8 8 16 16 24 24 0 0 8 8 ");
    ck_assert_str_eq(show_each(pick(conflict, "lanes"), "wavefront"),
                     " 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3 ");
}

START_TEST(the_halves_of_a_wide_access_have_their_own_wavefronts)
{
    json_t *conflict = pick(check("k.ptx", SHARED_KERNEL("32", "mad.lo.u32 at, t, 16, at;\n"
                                                               "st.shared.v2.u32 [at], {t, t};")),
                            "findings.0.witness");
    assert_shows(conflict, "size", "8");
    assert_shows(conflict, "fewest", "2");
    ck_assert_str_eq(show_each(pick(conflict, "lanes"), "wavefront"),
                     " 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3 ");
}

START_TEST(fragments_give_each_element_its_lane_and_register)
{
#define PRODUCT "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
    assert_shows(check("k.ptx", "add.s32 a, b, c;\n" PRODUCT " x;\n" PRODUCT " y;"),
                 "matrixOpcodes", "['" PRODUCT "']");
    json_t *fragments = pick(ask("fragments", json_pack("{s:s}", "opcode", PRODUCT)), "result");
    ck_assert_str_eq(show_each(fragments, "operands"), " d and c a b ");
    // Row 9 and column 10 of a.
    assert_shows(fragments, "1.threads.154", "5");
    assert_shows(fragments, "1.registers.154", "3");
}

START_TEST(what_is_skipped_is_counted)
{
    json_t *found = check("k.cu", "#include \"absent.h\"\n"
                                  "__device__ void f() { asm(UNKNOWN); asm(\"exit;\"); }");
    assert_shows(found, "summary.statements", "2");
    assert_shows(found, "summary.statementsSkipped", "1");
    assert_shows(found, "summary.missingHeaders", "1");
}

START_TEST(a_flood_is_cut_and_counted)
{
    Text text = {.arena = test_arena};
    for (int i = 0; i < 250; i++)
        text_append_string(&text, "add.s33 a, b, c;\n");
    json_t *found = check("k.ptx", text_string(&text));
    ck_assert_uint_eq(json_array_size(pick(found, "findings")), 200);
    assert_shows(found, "summary.errors", "250");
    assert_shows(found, "summary.omitted", "50");
}

START_TEST(a_repair_makes_only_safe_edits)
{
    const char *text = KERNEL(".reg .f32 f;\nfma.f32 f, f, f, f;\nadd.f32 f, f, f\nret;");
    json_t *edits = pick(ask("repair", input("k.ptx", text, "target", NULL)), "result");
    ck_assert_str_eq(show_each(edits, "newText"), " ; ");
}

START_TEST(the_language_server_answers_for_the_chosen_target)
{
    json_t *params = input("k.ptx", "wgm", "target", _i ? "sm_90a" : "sm_80");
    params = value_with(params, "position", json_pack("{s:i, s:i}", "line", 0, "character", 3));
    const char *labels =
        show_each(pick(ask("textDocument/completion", params), "result.items"), "label");
    assert_holds(labels, " add ");
    ck_assert_int_eq(strstr(labels, " wgmma") != NULL, _i);
}

START_TEST(a_bad_request_gets_its_cause)
{
    assert_holds(show(send("{"), "error.message"), "not JSON");
    assert_holds(show(ask("compile", NULL), "error.message"), "no such request");
    assert_holds(show(ask("check", NULL), "error.message"), "needs a name");
    assert_holds(show(ask("check", input("k.ptx", "", "target", "sm_8")), "error.message"),
                 "unknown target");
    assert_shows(ask("explain", NULL), "result", "null");
    assert_shows(ask("fragments", NULL), "result", "[]");
}

static size_t random_below(uint32_t *state, size_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % limit;
}

// Each request has a few bytes changed, in its JSON or in the code that it carries.
START_TEST(a_damaged_request_gets_a_result_or_an_error)
{
    static const char *const METHODS[] = {"check", "repair", "textDocument/hover",
                                          "textDocument/completion"};
    static const char BYTES[] = "\"\\{}[]:,;.%-019an \xFF";
    const char *code = SHARED_KERNEL("64", "st.shared.u32 [at], t;\nadd.s32 a, t, 1\nret;");
    json_t *params = value_with(input("k.ptx", code, "target", "sm_80"), "position",
                                json_pack("{s:i, s:i}", "line", 10, "character", 2));
    Text whole = {.arena = test_arena};
    value_write(&whole, rpc_request(1, METHODS[_i], params));
    uint32_t state = _i;
    int results = 0, errors = 0;
    for (int round = 0; round < 100; round++) {
        char *request = strdup(text_string(&whole));
        for (int changes = 1 + round % 3; changes; changes--) {
            size_t at = random_below(&state, whole.length);
            request[at] = BYTES[random_below(&state, sizeof BYTES - 1)];
        }
        json_t *reply = send(request);
        free(request);
        results += json_object_get(reply, "result") != NULL;
        errors += json_is_string(pick(reply, "error.message"));
        ck_assert_int_eq(results + errors, round + 1);
    }
    ck_assert(results > 10 && errors > 10);
}

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_test(tests, places_count_utf16_units_on_any_line_end);
    tcase_add_test(tests, bare_instructions_need_no_module);
    tcase_add_test(tests, a_race_names_both_threads);
    tcase_add_test(tests, lanes_on_one_word_share_a_wavefront);
    tcase_add_test(tests, the_halves_of_a_wide_access_have_their_own_wavefronts);
    tcase_add_test(tests, fragments_give_each_element_its_lane_and_register);
    tcase_add_test(tests, what_is_skipped_is_counted);
    tcase_add_test(tests, a_flood_is_cut_and_counted);
    tcase_add_test(tests, a_repair_makes_only_safe_edits);
    tcase_add_loop_test(tests, the_language_server_answers_for_the_chosen_target, 0, 2);
    tcase_add_test(tests, a_bad_request_gets_its_cause);
    tcase_add_loop_test(tests, a_damaged_request_gets_a_result_or_an_error, 0, 4);
}

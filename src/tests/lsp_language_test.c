// What the language server knows about PTX: hover, completion, signatures and names.
#include "lsp/partial.h"
#include "tests/editor.h"

#define REGISTERS ".reg .b32 %r<4>; .reg .pred p;\n"
#define WAIT                                                                                       \
    "template <int N> __device__ void wait() { asm(\"cp.async.wait_group %0;\" :: \"n\"(N)); }\n"
#define DEVICE(body) "__device__ void f(int x, float *y)\n{\n" body "\n}\n"

static json_t *ask_in(const char *text, const char *method, const char *more)
{
    editor_initialize(MODERN_CLIENT);
    editor_open(strstr(text, "asm") ? "a.cu" : "a.ptx", text);
    return editor_ask(method, more);
}

static const struct {
    const char *text, *word, *says;
} HOVERS[] = {
    {KERNEL(REGISTERS "@p a^dd.s32 %r1, %r2, 1;"), "add.s32", "add.s32 d, a, b;"},
    {KERNEL("mul.wide.s16^ "), "mul.wide.s16", "written: .s32 register"},
    {KERNEL("^elect.sync _|p, -1;"), "elect.sync", "sm_90 or later"},
    {KERNEL("redux.sync.nonsense^ "), "redux.sync.nonsense", "sm_80 or later"},
    {KERNEL(REGISTERS "mov.b32 %r^3, 0;"), "%r3",
     "%r3: .reg .b32\n```\n\nDeclared on line 6 as `%r<4>`."},
    {KERNEL(REGISTERS "{ .reg .f32 %r3; mov.b32 ^%r3, 0; }"), "%r3", ".reg .f32"},
    {KERNEL(REGISTERS "mov.u32 %r1, %cluster^id.x;"), "%clusterid", "sm_90 or later"},
    {DEVICE("asm(\"mov.u32 %0, %%lane^id;\" : \"=r\"(x));"), "%%laneid", "Type"},
    {DEVICE("asm(\"st.f32 [%0],\"\n\"%^1;\" :: \"l\"(y), \"f\"(g(y[1], (x))) : \"memory\");"), "%1",
     "\"f\"(g(y[1], (x)))\n```\n\n`%1` has the constraint `f`: it is a .f32 register that is read"},
    {"#define STEP(x) asm volatile(\"add.s32 ^%0, %0, 1;\" \\\n : [n] \"+r\"(x))", "%0",
     "read and written"},
    {"#if 0\nasm(R\"(\n  ^trap;\n)\");\n#endif", "trap", "trap;"},
    {KERNEL("ld.glo^bal.nc.f32 a, [b];"), "ld.global.nc.f32", "\nModifiers\n"},
    {KERNEL("lop3.b32 d, a, b, c, 0x^96;"), "0x96", "a ^ b ^ c"},
    {DEVICE("asm(\"lop3.b32 %0, %0, %0, %0, 0x^80;\" : \"+r\"(x));"), "0x80", "a & b & c"},
    {KERNEL("mov.f32 d, 0f3F^C00000;"), "0f3FC00000", "1.5"},
    {KERNEL(".sha^red .b8 tile[8];"), ".shared", "each block has its own copy"},
    {KERNEL("lop3.b32 d, a, 0x^96, c, 1;")},
    {KERNEL(REGISTERS "mov.b32 %r^4, 0;")},
    {KERNEL("// a^dd.s32")},
    {DEVICE("int a^dd; asm(\"trap;\");")},
    {WAIT DEVICE("wa^it<2 * 3>();"), "wait", "cp.async.wait_group 6;"},
    {WAIT "template <class T> " DEVICE("wa^it<2>();"), "wait", "cp.async.wait_group 2;"},
    {WAIT DEVICE("cuda::ptx::tcgen05_wa^it_ld();"), "tcgen05_wait_ld",
     "tcgen05.wait::ld.sync.aligned;"},
    {WAIT
     "__device__ void both(int v) { wait<1>(); asm(\"not.b32 %0, %0;\" : \"+r\"(v)); }\n" DEVICE(
         "::bo^th(x);"),
     "both", "cp.async.wait_group 1;\nnot.b32 v, v;\n```"},
    {WAIT DEVICE("un^known(x);")},
    {DEVICE("puts(\"a^dd\"); asm(\"trap;\");")},
};

START_TEST(hover_describes_the_word)
{
    json_t *hover = pick(ask_in(HOVERS[_i].text, "hover", ""), "result");
    if (!HOVERS[_i].word) {
        assert_shows(hover, "", "null");
        return;
    }
    ck_assert_str_eq(editor_text_in(pick(hover, "range")), HOVERS[_i].word);
    assert_holds(show(hover, "contents.value"), HOVERS[_i].says);
}

START_TEST(a_fault_in_a_headers_wrapper_stands_at_the_call)
{
    editor_initialize(MODERN_CLIENT);
    editor_write_file("grow.cuh", "template <int N> __device__ void grow() { asm volatile("
                                  "\"setmaxnreg.inc.sync.aligned.u32 %0;\" :: \"n\"(N)); }\n");
    json_t *found =
        editor_open("a.cu", "#include \"grow.cuh\"\n__global__ void k() { grow<250>(); }\n");
    ck_assert_uint_eq(json_array_size(found), 1);
    ck_assert_str_eq(editor_text_in(pick(found, "0.range")), "grow");
    assert_shows(found, "0.code", "operand-value");
}

// `offered` and `withheld` are lists of labels.
static const struct {
    const char *text, *replaced, *offered, *withheld;
} COMPLETIONS[] = {
    {KERNEL("^"), "", "add cp.async mma", "wgmma.fence elect.sync"},
    {KERNEL_FOR("sm_90a", "L: @p wg^"), "wg", "wgmma.fence", "tcgen05.alloc"},
    {KERNEL("add.s32 a, b, c\nadd.^\nret;"), "", "s32 f32 rn sat", "b32 global bf16"},
    {KERNEL_FOR("sm_90", "add.^"), "", "bf16", ""},
    {KERNEL("add.sat.^"), "", "s32 f32", "u32 f64 sat"},
    {KERNEL("add.^.u32 a, b, c;"), "", "cc", "rn sat s32"},
    {KERNEL("ld.shared.v4.f^"), "f", "f32 volatile", "f64 global nc v2 L2::128B"},
    {KERNEL("ld.shared:^"), "shared:", "shared::cta", "shared::cluster"},
    {KERNEL("mul.^"), "", "wide lo f32", "s32"},
    {KERNEL("cp.async.^"), "", "ca cg wait_all", "bulk"},
    {KERNEL("shfl.^"), "", "sync", ""},
    {KERNEL_FOR("sm_75", "mma.sync.aligned.^"), "", "m16n8k8", "m16n8k16"},
    {KERNEL("cvt.rzi.^"), "", "s32 f32", "tf32"},
    {KERNEL("cvt.rn.f16.^"), "", "f32 s32", "f16 rz"},
    {KERNEL("ld.\nwmma.load.^"), "", "a b c", "d"},
    {".version 7.0\n.target sm_70\n.address_size 32\n.func f()\n{\ncvta.local.^", "", "u32", ""},
    {KERNEL("nothing.^"), "", "", "s32"},
    {KERNEL(REGISTERS "{ .reg .b32 gone; }\nadd.s32 %r1, %^\nend:"), "%", "%r0 %r3 p end %tid",
     "%r4 gone %clusterid add"},
    {KERNEL(REGISTERS "@^"), "", "p", "add"},
    {KERNEL("// add.^"), "", "", "s32 add"},
    {DEVICE("asm(\"{\\n\\tadd.sat.^\" : \"=r\"(x));"), "", "s32", "f64"},
    {DEVICE("asm(\"redux.sy^"), "sy", "sync", ""},
    {DEVICE("asm(\"mov.u32 %0, %%^\" : \"=r\"(x));"), "%%", "%0 %%tid", "%1 %tid"},
    {DEVICE("y.^ asm(\"trap;\");"), "", "", "add"},
};

START_TEST(completion_offers_only_what_can_be_valid)
{
    json_t *items = pick(ask_in(COMPLETIONS[_i].text, "completion", ""), "result.items");
    const char *labels = show_each(items, "label");
    for (Slice rest = slice_of(COMPLETIONS[_i].offered); rest.length;) {
        Slice label = slice_split(&rest, ' ');
        assert_holds(labels, string_format(test_arena, " %.*s ", SLICE_ARGS(label)));
        ck_assert_str_eq(editor_text_in(pick(items, "0.textEdit.range")), COMPLETIONS[_i].replaced);
    }
    for (Slice rest = slice_of(COMPLETIONS[_i].withheld); rest.length;) {
        Slice label = slice_split(&rest, ' ');
        assert_lacks(labels, string_format(test_arena, " %.*s ", SLICE_ARGS(label)));
    }
}

// Takes offered words until the matcher's own way of filling slots accepts the spelling.
static void follow_offers(Arena *arena, const char *opcode, const Dialects *dialects, unsigned seed)
{
    while (!partial_matches(arena, slice_of(opcode), dialects).count) {
        NextWords words = partial_next_words(arena, slice_of(opcode), slice_of(""), dialects);
        ck_assert_msg(words.count, "%s is a dead end on %s", opcode, dialects->items->target->name);
        seed = seed * 1103515245 + 12345;
        opcode =
            string_format(arena, "%s.%s", opcode, words.items[(seed >> 16) % words.count].word);
    }
}

static const char *const TARGETS[] = {"sm_60", "sm_80", "sm_90a", "sm_100a", "sm_120a"};

START_TEST(no_offer_leads_to_a_dead_end)
{
    const Catalog *catalog = catalog_load(test_arena);
    const Target *target = catalog_find_target(catalog, slice_of(TARGETS[_i]));
    Dialect dialect = {.catalog = catalog,
                       .version = *VECTOR_LAST(&catalog->versions),
                       .target = target,
                       .gpu = target,
                       .address_size = 64};
    Dialects dialects = {&dialect, 1};
    Arena *arena = arena_create_child(test_arena);
    unsigned walks = 0;
    VECTOR_EACH (const IsaOp, op, &isa.ops) {
        for (int i = 0; i < 3 && partial_is_viable(arena, slice_of(isa_text(op->name)), &dialects);
             i++)
            follow_offers(arena, isa_text(op->name), &dialects, walks++);
        arena_reset(arena);
    }
    ck_assert_uint_gt(walks, isa.ops.count);
}

static const struct {
    const char *text, *label, *parameter, *says;
} SIGNATURES[] = {
    {KERNEL("mad.wide.u16 ^"), "mad.wide.u16 d, a, b, c", "d", ".u32"},
    {KERNEL("mad.wide.u16 a, b,\n ^"), "mad.wide.u16 d, a, b, c", "b", ".u16"},
    {KERNEL("ld.v2.f32 {a, b^"), "ld.v2.f32 d, [a]", "d", "2 x"},
    {DEVICE("asm(\"st.shared.u8 [%0], \"\n\"^\" :: \"r\"(x));"), "st.shared.u8 [a], b", "b", ".u8"},
    {KERNEL("add.s32 a, b, c; ^")},
    {KERNEL(".reg .b32 a, ^")},
};

START_TEST(signature_help_follows_the_operands)
{
    json_t *help = pick(ask_in(SIGNATURES[_i].text, "signatureHelp", ""), "result");
    if (!SIGNATURES[_i].label) {
        assert_shows(help, "", "null");
        return;
    }
    json_t *signature = pick(pick(help, "signatures"), show(help, "activeSignature"));
    json_t *parameter = pick(pick(signature, "parameters"), show(help, "activeParameter"));
    assert_shows(signature, "label", SIGNATURES[_i].label);
    assert_shows(parameter, "label", SIGNATURES[_i].parameter);
    assert_holds(show(parameter, "documentation"), SIGNATURES[_i].says);
}

// Each has the line of the definition, and those of the other mentions.
static const struct {
    const char *text, *definition, *references;
} NAMES[] = {
    {".func ^g();\n.func g()\n{\n}\n.alias h, g;\n.global .u64 t[] = {g};", "1", " 0 4 5 "},
    {KERNEL("bra ^L;\n{\nL: bra L;\n}\nL: bra L; // L"), "9", " 5 9 "},
    {KERNEL(REGISTERS
            "not.b32 %r2,\n^%r1;\n{ .reg .b32 %r<2>;\nnot.b32 %r1, 0; }\nnot.b32 %r01 oops"),
     "5", " 7 10 "},
    {KERNEL("^L: ret;") ".section .debug_info {\n.b64 L\n}\n", "5", " 8 "},
    {DEVICE("asm(\".reg .b32 t;\");\nasm(\"not.b32 ^t, 0;\");") DEVICE("asm(\"not.b32 t, 0;\");"),
     "2", " 3 "},
    {DEVICE("asm(\"not.b32 ^%0, %0;\"\n: \"+r\"(x));\nasm(\"not.b32 %0, 0;\" : \"=r\"(x));"), "3",
     " 2 2 "},
};

START_TEST(names_are_followed_through_scopes)
{
    assert_shows(ask_in(NAMES[_i].text, "definition", ""), "result.range.start.line",
                 NAMES[_i].definition);
    json_t *others =
        pick(editor_ask("references", "'context': {'includeDeclaration': false}"), "result");
    ck_assert_str_eq(show_each(others, "range.start.line"), NAMES[_i].references);
    json_t *all =
        pick(editor_ask("references", "'context': {'includeDeclaration': true}"), "result");
    ck_assert_int_eq(json_array_size(all), json_array_size(others) + 1);
}

// A result that starts with ! is part of the refusal.
static const struct {
    const char *text, *name, *result;
} RENAMES[] = {
    {"^.func g();", "h", "!no declared name"},
    {DEVICE("asm(\"trap;\"); ^x++;"), "h", NULL},
    {KERNEL(".reg .v2 .b32 v; not.b32 ^v.x, v.y; // v"), "w",
     KERNEL(".reg .v2 .b32 w; not.b32 w.x, w.y; // v")},
    {KERNEL(".reg .b32 %r<4>; add.s32 ^%r1, %r1, %r2;"), "%sum",
     KERNEL(".reg .b32 %r<4>, %sum; add.s32 %sum, %sum, %r2;")},
    {KERNEL(".reg .b32 ^%r<4>; add.s32 %r1, %r1, %r2;"), "x",
     KERNEL(".reg .b32 x<4>; add.s32 x1, x1, x2;")},
    {DEVICE("asm(\"{.reg .b32 t;\\n\"\n\"not.b32 %0, ^t;}\" : \"=r\"(x));"), "%u",
     DEVICE("asm(\"{.reg .b32 %%u;\\n\"\n\"not.b32 %0, %%u;}\" : \"=r\"(x));")},
    {KERNEL(REGISTERS "^L: bra L;"), "p", "!p is already in use, on line 6"},
    {KERNEL(REGISTERS "^L: bra L;"), "%r3", "!already in use"},
    {KERNEL("^L: bra L;"), "k", "!already in use"},
    {KERNEL(".reg .b32 ^x; .reg .b32 %r<4>;"), "%r3", "!already in use"},
    {KERNEL("^L: bra L;"), "inlined_at", "!already has a meaning"},
    {".target sm_80, debug\n.global .u32 ^debug;", "d", ".target sm_80, debug\n.global .u32 d;"},
    {".global .u32 ^generic;\n.global .u64 p = generic(generic);", "g",
     ".global .u32 g;\n.global .u64 p = generic(g);"},
    {KERNEL(".reg .b32 ^%r<4>, x1;"), "x", "!already in use"},
    {KERNEL(".reg .b32 ^%r<4>;"), "x1", "!end in a digit"},
    {KERNEL("^L: bra L;"), "a.b", "!a PTX name is"},
    {KERNEL("^L: bra L;"), "%tid", "!already has a meaning"},
    {DEVICE("asm(\"not.b32 ^%0, 0;\" : \"=r\"(x));"), "a", "!operand"},
    {DEVICE("asm(\"^L%=: bra L%=;\" :: \"r\"(x));"), "M", "!pieced together"},
    {DEVICE("asm(\"^L:\" JUMP);"), "M", "!macro"},
    {DEVICE("asm(\".reg .pred ^p;\");") DEVICE("asm(\"@p trap;\");"), "q", "!uses it too"},
};

START_TEST(rename_keeps_the_meaning_or_refuses)
{
    const char *result = RENAMES[_i].result;
    json_t *response = ask_in(RENAMES[_i].text, "rename",
                              string_format(test_arena, "'newName': '%s'", RENAMES[_i].name));
    if (!result)
        assert_shows(response, "result", "null");
    else if (*result == '!')
        assert_holds(show(response, "error.message"), result + 1);
    else
        ck_assert_str_eq(editor_applied(pick(response, "result.documentChanges.0.edits")), result);
}

static const char MODULE[] = ".func g(.reg .b32 a);\n.shared .b8 tile[64];\n"
                             ".func g(.reg .b32 b)\n{\n.reg .b32 %r<4>;\nL: ret;\n}\n";

START_TEST(symbols_form_a_tree)
{
    json_t *symbols = pick(ask_in(MODULE, "documentSymbol", ""), "result");
    ck_assert_str_eq(show_each(symbols, "name"), " g tile ");
    ck_assert_str_eq(show_each(pick(symbols, "0.children"), "name"), " b %r<4> L ");
    ck_assert_str_eq(editor_text_in(pick(symbols, "0.range")),
                     ".func g(.reg .b32 b)\n{\n.reg .b32 %r<4>;\nL: ret;\n}");
    ck_assert_str_eq(editor_text_in(pick(symbols, "1.selectionRange")), "tile");
    assert_shows(symbols, "1.detail", ".shared .b8[64]");
}

START_TEST(a_plain_client_gets_plain_answers)
{
    editor_initialize("{}");
    editor_open("a.ptx", MODULE);
    ck_assert_str_eq(show_each(pick(editor_ask("documentSymbol", ""), "result"), "containerName"),
                     " absent absent g g g ");
    editor_open("a.ptx", KERNEL("^ret;"));
    json_t *contents = pick(editor_ask("hover", ""), "result.contents");
    assert_shows(contents, "kind", "plaintext");
    assert_lacks(show(contents, "value"), "```");
}

START_TEST(a_source_has_only_the_symbols_of_its_templates)
{
    json_t *response = ask_in(DEVICE("asm(\"{ .reg .pred p; L: @p bra L; }\" :: \"r\"(x));"),
                              "documentSymbol", "");
    ck_assert_str_eq(show_each(pick(response, "result"), "name"), " p L ");
}

#define LINES(first, last)                                                                         \
    "'range': {'start': {'line': " #first ", 'character': 0}, 'end': {'line': " #last              \
    ", 'character': 0}}"

START_TEST(each_operand_number_shows_its_expression)
{
    const char *text = "void f() {\n"
                       "asm(\"add.s32 %0, %1, %%laneid;\"\n"
                       "    \"add.s32 %0, %2, %3;\" : \"=r\"(sum[i]) : \"r\"(a +\n    b),\n"
                       "    \"r\"(a_name_that_goes_on_and_on_and_\xE4\xB8\xAD_on)); }";
    json_t *hints = pick(ask_in(text, "inlayHint", LINES(0, 9)), "result");
    ck_assert_str_eq(
        show_each(hints, "label"),
        " (sum[i]) (a + b) (sum[i]) (a_name_that_goes_on_and_on_and_\xE4\xB8\xAD...) ");
    ck_assert_str_eq(show_each(hints, "position.character"), " 15 19 15 19 ");
    hints = pick(editor_ask("inlayHint", LINES(2, 3)), "result");
    ck_assert_str_eq(show_each(hints, "position.line"), " 2 2 ");
}

static const struct {
    const char *name, *text;
} TYPED[] = {
    {"a.ptx",
     ".version 8.0\n.target sm_80\n.global .b8 t[] = {1};\n.func (.reg .b32 r) g(.reg .b32 a)\n{\n"
     ".reg .b32 %r<2>; /* \xE4\xB8\xAD */\nL: @!p st.v2.b32 [t+4], {%r1, %tid.x};\n{ bra L; }\n}"},
    {"a.cu", "void f() { asm volatile(\"{.reg .b32 %%t;\\n\" M(x) R\"(L%=: neg.s32 %0, %%t;})\"\n"
             ": [n] \"=r\"(a[(1)]) :: \"memory\"); }"},
};

START_TEST(every_request_is_answered_at_every_keystroke)
{
    static const char *const METHODS[] = {"hover", "signatureHelp", "definition", "references",
                                          "codeAction"};
    editor_initialize(MODERN_CLIENT);
    const char *text = TYPED[_i].text;
    for (int length = 0; length <= (int)strlen(text); length++) {
        if ((text[length] & 0xC0) == 0x80)
            continue;
        editor_open(TYPED[_i].name, string_format(test_arena, "%.*s^", length, text));
        for (size_t i = 0; i < COUNT_OF(METHODS); i++)
            assert_shows(editor_ask(METHODS[i], ""), "error", "absent");
        const char *replaced =
            show(editor_ask("completion", ""), "result.items.0.textEdit.range.end");
        ck_assert(string_equals(replaced, "absent") ||
                  string_equals(replaced, show(editor.cursor, "end")));
        ck_assert(json_is_array(pick(editor_ask("inlayHint", LINES(0, 99)), "result")));
        json_t *symbols = pick(editor_ask("documentSymbol", ""), "result");
        for (size_t i = 0; i < json_array_size(symbols); i++) {
            json_t *symbol = json_array_get(symbols, i);
            const char *name = editor_text_in(pick(symbol, "selectionRange"));
            ck_assert(*name);
            assert_holds(editor_text_in(pick(symbol, "range")), name);
        }
        json_array_clear(editor.received);
    }
}

void add_tests(TCase *tests)
{
    editor_attach(tests);
    tcase_add_loop_test(tests, hover_describes_the_word, 0, COUNT_OF(HOVERS));
    tcase_add_test(tests, a_fault_in_a_headers_wrapper_stands_at_the_call);
    tcase_add_loop_test(tests, completion_offers_only_what_can_be_valid, 0, COUNT_OF(COMPLETIONS));
    tcase_add_loop_test(tests, no_offer_leads_to_a_dead_end, 0, COUNT_OF(TARGETS));
    tcase_add_loop_test(tests, signature_help_follows_the_operands, 0, COUNT_OF(SIGNATURES));
    tcase_add_loop_test(tests, names_are_followed_through_scopes, 0, COUNT_OF(NAMES));
    tcase_add_loop_test(tests, rename_keeps_the_meaning_or_refuses, 0, COUNT_OF(RENAMES));
    tcase_add_test(tests, symbols_form_a_tree);
    tcase_add_test(tests, each_operand_number_shows_its_expression);
    tcase_add_loop_test(tests, every_request_is_answered_at_every_keystroke, 0, COUNT_OF(TYPED));
    tcase_add_test(tests, a_plain_client_gets_plain_answers);
    tcase_add_test(tests, a_source_has_only_the_symbols_of_its_templates);
}

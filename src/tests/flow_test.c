// The flow layer's answers, held against plain searches on random graphs, and its arithmetic.
#include "check/check.h"
#include "flow/value.h"
#include "tests/suite.h"

enum { RANDOM_BLOCKS = 24, RANDOM_GRAPHS = 40, HUGE_BLOCKS = 100000 };

typedef struct {
    void (*examine)(Flow *flow, int64_t expected);
    int64_t expected;
    bool has_run;
} Examination;

static void on_function(void *context, Checker *checker, const Function *function)
{
    Examination *examination = context;
    examination->examine(flow_create(test_arena, function, checker_dialect(checker)),
                         examination->expected);
    examination->has_run = true;
}

static void examine_body(const char *body, Examination examination)
{
    const char *text =
        string_format(test_arena,
                      ".version 9.0\n.target sm_90\n.entry k() {\n"
                      ".reg .pred p, q; .reg .b16 h; .reg .b32 r<%d>; .reg .b64 d;\n%s}",
                      HUGE_BLOCKS + 1, body);
    Diagnostics diagnostics = {test_arena, source_from_text(test_arena, "a.ptx", slice_of(text))};
    CheckOptions options = {.catalog = catalog_load(test_arena),
                            .hooks = {.on_function = on_function, .context = &examination}};
    check_module(&options, (Span){0, diagnostics.source->size}, &diagnostics);
    ck_assert_uint_eq(diagnostics.found.count, 0);
    ck_assert(examination.has_run);
}

static unsigned next_random(uint64_t *state, unsigned bound)
{
    *state = key_with_number(*state, 1);
    return (unsigned)(*state % bound);
}

// After each label it reads r0, may then write it, and may branch anywhere.
static const char *random_body(uint64_t seed)
{
    static const char *const GUARDS[] = {"@p ", "@p ", "@!p ", ""};
    Text text = {.arena = test_arena};
    for (unsigned i = 0; i < RANDOM_BLOCKS; i++) {
        text_format(&text, "L%u: not.b32 r1, r0;\n", i);
        if (!next_random(&seed, RANDOM_BLOCKS / 2))
            text_append_string(&text, "mov.u32 r0, 1;\n");
        const char *guard = GUARDS[next_random(&seed, COUNT_OF(GUARDS))];
        if (next_random(&seed, 4))
            text_format(&text, "%sbra L%u;\n", guard, next_random(&seed, RANDOM_BLOCKS));
    }
    return text_string(&text);
}

// Marks the blocks that can be entered from the end of `from`, passing through none that is barred.
static void flood(const Flow *flow, const Block *from, const bool *barred, bool *entered)
{
    EDGE_EACH_OUT (edge, from) {
        uint32_t index = block_index(flow, edge->to);
        if (!entered[index]) {
            entered[index] = true;
            if (!barred[index])
                flood(flow, edge->to, barred, entered);
        }
    }
}

static bool *no_blocks(const Flow *flow)
{
    return ARENA_NEW_ARRAY(test_arena, bool, flow->block_count);
}

static void examine_dominators(Flow *flow, int64_t unused)
{
    (void)unused;
    for (uint32_t a = 1; a < flow->block_count; a++) {
        bool *barred = no_blocks(flow);
        bool *entered = no_blocks(flow);
        barred[a] = true;
        flood(flow, flow->blocks, barred, entered);
        for (uint32_t b = 1; b < flow->block_count; b++)
            ck_assert_int_eq(flow_dominates(flow, &flow->blocks[a], &flow->blocks[b]),
                             a == b || !entered[b]);
    }
}

START_TEST(a_dominator_lies_on_every_path)
{
    examine_body(random_body((uint64_t)_i), (Examination){examine_dominators});
}
END_TEST

static void examine_definitions(Flow *flow, int64_t unused)
{
    (void)unused;
    const Register *reg = flow->exposed_uses.items->reg;
    bool *writes = no_blocks(flow);
    bool *after_write = no_blocks(flow);
    bool *before_write = no_blocks(flow);
    for (const Definition *definition = reg->last; definition; definition = definition->previous) {
        writes[block_index(flow, definition->step->block)] = true;
        flood(flow, definition->step->block, no_blocks(flow), after_write);
    }
    before_write[0] = true;
    if (!writes[0])
        flood(flow, flow->blocks, writes, before_write);
    VECTOR_EACH (const Use, use, &flow->exposed_uses) {
        uint32_t index = block_index(flow, use->step->block);
        Path path;
        if (use->reg != reg || !flow_is_reachable(flow, use->step->block))
            continue;
        ck_assert_int_eq(flow_is_never_written(flow, use), !after_write[index]);
        ck_assert_int_eq(flow_is_sometimes_unwritten(flow, use, &path), before_write[index]);
    }
}

START_TEST(definitions_reach_along_paths)
{
    examine_body(random_body((uint64_t)_i), (Examination){examine_definitions});
}
END_TEST

// Each ends with the instruction whose result is asked for.
static const struct {
    const char *body;
    int64_t result;
} CALCULATIONS[] = {
    {"add.u32 r0, 0xffffffff, 2;", 1},
    {"sub.u32 r0, 1, 2;", -1},
    {"mul.wide.u32 d, 0x80000000, 2;", INT64_C(0x100000000)},
    {"mul.wide.s32 d, 0x80000000, 2;", -INT64_C(0x100000000)},
    {"mad.lo.u32 r0, 3, 4, 5;", 17},
    {"div.u32 r0, -2, 2;", INT32_MAX},
    {"rem.s32 r0, 17, 5;", 2},
    {"shl.b32 r0, 1, 32;", 0},
    {"shr.u32 r0, -1, 28;", 15},
    {"shr.s32 r0, -16, 99;", -1},
    {"mov.u16 h, 0xffff; cvt.u32.u16 r0, h;", 0xffff},
    {"mov.u16 h, 0xffff; cvt.s32.s16 r0, h;", -1},
    {"not.b32 r0, 0; xor.b32 r0, r0, 0xff; and.b32 r0, r0, 0xfff; or.b32 r0, r0, 1;", 0xf01},
    {"setp.lt.s32 p, -1, 0; selp.u32 r0, 7, 8, p;", 7},
    {"setp.lo.u32 p|q, -1, 0; selp.u32 r0, 7, 8, !q;", 8},
    {"mov.u32 r0, 5; @p bra L; mov.u32 r0, 5; L: add.u32 r1, r0, 1;", 6},
    {"mov.u32 r0, 4; mov.u32 r0, 5; L: @p bra L; add.u32 r1, r0, 1;", 6},
};

static void examine_result(Flow *flow, int64_t expected)
{
    Value value = {0};
    FLOW_EACH_STEP (step, flow) {
        Register *reg = flow_register(flow, step->instruction->operands);
        if (reg)
            value = flow_defined_value(flow, flow_definition_above(flow, reg, step + 1));
    }
    ck_assert(value_is_constant(&value));
    ck_assert_int_eq((int64_t)value.number, expected);
}

START_TEST(constants_are_worked_out)
{
    examine_body(CALCULATIONS[_i].body, (Examination){examine_result, CALCULATIONS[_i].result});
}
END_TEST

static void examine_chain(Flow *flow, int64_t expected)
{
    ck_assert(flow_dominates(flow, &flow->blocks[1], flow->exit));
    examine_result(flow, expected);
}

START_TEST(a_huge_function_does_not_exhaust_the_stack)
{
    Text text = {.arena = test_arena};
    text_append_string(&text, "mov.u32 r0, 0;\n");
    for (unsigned i = 0; i < HUGE_BLOCKS; i++)
        text_format(&text, "L%u: add.u32 r%u, r%u, 1; @p bra L%u;\n", i, i + 1, i, i / 2);
    examine_body(text_string(&text), (Examination){examine_chain, HUGE_BLOCKS});
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_dominator_lies_on_every_path, 0, RANDOM_GRAPHS);
    tcase_add_loop_test(tests, definitions_reach_along_paths, 0, RANDOM_GRAPHS);
    tcase_add_loop_test(tests, constants_are_worked_out, 0, COUNT_OF(CALCULATIONS));
    tcase_add_test(tests, a_huge_function_does_not_exhaust_the_stack);
}

// Fixing ends: in CUDA sources with asm statements put together at random, a second run of the
// fixes changes nothing.
#include "driver/analysis.h"
#include "driver/repair.h"
#include "tests/suite.h"

enum { SEEDS = 4, SOURCES = 40, OPERANDS = 3 };

static const char *const INSTRUCTIONS[] = {"add.u32 @, @, @",       "add.u16 @, @, @",
                                           "add.u64 @, @, @",       "add.f32 @, @, @",
                                           "mul.f64 @, @, @",       "mul.s32 @, @, @",
                                           "cvt.f16.f32 @, @",      "mov.b32 @, {@, @}",
                                           "ld.u32 @, [@]",         "st.shared.b16 [@], @",
                                           "add.cc.u32 @, @, @",    "addc.u32 @, @, @",
                                           "popc.u32 @, @",         "shl.b64 @, @, @",
                                           "cp.async.wait_group @", ".reg .b32 t; mov.b32 t, @"};
// Each follows the opening quote and the direction of its constraint.
static const char *const VALUES[] = {"r\"(i)", "h\"(s)", "l\"(w)", "f\"(f)", "d\"(d)",
                                     "l\"(p)", "r\"(f)", "r\"(p)", "f\"(i)", "n\"(i)"};

static unsigned roll(uint64_t *state, size_t sides)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*state >> 33) % sides);
}

static void draw_statement(Text *text, uint64_t *state)
{
    static const char *const DIRECTIONS[] = {"=", "=", "+", "+", ""};
    text_append_string(text, "asm(");
    for (unsigned count = 1 + roll(state, 3); count; count--) {
        text_append_char(text, '"');
        for (const char *at = INSTRUCTIONS[roll(state, COUNT_OF(INSTRUCTIONS))]; *at; at++)
            if (*at == '@')
                text_format(text, "%%%u", roll(state, OPERANDS));
            else
                text_append_char(text, *at);
        text_append_string(text, ";\"\n");
    }
    for (int i = 0; i < OPERANDS; i++) {
        const char *value = VALUES[roll(state, COUNT_OF(VALUES))];
        text_format(text, "%s \"%s%s", i == 0 || (i == 1 && roll(state, 6)) ? " :" : ",",
                    i ? "" : DIRECTIONS[roll(state, COUNT_OF(DIRECTIONS))], value);
    }
    text_append_string(text, ");\n");
}

START_TEST(a_second_run_changes_nothing)
{
    Options options = options_default(catalog_load(test_arena));
    ck_assert_ptr_null(options_set(&options, test_arena, "target", "sm_90"));
    uint64_t state = (uint64_t)_i;
    size_t applied = 0;
    for (int i = 0; i < SOURCES; i++) {
        Text text = {.arena = test_arena};
        text_append_string(&text, "__global__ void k(int i, short s, long long w, float f, "
                                  "double d, int *p) {\n");
        draw_statement(&text, &state);
        draw_statement(&text, &state);
        text_append_string(&text, "}\n");
        Diagnostics found =
            analysis_run(&options, source_from_text(test_arena, "a.cu", text_slice(&text)));
        RepairOutcome first = repair_source(&options, &found, FIX_UNSAFE);
        Source *repaired = first.remaining.source;
        Diagnostics left = analysis_run(&options, repaired);
        ck_assert_msg(!repair_source(&options, &left, FIX_UNSAFE).applied, "%s", text.bytes);
        // Casts that undo each other would pile up.
        ck_assert_msg(repaired->size < 3 * text.length, "%s", text.bytes);
        applied += first.applied;
    }
    // The property would also hold if nothing were offered.
    ck_assert_uint_gt(applied, SOURCES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_second_run_changes_nothing, 0, SEEDS);
}

// Properties of fixes, on statements that are drawn from the tables and then damaged.
#include "driver/analysis.h"
#include "driver/repair.h"
#include "tests/suite.h"
#include "tools/generate.h"

enum { SEEDS = 4, STATEMENTS = 150 };

static const char *const TARGETS[SEEDS] = {"sm_100a", "sm_90a", "sm_120a", "sm_75"};

typedef struct {
    Options options;
    Dialect dialect;
    Random random;
} Bench;

static Bench bench_create(int seed)
{
    const Catalog *catalog = catalog_load(test_arena);
    const Target *target = catalog_find_target(catalog, slice_of(TARGETS[seed]));
    Bench bench = {
        options_default(catalog),
        {.version = *VECTOR_LAST(&catalog->versions),
         .target = target,
         .gpu = target,
         .address_size = 64},
        {.arena = test_arena, .state = (uint64_t)seed},
    };
    bench.options.hides_warnings = true;
    return bench;
}

static Source *module_of(const Bench *bench, const Statement *sample)
{
    const char *statement = statement_text(test_arena, sample);
    unsigned first_line;
    const char *text = generate_module(test_arena, bench->dialect.version, bench->dialect.target,
                                       &(Strings){&statement, 1}, &first_line);
    return source_from_text(test_arena, statement, slice_of(text));
}

// The findings of a statement that was valid until it was changed in one place.
static Diagnostics draw_damaged(Bench *bench)
{
    for (;;) {
        const IsaOp *op = &isa.ops.items[random_below(&bench->random, isa.ops.count)];
        Statement sample = generate_statement(&bench->random, op, &bench->dialect);
        if (analysis_run_verdict(&bench->options, module_of(bench, &sample)).found.count)
            continue;
        statement_mutate(&bench->random, &sample);
        Diagnostics found = analysis_run(&bench->options, module_of(bench, &sample));
        if (found.found.count)
            return found;
    }
}

static Diagnostics check_with(const Bench *bench, const Source *source, const Fix *fix)
{
    Patch patch = {.arena = test_arena, .source = source};
    ck_assert(patch_add(&patch, fix));
    Runs kept;
    return analysis_run_verdict(&bench->options, patch_apply(&patch, &kept));
}

START_TEST(every_offered_fix_removes_its_error_and_adds_none)
{
    Bench bench = bench_create(_i);
    unsigned repaired = 0;
    for (int i = 0; i < STATEMENTS; i++) {
        Diagnostics found = draw_damaged(&bench);
        repaired += found.found.items[0]->fixes.count > 0;
        VECTOR_EACH (Diagnostic *const, diagnostic, &found.found) {
            ck_assert_uint_le((*diagnostic)->fixes.count, 3);
            VECTOR_EACH (Fix *const, fix, &(*diagnostic)->fixes) {
                Diagnostics after = check_with(&bench, found.source, *fix);
                ck_assert_msg(after.found.count < found.found.count, "%s: after \"%s\", %s",
                              found.source->path, (*fix)->title, after.found.items[0]->message);
            }
        }
    }
    // The property would also hold if nothing were offered.
    ck_assert_uint_gt(repaired, STATEMENTS / 2);
}
END_TEST

START_TEST(a_second_run_changes_nothing)
{
    Bench bench = bench_create(_i);
    for (int i = 0; i < STATEMENTS; i++) {
        Diagnostics found = draw_damaged(&bench);
        RepairOutcome first = repair_source(&bench.options, &found, FIX_UNSAFE);
        Diagnostics left = analysis_run(&bench.options, first.remaining.source);
        ck_assert_msg(!repair_source(&bench.options, &left, FIX_UNSAFE).applied, "%s",
                      found.source->path);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_offered_fix_removes_its_error_and_adds_none, 0, SEEDS);
    tcase_add_loop_test(tests, a_second_run_changes_nothing, 0, SEEDS);
}

// The catalog of targets and releases. The expected values are ptxas's.
#include "target/target.h"
#include "tests/suite.h"

static const Target *find(const Catalog *catalog, const char *name)
{
    const Target *target = catalog_find_target(catalog, slice_of(name));
    ck_assert_msg(target, "no target %s", name);
    return target;
}

START_TEST(finds_targets_by_any_spelling)
{
    const Catalog *catalog = catalog_load(test_arena);
    ck_assert_str_eq(find(catalog, "SM_90A")->name, "sm_90a");
    ck_assert_str_eq(find(catalog, "Compute_100f")->name, "sm_100f");
    ck_assert_ptr_null(catalog_find_target(catalog, slice_of("sm_90f")));
    ck_assert_ptr_null(catalog_find_target(catalog, slice_of("compute_")));
}
END_TEST

START_TEST(profiles_inherit_from_their_base)
{
    const Catalog *catalog = catalog_load(test_arena);
    ck_assert_uint_eq(find(catalog, "sm_121a")->warp_width, 32);
    ck_assert_uint_eq(find(catalog, "sm_121a")->first_version, 88);
    ck_assert_uint_eq(find(catalog, "sm_121a")->family, 120);
    ck_assert_uint_eq(find(catalog, "sm_90a")->static_shared_limit, 232448);
    ck_assert_uint_eq(find(catalog, "sm_100f")->static_shared_limit, 49152);
}
END_TEST

static const struct {
    const char *module, *gpu;
    bool runs, has_features;
} PAIRS[] = {
    {"sm_80", "sm_121a", true, true},     {"sm_86", "sm_80", false, false},
    {"sm_90a", "sm_90", false, false},    {"sm_90a", "sm_100a", false, false},
    {"sm_100f", "sm_103", true, false},   {"sm_100f", "sm_103a", true, true},
    {"sm_103f", "sm_100f", false, false}, {"sm_100f", "sm_110f", false, false},
    {"sm_101f", "sm_103f", false, false}, {"sm_101f", "sm_110", true, false},
    {"sm_101a", "sm_110a", true, true},   {"sm_110f", "sm_101a", true, true},
    {"sm_101", "sm_103", true, true},     {"sm_120f", "sm_121f", true, true},
};

START_TEST(relates_targets)
{
    const Catalog *catalog = catalog_load(test_arena);
    const Target *module = find(catalog, PAIRS[_i].module);
    const Target *gpu = find(catalog, PAIRS[_i].gpu);
    ck_assert_int_eq(target_runs_on(module, gpu), PAIRS[_i].runs);
    ck_assert_int_eq(target_has(gpu, module->architecture), PAIRS[_i].has_features);
}
END_TEST

START_TEST(releases_gain_and_drop_targets)
{
    const Catalog *catalog = catalog_load(test_arena);
    const Release *twelve = catalog_find_release(catalog, slice_of("12.9"));
    const Release *thirteen = catalog_find_release(catalog, slice_of("13.0"));
    ck_assert(release_generates(twelve, find(catalog, "sm_70")));
    ck_assert(!release_generates(thirteen, find(catalog, "sm_70")));
    ck_assert(release_knows(thirteen, find(catalog, "sm_70")));
    ck_assert(!release_knows(twelve, find(catalog, "sm_110")));
    ck_assert_str_eq(catalog_first_release(catalog, 86)->name, "12.8");
    ck_assert_ptr_null(catalog_first_release(catalog, 990));
}
END_TEST

static const Target *read_one(const char *text)
{
    Targets read = {0};
    ck_assert_pstr_eq(
        profiles_read(catalog_load(test_arena), test_arena, "my.ini", slice_of(text), &read), NULL);
    return *VECTOR_LAST(&read);
}

START_TEST(lane_masks_follow_the_warp_unless_given)
{
    const Target *wide =
        read_one("format = 1\r\n[wide]\r\nbase = sm_75\r\nwarp-width = 64 ; x\r\n");
    ck_assert_uint_eq(wide->lane_mask_width, 64);
    ck_assert_str_eq(wide->architecture_name, "sm_75");
    const Target *emulated = read_one(
        "format = 1\n[a]\nbase = dcu\nlane-mask-width = 64\nwarp-width = 32\n[b]\nbase = a\n");
    ck_assert_uint_eq(emulated->warp_width, 32);
    ck_assert_uint_eq(emulated->lane_mask_width, 64);
}
END_TEST

START_TEST(keys_with_dots_may_be_indented)
{
    const Target *mine = read_one("format = 1\n[mine]\n  base = sm_75\n  toolchain = Mine\n"
                                  "  instructions.32-lane = add\n  define = A\n    B_2=3\n");
    ck_assert_str_eq(mine->toolchain, "Mine");
    ck_assert_int_eq(target_support(mine, slice_of("add.u32"))->support, SUPPORT_32_LANES);
    ck_assert_str_eq(mine->macros->value, "3");
}
END_TEST

START_TEST(a_dcu_runs_any_module)
{
    const Catalog *catalog = catalog_load(test_arena);
    ck_assert_str_eq(find(catalog, "DCU")->name, "dcu-wave64");
    VECTOR_EACH (const Target *const, module, &catalog->targets)
        ck_assert(target_runs_on(*module, find(catalog, "gfx928")));
}
END_TEST

START_TEST(the_last_word_on_a_macro_counts)
{
    const Target *target = read_one("format = 1\n[mine]\nbase = gfx936\n"
                                    "define = __CUDA_ARCH__=800\n"
                                    "undefine = __AMDGCN__, __CUDA_ARCH_LIST__\n");
    Strings macros = target_macros(target, test_arena);
    ck_assert_str_eq(string_join(test_arena, &macros, "and"),
                     "__CUDA_ARCH__=800, __gfx936__=1 and __CUDA_MOCKER__=1");
}
END_TEST

START_TEST(the_last_word_on_an_instruction_counts)
{
    const Target *target = read_one("format = 1\n[mine]\nbase = dcu\n"
                                    "instructions.refused = cp.async\n"
                                    "instructions.accepted = cp.async.ca\n");
    ck_assert_int_eq(target_support(target, slice_of("cp.async.cg.shared.global"))->support,
                     SUPPORT_REFUSED);
    ck_assert_int_eq(target_support(target, slice_of("cp.async.ca.shared.global"))->support,
                     SUPPORT_PRESUMED);
    ck_assert_int_eq(target_support(target, slice_of("mad.lo.cc.u32"))->support, SUPPORT_UNKNOWN);
    ck_assert_ptr_null(target_support(target, slice_of("mad.lo.u32")));
}
END_TEST

#define STARTED "format = 1\n[x]\nbase = dcu\n"

static const struct {
    const char *text, *problem;
} BAD_PROFILES[] = {
    {"", "1: a profile file starts with \"format = 1\""},
    {"[x]\nbase = dcu\n", "2: a profile file starts with \"format = 1\""},
    {"format = 2\n", "1: format 2 needs a newer ptx-tidy; this one reads format 1"},
    {"format = 1\n[x]\n",
     "1: after the format comes a profile: [name], then base = another profile"},
    {"format = 1\n[x\n", "2: expected [section] or key = value"},
    {"format = 1\n[x]\nbase = sm_7\n",
     "3: base needs the name of an earlier profile, not \"sm_7\""},
    {"format = 1\n[x]\nwarp-width = 64\n",
     "3: a profile's first key must be base, as in \"base = dcu-wave64\""},
    {"format = 1\n[GFX928]\nbase = dcu\n",
     "3: there already is a profile [GFX928]; give this one another name"},
    {"format = 1\n[a,b]\nbase = dcu\n",
     "3: the name [a,b] may have only letters, digits, '-', '_' and '.'"},
    {STARTED "\nwarp = 64\n", "5: unknown key \"warp\""},
    {STARTED "version = 8\n", "4: version needs a version such as 8.0, not \"8\""},
    {STARTED "warp-width = 48\n", "4: warp-width needs 32 or 64, not \"48\""},
    {STARTED "define = 1X\n", "4: define needs NAME or NAME=VALUE, not \"1X\""},
    {STARTED "instructions.refused = prmt add.ccc\n",
     "4: instructions.refused needs instructions, such as prmt, cp.async or add.cc, not "
     "\"add.ccc\""},
    {STARTED "rule.syntax = off\n",
     "4: \"syntax\" is no rule of the group wave64; `ptx-tidy rules` lists them"},
};

START_TEST(names_the_fault_in_a_profile)
{
    Targets read = {0};
    ck_assert_pstr_eq(profiles_read(catalog_load(test_arena), test_arena, "my.ini",
                                    slice_of(BAD_PROFILES[_i].text), &read),
                      string_format(test_arena, "my.ini:%s", BAD_PROFILES[_i].problem));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, finds_targets_by_any_spelling);
    tcase_add_test(tests, profiles_inherit_from_their_base);
    tcase_add_loop_test(tests, relates_targets, 0, COUNT_OF(PAIRS));
    tcase_add_test(tests, releases_gain_and_drop_targets);
    tcase_add_test(tests, lane_masks_follow_the_warp_unless_given);
    tcase_add_test(tests, keys_with_dots_may_be_indented);
    tcase_add_test(tests, a_dcu_runs_any_module);
    tcase_add_test(tests, the_last_word_on_a_macro_counts);
    tcase_add_test(tests, the_last_word_on_an_instruction_counts);
    tcase_add_loop_test(tests, names_the_fault_in_a_profile, 0, COUNT_OF(BAD_PROFILES));
}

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

START_TEST(adds_a_profile)
{
    Catalog *catalog = catalog_load(test_arena);
    Slice text = slice_of("[wide]\r\nbase = sm_75\r\nwarp-width = 64 ; lanes\r\n");
    ck_assert_ptr_null(catalog_add_profiles(catalog, test_arena, "my.ini", text));
    ck_assert_uint_eq(find(catalog, "wide")->warp_width, 64);
    ck_assert_uint_eq(find(catalog, "wide")->architecture.number, 75);
}
END_TEST

static const struct {
    const char *text, *problem;
} BAD_PROFILES[] = {
    {"[x]\nbase = sm_7\n", "my.ini:2: base needs the name of an earlier profile, not \"sm_7\""},
    {"[x]\nbase = sm_75\n\nwarp = 64\n", "my.ini:4: unknown key \"warp\""},
    {"[x]\nbase = sm_75\nversion = 8\n",
     "my.ini:3: version needs a version such as 8.0, not \"8\""},
    {"[x\n", "my.ini:1: expected [section] or key = value"},
};

START_TEST(names_the_fault_in_a_profile)
{
    Catalog *catalog = catalog_load(test_arena);
    Slice text = slice_of(BAD_PROFILES[_i].text);
    ck_assert_pstr_eq(catalog_add_profiles(catalog, test_arena, "my.ini", text),
                      BAD_PROFILES[_i].problem);
    ck_assert_ptr_null(catalog_find_target(catalog, slice_of("x")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, finds_targets_by_any_spelling);
    tcase_add_test(tests, profiles_inherit_from_their_base);
    tcase_add_loop_test(tests, relates_targets, 0, COUNT_OF(PAIRS));
    tcase_add_test(tests, releases_gain_and_drop_targets);
    tcase_add_test(tests, adds_a_profile);
    tcase_add_loop_test(tests, names_the_fault_in_a_profile, 0, COUNT_OF(BAD_PROFILES));
}

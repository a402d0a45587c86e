// Paths and patterns, and how a workspace notices changes.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "driver/workspace.h"
#include "project/pattern.h"
#include "tests/suite.h"

static const struct {
    const char *pattern, *path;
    bool matches;
} PATTERNS[] = {
    {"vendor", "a/vendor/b.cu", true},
    {"vendor/", "a/vendor/b.cu", true},
    {"vendor", "a/vendors/b.cu", false},
    {"/vendor", "a/vendor/b.cu", false},
    {"./vendor", "vendor/b.cu", true},
    {"a/vendor", "x/a/vendor/b.cu", false},
    {"*.gen.ptx", "a/b.gen.ptx", true},
    {"a/*.cu", "a/b/c.cu", false},
    {"a/**/c.cu", "a/c.cu", true},
    {"a/**/b/c.cu", "a/b/x/b/c.cu", true},
    {"a/**/c.cu", "a/b/d.cu", false},
    {"sm_[89]?", "x/sm_90/a.cu", true},
    {"a/b", "a", false},
};

START_TEST(patterns_match_as_in_gitignore)
{
    ck_assert_int_eq(pattern_matches_path(PATTERNS[_i].pattern, PATTERNS[_i].path),
                     PATTERNS[_i].matches);
}
END_TEST

START_TEST(paths_are_related_by_whole_names)
{
    ck_assert_str_eq(path_absolute(test_arena, "/a//b/./../../../c/"), "/c");
    ck_assert_ptr_null(path_below("/a/b", "/a/bc"));
    ck_assert_str_eq(path_from(test_arena, "/a/b/c", "/a/bc/d"), "../../bc/d");
    ck_assert_str_eq(path_from(test_arena, "/a", "/b"), "../b");
    ck_assert_ptr_null(path_folder(test_arena, "/"));
}
END_TEST

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

// Each file in turn appears, and brings a target that overrides the last.
START_TEST(a_change_makes_a_workspace_stale)
{
    static const struct {
        const char *name, *text, *target;
    } STEPS[] = {
        {"compile_commands.json",
         "[{\"directory\": \".\", \"file\": \"a.cu\", \"command\": \"clang @flags a.cu\"}]",
         "sm_52"},
        {"flags", "--offload-arch=sm_80 @flags @flags", "sm_80"},
        {".ptx-tidy", "target = sm_90", "sm_90"},
        {".ptx-tidy", "target = ours.ini", "first"},
        {"ours.ini", "format = 1\n[second]\nbase = sm_80", "second"},
    };
    char folder[] = "/tmp/ptx-tidy-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    write_file(path_join(test_arena, folder, "ours.ini"), "format = 1\n[first]\nbase = sm_80");
    const char *unsaved = path_join(test_arena, folder, "a.cu");
    WorkspaceSetup setup = {.catalog = catalog_load(test_arena)};
    Workspace *workspace = workspace_create(test_arena, &setup);
    ck_assert_int_eq(workspace_lookup(workspace, unsaved, NULL).options.builds.count, 0);
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        ck_assert(!workspace_is_stale(workspace));
        write_file(path_join(test_arena, folder, STEPS[i].name), STEPS[i].text);
        ck_assert(workspace_is_stale(workspace));
        workspace = workspace_create(test_arena, &setup);
        Builds builds = workspace_lookup(workspace, unsaved, NULL).options.builds;
        ck_assert_int_eq(builds.count, 1);
        ck_assert_str_eq(builds.items[0].targets.items[0]->name, STEPS[i].target);
    }
    for (size_t i = 0; i < COUNT_OF(STEPS); i++)
        unlink(path_join(test_arena, folder, STEPS[i].name));
    rmdir(folder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, patterns_match_as_in_gitignore, 0, COUNT_OF(PATTERNS));
    tcase_add_test(tests, paths_are_related_by_whole_names);
    tcase_add_test(tests, a_change_makes_a_workspace_stale);
}

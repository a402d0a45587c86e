// What every test program shares.
#ifndef PTXTIDY_TESTS_SUITE_H
#define PTXTIDY_TESTS_SUITE_H

#include <check.h>

#include "base/arena.h"

// Defined by each test program: adds its tests to the one case that main() runs.
void add_tests(TCase *tests);

// Fresh for each test.
extern Arena *test_arena;

#endif

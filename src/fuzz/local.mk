fuzz_targets = src/fuzz/fuzz.h src/fuzz/promises.c src/fuzz/targets.c

check_PROGRAMS += src/tests/fuzz_test
src_tests_fuzz_test_SOURCES = src/tests/fuzz_test.c $(fuzz_targets)

# Only clang can link this, so run.sh builds it in a tree of its own.
EXTRA_PROGRAMS = src/fuzz/fuzzer
src_fuzz_fuzzer_SOURCES = src/fuzz/libfuzzer.c $(fuzz_targets)
src_fuzz_fuzzer_LDADD = libcore.la
src_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += src/fuzz/run.sh

# make fuzz [TARGETS='ptx lsp'] [ARGS=-max_total_time=60]
.PHONY: fuzz
fuzz:
	@TARGETS='$(TARGETS)' $(srcdir)/src/fuzz/run.sh $(ARGS)

fuzz_targets = \
    src/fuzz/fuzz.h \
    src/fuzz/lsp.c \
    src/fuzz/project.c \
    src/fuzz/promises.c \
    src/fuzz/targets.c

check_PROGRAMS += src/tests/fuzz_test
src_tests_fuzz_test_SOURCES = src/tests/fuzz_test.c $(fuzz_targets)
src_tests_fuzz_test_LDADD = src/lsp/liblsp.la $(LDADD)
EXTRA_DIST += src/fuzz/fuzzer.mk src/fuzz/libfuzzer.c src/fuzz/run.sh

fuzzer: $(BUILT_SOURCES) $(nodist_libcore_la_SOURCES)
	@$(MAKE) -f $(srcdir)/src/fuzz/fuzzer.mk VPATH='$(srcdir)' LIBS='$(libcore_la_LIBADD) $(LIBS)' \
	    CPPFLAGS='$(DEFS) $(DEFAULT_INCLUDES) $(source_flags)' \
	    SOURCES='$(libcore_la_SOURCES) $(nodist_libcore_la_SOURCES) $(src_lsp_liblsp_la_SOURCES) \
	        $(fuzz_targets) src/fuzz/libfuzzer.c'

# make fuzz [TARGETS='ptx lsp'] [ARGS=-max_total_time=60]
fuzz: fuzzer
	@TARGETS='$(TARGETS)' $(srcdir)/src/fuzz/run.sh $(ARGS)

.PHONY: fuzz fuzzer

# make bench FILES='a.ptx b.ptx' [PTXAS=/path/to/ptxas]; see docs/benchmarks.md.
noinst_PROGRAMS += src/tools/bench
src_tools_bench_LDADD = libcore.la

bench: all
	@src/tools/bench ./ptx-tidy "$${PTXAS:-ptxas}" $(FILES) $(srcdir)/examples/increment.ptx

.PHONY: bench

# make bench FILES='a.ptx b.ptx' [PTXAS=/path/to/ptxas] [COPIES=4000]; see docs/measurements.md.
noinst_PROGRAMS += src/tools/bench
src_tools_bench_LDADD = libcore.la

bench: all
	@src/tools/bench ./ptx-tidy "$${PTXAS:-ptxas}" "$${COPIES:-4000}" $(FILES) \
	    $(srcdir)/examples/increment.ptx

.PHONY: bench

# make bench-lsp FILE=a.ptx FLAGS=-arch=sm_90 [COMPILER=/path/to/nvcc] [EDITS=10000]
noinst_PROGRAMS += src/tools/bench_lsp
src_tools_bench_lsp_SOURCES = src/tools/measure.h src/tools/bench_lsp.c
src_tools_bench_lsp_LDADD = src/lsp/liblsp.la libcore.la

bench-lsp: all
	@case '$(FILE)' in *.ptx) compiler=ptxas ;; *) compiler=nvcc ;; esac; \
	    src/tools/bench_lsp ./ptx-tidy "$${COMPILER:-$$compiler}" "$${EDITS:-10000}" '$(FILE)' $(FLAGS)

.PHONY: bench-lsp

EXTRA_DIST += src/tools/bench-sources.sh

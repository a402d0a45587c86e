# Compiles the library and the language server, with all that they depend on, for another system.
# A GNU makefile includes it, sets `compiler`, and links $(core_objects). It runs in a configured
# build folder, whose generated sources it shares; $(run_standalone) in local.mk starts it there.
#   OUT        the folder for what is made
#   LIBRARIES  a folder with the unpacked sources of jansson, utf8proc, LZ4 and Zstandard
OPTIMIZE = -O2

jansson := $(wildcard $(LIBRARIES)/jansson-*/)
utf8proc := $(wildcard $(LIBRARIES)/utf8proc-*/)
lz4 := $(wildcard $(LIBRARIES)/lz4-*/)lib/
zstd := $(wildcard $(LIBRARIES)/libzstd-*/)lib/
ifeq ($(jansson),)
$(error LIBRARIES must name a folder that fetch_libraries in .ci/libraries.sh has filled)
endif

library_sources := $(wildcard $(jansson)src/*.c $(zstd)common/*.c $(zstd)decompress/*.c) \
    $(utf8proc)utf8proc.c $(lz4)lz4.c

objects_of = $(patsubst %.c,$(OUT)/%.o,$(filter %.c,$1))
core_objects := $(call objects_of,$(CORE_SOURCES)) \
    $(library_sources:$(LIBRARIES)/%.c=$(OUT)/libraries/%.o)

compile = $(compiler) $(OPTIMIZE) -ffunction-sections -fdata-sections -DUTF8PROC_STATIC \
    -I$(OUT) -I$(jansson)src -I$(utf8proc) -I$(lz4) -I$(zstd) -c -o $@ $<

$(OUT)/src/%.o: src/%.c $(OUT)/jansson_config.h
	@mkdir -p $(@D)
	$(compile) $(SOURCE_FLAGS) -MMD -MP

$(OUT)/libraries/%.o: $(LIBRARIES)/%.c $(OUT)/jansson_config.h
	@mkdir -p $(@D)
	$(compile) -w -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS -DHAVE_SCHED_H \
	    -DZSTD_DISABLE_ASM -DZSTD_TRACE=0

# What jansson's configure would find with any of our compilers.
$(OUT)/jansson_config.h:
	@mkdir -p $(@D)
	touch $(@D)/jansson_private_config.h
	sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' \
	    $(jansson)src/jansson_config.h.in >$@

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

# Builds a ptx-tidy that needs no library, for the zig target TARGET, into the folder OUT. It runs in
# a configured build folder, whose generated sources it shares. LIBRARIES is a folder with the
# unpacked sources of jansson, utf8proc, LZ4 and Zstandard. `make portable` sets the rest.
ZIG = zig
OPTIMIZE = -O2

jansson := $(wildcard $(LIBRARIES)/jansson-*/)
utf8proc := $(wildcard $(LIBRARIES)/utf8proc-*/)
lz4 := $(wildcard $(LIBRARIES)/lz4-*/)lib/
zstd := $(wildcard $(LIBRARIES)/libzstd-*/)lib/
zig_library := $(shell $(ZIG) env | sed -n 's/.*lib_dir[" :=]*\([^"]*\)".*/\1/p')

ours := $(filter %.c,$(SOURCES))
theirs := $(wildcard $(jansson)src/*.c $(zstd)common/*.c $(zstd)decompress/*.c) \
    $(utf8proc)utf8proc.c $(lz4)lz4.c
program := $(OUT)/ptx-tidy

ifneq ($(findstring windows,$(TARGET)),)
ours := $(filter-out %/os_posix.c %/wrap.c %/process.c,$(ours)) \
    src/base/os_windows.c src/cli/wrap_windows.c
program := $(program).exe
extras := $(OUT)/manifest.rc
link_flags := -Wl,--stack,8388608
endif
ifneq ($(findstring macos,$(TARGET)),)
extras := $(OUT)/libiconv.tbd
link_flags := -Wl,-dead_strip
endif

flags := -target $(TARGET) $(OPTIMIZE) -g0 -fno-sanitize=undefined -ffunction-sections \
    -fdata-sections -DUTF8PROC_STATIC -I$(OUT) -I$(jansson)src -I$(utf8proc) -I$(lz4) -I$(zstd)
objects := $(ours:%.c=$(OUT)/%.o) $(theirs:$(LIBRARIES)/%.c=$(OUT)/libraries/%.o) $(OUT)/demangle.o

$(program): $(objects) $(extras)
	$(ZIG) cc -target $(TARGET) $(OPTIMIZE) -s $(link_flags) -o $@ $^

$(OUT)/src/%.o: src/%.c $(OUT)/jansson_config.h
	@mkdir -p $(@D)
	$(ZIG) cc $(flags) $(OUR_FLAGS) -MMD -c -o $@ $<

$(OUT)/libraries/%.o: $(LIBRARIES)/%.c $(OUT)/jansson_config.h
	@mkdir -p $(@D)
	$(ZIG) cc $(flags) -w -DHAVE_STDINT_H -DHAVE_UNISTD_H -DHAVE_ATOMIC_BUILTINS -DHAVE_SCHED_H \
	    -DZSTD_DISABLE_ASM -DZSTD_TRACE=0 -c -o $@ $<

# The demangler is all that is wanted of the C++ runtime.
$(OUT)/demangle.o: $(zig_library)/libcxxabi/src/cxa_demangle.cpp $(OUT)/jansson_config.h
	$(ZIG) c++ $(flags) -Os -w -std=c++20 -fno-exceptions -fno-rtti -DNDEBUG \
	    -D_LIBCXXABI_DISABLE_VISIBILITY_ANNOTATIONS -I$(zig_library)/libcxx/src -c -o $@ $<

$(OUT)/jansson_config.h:
	@mkdir -p $(@D)
	sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@json_have_[a-z_]*@/1/' \
	    $(jansson)src/jansson_config.h.in >$@

# Resource 1 of type 24 is a program's manifest.
$(OUT)/manifest.rc: src/packaging/windows.manifest
	cp $< $(OUT)
	echo '1 24 "windows.manifest"' >$@

# macOS has iconv in a library of its own, which zig does not describe.
$(OUT)/libiconv.tbd:
	printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ arm64-macos ]' \
	    "install-name: '/usr/lib/libiconv.2.dylib'" 'current-version: 7' \
	    'compatibility-version: 7' 'exports:' '  - targets: [ arm64-macos ]' \
	    '    symbols: [ _iconv, _iconv_close, _iconv_open ]' '...' >$@

-include $(ours:%.c=$(OUT)/%.d)

# Builds $(OUT)/ptx-tidy, which needs no library, with zig for its target TARGET.
program := $(OUT)/ptx-tidy$(if $(findstring windows,$(TARGET)),.exe)
.DEFAULT_GOAL := $(program)

compiler = zig cc -target $(TARGET) -g0 -fno-sanitize=undefined
include src/packaging/standalone.mk

# As GCC does by itself. clang's `flatten` goes only one call deep, which slows the reading of PTX.
$(OUT)/src/%.o: OPTIMIZE += -fomit-frame-pointer -mllvm -inlinehint-threshold=5000

objects := $(core_objects) $(call objects_of,$(COMMAND_SOURCES))

# musl's allocator returns each large block to the system at once, and has one lock for all threads.
# That makes a run up to three times as slow.
ifneq ($(findstring musl,$(TARGET)),)
mimalloc := $(wildcard $(LIBRARIES)/mimalloc-*/)
allocator := $(mimalloc:$(LIBRARIES)/%=$(OUT)/libraries/%)src/static.o
$(allocator): compiler += -I$(mimalloc)include -DNDEBUG -DMI_MALLOC_OVERRIDE -fno-builtin-malloc
objects += $(allocator) $(call objects_of,src/base/posix/musl.c)
endif
ifneq ($(findstring windows,$(TARGET)),)
objects := $(subst /posix/,/windows/,$(objects)) $(call objects_of,src/base/windows/strings.c) \
    src/base/windows/program.manifest
link_flags := -Wl,--stack,8388608
endif
ifneq ($(findstring macos,$(TARGET)),)
objects += $(OUT)/libiconv.tbd
link_flags := -Wl,-dead_strip
endif

# Of the C++ runtime only the demangler is wanted.
$(program): $(objects)
	$(compiler) $(OPTIMIZE) -s $(link_flags) -o $@ $^ -lc++

# macOS has iconv in a library of its own, which zig does not describe.
$(OUT)/libiconv.tbd: $(OUT)/jansson_config.h
	printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ arm64-macos ]' \
	    "install-name: '/usr/lib/libiconv.2.dylib'" 'current-version: 7' \
	    'compatibility-version: 7' 'exports:' '  - targets: [ arm64-macos ]' \
	    '    symbols: [ _iconv, _iconv_close, _iconv_open ]' '...' >$@

# For GNU make. Compiles SOURCES again into ./fuzz, with clang, libFuzzer and the sanitizers, since
# automake knows only one compiler.
CLANG = clang
OPTIMIZE = -O1

# An empty vector has no items, and clang's pointer check objects to NULL + 0.
flags = -std=c11 -pthread $(OPTIMIZE) -gline-tables-only -fsanitize=address,undefined,fuzzer \
    -fno-sanitize=pointer-overflow -fno-sanitize-recover=all
objects = $(patsubst %.c,fuzz/%.o,$(filter %.c,$(SOURCES)))

fuzz/fuzzer: $(objects)
	@$(CLANG) $(flags) $^ $(LIBS) -o $@

fuzz/%.o: %.c
	@echo '  CC      ' $@
	@mkdir -p $(@D)
	@$(CLANG) $(flags) $(CPPFLAGS) -MMD -MP -c $< -o $@

-include $(objects:.o=.d)

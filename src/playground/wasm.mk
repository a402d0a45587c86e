# Builds $(OUT)/checker.mjs and checker.wasm with emscripten. `make wasm` in local.mk starts it.
compiler = emcc -sSUPPORT_LONGJMP=wasm

# The objects are optimised when they are compiled. Linking above -O1 would only add wasm-opt, of
# which conda-forge has too old a release for its emscripten.
# The stack lies at the start of memory, so that an overflow traps and overwrites nothing.
link_flags = -O1 -sASSERTIONS=0 -sSTACK_SIZE=8MB -Wl,--stack-first -sALLOW_MEMORY_GROWTH \
    -sMAXIMUM_MEMORY=1GB -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0 \
    -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_FUNCTIONS=_playground_answer,_free \
    -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString

.DEFAULT_GOAL = $(OUT)/checker.mjs
include src/packaging/standalone.mk

$(OUT)/checker.mjs: $(core_objects) $(call objects_of,$(PLAYGROUND_SOURCES)) src/playground/wasm.mk
	$(compiler) $(link_flags) -o $@ $(filter %.o,$^) -lc++abi

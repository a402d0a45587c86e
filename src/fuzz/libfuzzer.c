// Hands libFuzzer's inputs to the target that FUZZ_TARGET names.
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const FuzzTarget *choose_target(void)
{
    const char *name = getenv("FUZZ_TARGET");
    for (const FuzzTarget *target = FUZZ_TARGETS; name && target->name; target++)
        if (string_equals(name, target->name))
            return target;
    fputs("FUZZ_TARGET must name a target in src/fuzz/targets.c\n", stderr);
    exit(EXIT_FAILURE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const FuzzTarget *target;
    static Arena lasting;
    static const Catalog *catalog;
    if (!target) {
        target = choose_target();
        catalog = catalog_load(&lasting);
    }
    fuzz_run(target, catalog, (Slice){(const char *)bytes, size});
    return 0;
}

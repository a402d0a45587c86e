// What the readers of profiles and of releases share. Only this folder includes it.
#ifndef PTXTIDY_TARGET_LOADER_H
#define PTXTIDY_TARGET_LOADER_H

#include "base/settings.h"
#include "target/target.h"

typedef struct {
    const Catalog *catalog;
    Arena *arena;
    Settings settings;
    const Setting *setting; // the one being read
} Loader;

// Says what the setting being read needs in the place of `found`.
void loader_refuse(Loader *loader, const char *expected, Slice found);

// These refuse a wrong value, and then return anything.
uint32_t loader_number(Loader *loader, Slice text);
unsigned loader_version(Loader *loader, Slice text);
// The index of `text` among `words`.
unsigned loader_choice(Loader *loader, Slice text, const char *const *words, unsigned count);

// Takes the decimal digits that start `text`. Returns false if there are none or too many.
bool take_number(Slice *text, uint32_t *number);
// Takes the first word of a list, and the blanks or commas after it.
Slice take_word(Slice *list);

// Reads the setting if it says what the target's toolchain does, and returns whether it did.
bool loader_read_behaviour(Loader *loader, Target *target);

#endif

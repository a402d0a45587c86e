// What decides a check's findings. The command line and the library set it by the same names.
#ifndef PTXTIDY_API_OPTIONS_H
#define PTXTIDY_API_OPTIONS_H

#include "diag/rule.h"
#include "target/target.h"

// A copy may be changed without changing the original, to give one file options of its own.
typedef struct {
    const Catalog *catalog;
    VECTOR(const Target *) targets; // none: each module's own .target
    const Release *release;         // or NULL
    bool is_relocatable;
    bool hides_warnings;
    RuleSet rules;
} Options;

Options options_default(const Catalog *catalog);

// These return NULL, or what is wrong. `name` is a long option without its dashes. Lists are
// separated by commas and add to earlier ones; a switch takes "yes" or "no".
const char *options_set(Options *options, Arena *arena, const char *name, const char *value);
// Whether the options agree with one another.
const char *options_conflict(const Options *options, Arena *arena);

// "unknown KIND "NAME"", with the nearest known name if there is one, or else `advice`.
const char *options_unknown(Arena *arena, const char *kind, Slice name, const Strings *known,
                            const char *advice);

#endif

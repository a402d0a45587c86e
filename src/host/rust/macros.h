// The macro_rules! of a Rust file, as far as it takes to follow their arguments into an asm!.
#ifndef PTXTIDY_HOST_RUST_MACROS_H
#define PTXTIDY_HOST_RUST_MACROS_H

#include "base/map.h"
#include "host/common/site.h"

typedef struct {
    Lexemes pattern, body;
} MacroRule;

typedef struct {
    const Lexeme *name, *end;
    VECTOR(MacroRule) rules;
    VECTOR(const Lexeme *) uses; // the brackets after its name
} RustMacro;

// What one metavariable has matched: once, or once for each repetition.
typedef struct {
    Slice name;
    bool is_repeated;
    LexemeRuns matches;
} Capture;

// One use of a rule.
typedef struct Expansion {
    const MacroRule *rule;
    VECTOR(Capture) captures;
    uint32_t turn;                  // of the repetition
    const struct Expansion *caller; // in which the captured code stands, or NULL
} Expansion;

typedef struct {
    HostFile *file;
    VECTOR(RustMacro *) all; // in order
    Map by_name;
} RustMacros;

RustMacros macros_read(HostFile *file);
// Matches `arguments`, which stand in `caller`. The result has no rule if none is known to match.
Expansion macro_expand(const RustMacros *macros, const RustMacro *macro, Lexemes arguments,
                       const Expansion *caller);
// What `$name` stands for. Empty if that is not known.
Lexemes expansion_find(const Expansion *expansion, Slice name);

#endif

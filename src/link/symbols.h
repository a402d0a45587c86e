// What a link knows of its modules. It outlives their syntax trees and their text.
#ifndef PTXTIDY_LINK_SYMBOLS_H
#define PTXTIDY_LINK_SYMBOLS_H

#include "base/map.h"
#include "check/interface.h"
#include "link/link.h"

typedef struct LinkSymbol LinkSymbol;
typedef VECTOR(LinkSymbol *) LinkSymbols;

// A function, or a variable in .global, .const or .shared.
struct LinkSymbol {
    const LinkModule *module;
    Symbol symbol; // with a name of the link's, and no other pointer
    uint32_t line;
    Linkage linkage;
    bool is_defined, is_local, is_managed, has_initializer;
    bool is_addressed;     // an indirect call may then reach it
    bool may_be_addressed; // also in the initializer of a local variable
    bool is_public;        // it takes part in resolution
    Formals results, parameters;
    LinkSymbols callees;
    LinkSymbols shared; // the .shared variables that count for it
    uint64_t prototype_key;
    VECTOR(uint64_t) indirect_calls; // the keys of their prototypes

    // Set by link_resolve().
    uint32_t visit;
    RuleId rule;
    const char *fault;  // the message, or NULL
    bool is_overlooked; // nvlink does not notice that fault
    bool is_undefined;
    uint64_t total; // in bytes: a kernel's shared memory, or all .const data up to this one's end
    bool is_unmeasured; // the first kernel for which there was no time to work that out
};

struct LinkModule {
    const Link *link;
    const char *path;
    const Target *variant; // the target for which it stands in its file, or NULL for any
    LinkSymbol *symbols;   // in the order of Program.globals
    uint32_t count;
    Map by_name; // those that are not local, by the key of their text
};

struct Link {
    Arena *arena;
    Names names;
    VECTOR(LinkModule *) modules;
    bool has_gaps;
    uint32_t shared_limit; // the highest among the modules' targets
};

static inline bool is_function(const LinkSymbol *symbol)
{
    return symbol->symbol.kind == SYMBOL_FUNCTION;
}

#endif

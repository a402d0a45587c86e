// Resolves the symbols of a link. As nvlink does, it merges the modules in order, keeps one
// definition of each name, drops the functions that nothing can call, and adds up the memory.
// The faults are stored on the symbols, for report.c.
#include <assert.h>

#include "check/linkage.h"
#include "link/compare.h"

// In uses followed from all kernels, for their shared memory.
enum { MIN_WALK_BUDGET = 1 << 22, WALK_BUDGET_PER_SYMBOL = 256 };

// All that the modules so far have under one name.
typedef struct {
    LinkSymbol *chosen;           // the definition that counts, or else the first declaration
    LinkSymbol *first_definition; // or NULL
} Entry;

typedef struct {
    Link *link;
    Map defined; // by any module, for any target: the ids of names, and of ranges' stems inverted
    uint32_t visit;
    uint64_t budget;

    // Of the program for one target.
    LinkSymbols symbols;
    Map entries; // by the id of a name
    LinkSymbols reached;
} Resolver;

static void set_fault(LinkSymbol *symbol, RuleId rule, const char *message, bool is_overlooked)
{
    if (message && (!symbol->fault || (symbol->is_overlooked && !is_overlooked))) {
        symbol->rule = rule;
        symbol->fault = message;
        symbol->is_overlooked = is_overlooked;
    }
}

// Every declaration of dynamic shared memory stands for the same bytes.
static bool provides_storage(const LinkSymbol *symbol)
{
    return symbol->is_defined ||
           (symbol->symbol.space == SPACE_SHARED && symbol_is_unsized(&symbol->symbol));
}

static int strength(const LinkSymbol *symbol)
{
    if (!symbol->is_defined)
        return 0;
    return symbol->linkage == LINKAGE_VISIBLE ? 3 : symbol->linkage == LINKAGE_COMMON ? 2 : 1;
}

// nvlink takes .common before a .visible variable, but after one only if that has a value.
static bool is_duplicate(const LinkSymbol *later, const LinkSymbol *earlier)
{
    return later->is_defined && earlier->is_defined && earlier->linkage == LINKAGE_VISIBLE &&
           (later->linkage == LINKAGE_VISIBLE ||
            (later->linkage == LINKAGE_COMMON && !earlier->has_initializer &&
             !later->has_initializer));
}

static void merge(Resolver *resolver, LinkSymbol *symbol)
{
    Arena *arena = resolver->link->arena;
    Entry *entry = MAP_OBTAIN(arena, &resolver->entries, symbol->symbol.name->id, Entry);
    LinkSymbol *earlier = entry->chosen;
    if (symbol->is_defined && !entry->first_definition)
        entry->first_definition = symbol;
    if (!earlier || strength(symbol) > strength(earlier) ||
        (strength(symbol) == strength(earlier) && symbol->symbol.size > earlier->symbol.size))
        entry->chosen = symbol;
    if (!earlier)
        return;
    if (is_duplicate(symbol, earlier)) {
        set_fault(symbol, RULE_DUPLICATE_NAME,
                  string_format(arena,
                                "%s is already defined in %s; a program defines each name once",
                                symbol->symbol.name->text, symbol_place(arena, earlier)),
                  false);
        return;
    }
    // A declaration is more likely to be stale than the definition.
    bool blames_earlier = symbol->is_defined && !earlier->is_defined;
    LinkSymbol *blamed = blames_earlier ? earlier : symbol;
    // nvlink compares no prototype of a module that takes the function's address.
    bool is_overlooked = symbol->may_be_addressed && is_function(earlier) &&
                         symbol->symbol.is_kernel == earlier->symbol.is_kernel;
    set_fault(blamed, RULE_CONFLICTING_DECLARATION,
              symbols_conflict(arena, blamed, blames_earlier ? symbol : earlier), is_overlooked);
}

static bool has_entry(const LinkSymbol *symbol)
{
    return symbol->is_public && !symbol->symbol.is_range;
}

static const Entry *entry_of(const Resolver *resolver, const LinkSymbol *symbol)
{
    assert(has_entry(symbol));
    return map_find(&resolver->entries, symbol->symbol.name->id);
}

// What a use of the symbol comes to in the program.
static LinkSymbol *resolved(const Resolver *resolver, LinkSymbol *symbol)
{
    return has_entry(symbol) ? entry_of(resolver, symbol)->chosen : symbol;
}

static void reach(Resolver *resolver, LinkSymbol *symbol)
{
    if (!symbol || symbol->visit == resolver->visit)
        return;
    symbol->visit = resolver->visit;
    VECTOR_PUSH(resolver->link->arena, &resolver->reached, symbol);
}

static void start_walk(Resolver *resolver)
{
    resolver->visit++;
    resolver->reached.count = 0;
}

// Undefined symbols

// nvlink keeps the calls of a weak function that a later definition replaces.
static void reach_definitions(Resolver *resolver, LinkSymbol *symbol)
{
    reach(resolver, resolved(resolver, symbol));
    if (!symbol->is_defined)
        reach(resolver, symbol);
    if (has_entry(symbol))
        reach(resolver, entry_of(resolver, symbol)->first_definition);
}

static bool is_defined_anywhere(const Resolver *resolver, const Name *name)
{
    return map_find(&resolver->defined, name->id) ||
           (name->stem && map_find(&resolver->defined, ~(uint64_t)name->stem->id));
}

// When nvlink drops a weak definition, its module's taking the address leads no call there.
static bool may_be_called_indirectly(const Resolver *resolver, LinkSymbol *symbol)
{
    return symbol->is_addressed && (!symbol->is_defined || resolved(resolver, symbol) == symbol ||
                                    entry_of(resolver, symbol)->first_definition == symbol);
}

// An indirect call reaches each function of its prototype whose address is taken.
static void reach_from_kernels(Resolver *resolver)
{
    Arena *arena = resolver->link->arena;
    Map addressed = {0}; // by the key of the prototype
    VECTOR_EACH (LinkSymbol *const, each, &resolver->symbols) {
        LinkSymbol *symbol = *each;
        if (symbol->symbol.is_kernel && symbol->is_defined)
            reach_definitions(resolver, symbol);
        if (may_be_called_indirectly(resolver, symbol)) {
            LinkSymbols *alike = MAP_OBTAIN(arena, &addressed, symbol->prototype_key, LinkSymbols);
            VECTOR_PUSH(arena, alike, symbol);
        }
    }
    for (uint32_t i = 0; i < resolver->reached.count; i++) {
        const LinkSymbol *function = resolver->reached.items[i];
        VECTOR_EACH (LinkSymbol *const, used, &function->callees)
            reach_definitions(resolver, *used);
        VECTOR_EACH (const uint64_t, key, &function->indirect_calls)
            for (LinkSymbols *alike = map_find(&addressed, *key); alike && alike->count;)
                reach_definitions(resolver, alike->items[--alike->count]);
    }
}

// nvlink keeps a function whose address is taken even if nothing can call it, but not its callees.
static void reach_addressed(Resolver *resolver)
{
    VECTOR_EACH (LinkSymbol *const, symbol, &resolver->symbols) {
        if (!(*symbol)->is_addressed)
            continue;
        reach(resolver, *symbol);
        VECTOR_EACH (LinkSymbol *const, callee, &resolved(resolver, *symbol)->callees)
            reach(resolver, *callee);
    }
}

static void find_undefined(Resolver *resolver)
{
    start_walk(resolver);
    reach_from_kernels(resolver);
    reach_addressed(resolver);
    VECTOR_EACH (LinkSymbol *const, each, &resolver->symbols) {
        LinkSymbol *symbol = *each;
        const Name *name = symbol->symbol.name;
        bool is_needed = !is_function(symbol) ||
                         (symbol->visit == resolver->visit && !linkage_is_system_call(name));
        symbol->is_undefined |= has_entry(symbol) && symbol->linkage == LINKAGE_EXTERN &&
                                is_needed && !is_defined_anywhere(resolver, name);
    }
}

// Memory. Padding is left out, so the totals are never too high.

static uint64_t add_size(uint64_t total, const LinkSymbol *variable)
{
    return total + MIN(variable->symbol.size, UINT32_MAX);
}

static void measure_constants(Resolver *resolver)
{
    uint64_t total = 0;
    VECTOR_EACH (LinkSymbol *const, each, &resolver->symbols) {
        LinkSymbol *symbol = *each;
        if (symbol->symbol.space == SPACE_CONST && symbol->is_defined &&
            resolved(resolver, symbol) == symbol)
            symbol->total = total = add_size(total, symbol);
    }
}

static void measure_kernel(Resolver *resolver, LinkSymbol *kernel)
{
    uint64_t total = 0;
    start_walk(resolver);
    reach(resolver, kernel);
    for (uint32_t i = 0; i < resolver->reached.count; i++) {
        const LinkSymbol *user = resolver->reached.items[i];
        if (user->symbol.space == SPACE_SHARED)
            total = add_size(total, user);
        resolver->budget -= MIN(resolver->budget, user->callees.count + user->shared.count);
        VECTOR_EACH (LinkSymbol *const, callee, &user->callees)
            if (!resolved(resolver, *callee)->symbol.is_kernel)
                reach(resolver, resolved(resolver, *callee));
        // nvlink does not always count another module's .weak variable.
        VECTOR_EACH (LinkSymbol *const, variable, &user->shared)
            if ((*variable)->is_defined || resolved(resolver, *variable)->linkage != LINKAGE_WEAK)
                reach(resolver, resolved(resolver, *variable));
    }
    kernel->total = MAX(kernel->total, total);
}

static void measure_shared(Resolver *resolver)
{
    VECTOR_EACH (LinkSymbol *const, each, &resolver->symbols) {
        LinkSymbol *kernel = *each;
        if (!kernel->symbol.is_kernel || resolved(resolver, kernel) != kernel)
            continue;
        kernel->is_unmeasured = !resolver->budget;
        if (kernel->is_unmeasured)
            return;
        measure_kernel(resolver, kernel);
    }
}

static void resolve_program(Resolver *resolver, const Target *variant)
{
    Link *link = resolver->link;
    resolver->symbols.count = 0;
    resolver->entries = (Map){0};
    VECTOR_EACH (LinkModule *const, module, &link->modules)
        for (uint32_t i = 0; i < (*module)->count; i++)
            if (!(*module)->variant || (*module)->variant == variant)
                VECTOR_PUSH(link->arena, &resolver->symbols, &(*module)->symbols[i]);
    VECTOR_EACH (LinkSymbol *const, symbol, &resolver->symbols)
        if (has_entry(*symbol))
            merge(resolver, *symbol);
    if (!link->has_gaps)
        find_undefined(resolver);
    measure_constants(resolver);
    resolver->budget = MIN_WALK_BUDGET + (uint64_t)WALK_BUDGET_PER_SYMBOL * resolver->symbols.count;
    measure_shared(resolver);
}

void link_resolve(Link *link)
{
    Resolver resolver = {link};
    VECTOR_EACH (LinkModule *const, module, &link->modules) {
        for (const LinkSymbol *symbol = (*module)->symbols;
             symbol < (*module)->symbols + (*module)->count; symbol++) {
            uint64_t id = symbol->symbol.name->id;
            if (symbol->is_public && provides_storage(symbol))
                map_add(link->arena, &resolver.defined, symbol->symbol.is_range ? ~id : id);
        }
    }
    Map variants = {0};
    VECTOR_EACH (LinkModule *const, module, &link->modules)
        if ((*module)->variant && map_add(link->arena, &variants, (uintptr_t)(*module)->variant))
            resolve_program(&resolver, (*module)->variant);
    if (!variants.count)
        resolve_program(&resolver, NULL);
}

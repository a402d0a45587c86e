#include "check/scouts.h"

#include <stdatomic.h>

#include "base/threads.h"
#include "check/checker.h"

// Below this share of the text, a scout costs more than it saves.
enum { BYTES_PER_SCOUT = 256 * 1024, MOST_SCOUTS = 8 };

// A body or section that a scout found clean. It points into the scout's memory.
typedef struct {
    Span span;
    const Global *function;
    Marks marks;
    Identifiers labels; // those that a section defines, or that a body is the first to want
} Clearance;

typedef struct Party Party;

typedef struct {
    Party *party;
    Arena *arena;
    Checker *checker;
    uint32_t passed;   // bodies and sections
    bool has_claim;    // to the one that is open
    uint64_t trail;    // a key made of where it took them all to end
    uint32_t reported; // diagnostics that it has looked at
    VECTOR(Clearance) clearances;
} Scout;

struct Party {
    Checker *lead;
    Span module;
    Scout scouts[MOST_SCOUTS];
    atomic_uint scout_count;
    atomic_uint claimed; // bodies and sections
    atomic_bool is_given_up;
    Map clearances; // by their starts
};

// Scouts

static uint32_t skip_unless_claimed(void *context, const Node *item)
{
    Scout *scout = context;
    Party *party = scout->party;
    if (party->is_given_up)
        return party->module.end;
    unsigned turn = scout->passed++;
    scout->has_claim = atomic_compare_exchange_strong(&party->claimed, &turn, turn + 1);
    return scout->has_claim ? 0
                            : syntax_guess_block_end(scout->checker->diagnostics->source,
                                                     (Span){item->span.end, party->module.end});
}

// Whether the item had neither a warning nor an error.
static bool review_findings(Scout *scout)
{
    const Diagnostics *diagnostics = scout->checker->diagnostics;
    bool is_clean = scout->reported == diagnostics->found.count;
    for (; scout->reported < diagnostics->found.count; scout->reported++)
        if (diagnostics->found.items[scout->reported]->severity == SEVERITY_ERROR)
            scout->party->is_given_up = true;
    return is_clean;
}

static void clear(Scout *scout, const Node *item, uint32_t first_wanted)
{
    const Debug *debug = &scout->checker->debug;
    Clearance clearance = {.span = item->span};
    const Identifiers *labels = &item->names;
    uint32_t first = 0;
    if (item->kind == NODE_FUNCTION) {
        clearance.function = scout->checker->owner;
        clearance.marks = *VECTOR_LAST(&debug->functions);
        labels = &debug->wanted_labels;
        first = first_wanted;
    }
    for (uint32_t i = first; i < labels->count; i++)
        VECTOR_PUSH(scout->arena, &clearance.labels, labels->items[i]);
    VECTOR_PUSH(scout->arena, &scout->clearances, clearance);
}

static void scout_visit(void *context, Node *item)
{
    Scout *scout = context;
    Checker *checker = scout->checker;
    uint32_t wanted = checker->debug.wanted_labels.count, doubts = checker->debug.doubts.count;
    uint32_t addressed = checker->program.addressed.count;
    checker_visit(checker, item);
    if (item->kind == NODE_FEATURE)
        return;
    bool is_clean = review_findings(scout);
    scout->trail = key_with_number(scout->trail, item->span.end);
    if (!scout->has_claim)
        return;
    scout->has_claim = false;
    // The other scouts have a wrong picture of the module from here on.
    if (checker->has_directive_in_body)
        scout->party->is_given_up = true;
    // What is rare is left to the ordinary check.
    if (is_clean && doubts == checker->debug.doubts.count &&
        addressed == checker->program.addressed.count && !checker->program.abi_cause)
        clear(scout, item, wanted);
}

static void scout_module(Arena *arena, void *context)
{
    Scout *scout = context;
    const Checker *lead = scout->party->lead;
    CheckOptions *options = arena_copy(arena, lead->options, sizeof *options);
    options->hooks.on_mismatch = NULL;
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    *diagnostics = (Diagnostics){arena, source_share(arena, lead->diagnostics->source)};
    scout->checker = checker_create(options, diagnostics);
    checker_read(scout->checker, (ParseRequest){.span = scout->party->module,
                                                .visit = scout_visit,
                                                .skip = skip_unless_claimed,
                                                .context = scout});
    review_findings(scout);
    arena_destroy(scout->checker->tree);
}

static void *run_scout(void *context)
{
    Party *party = context;
    Scout *scout = &party->scouts[party->scout_count++];
    *scout = (Scout){.party = party, .arena = arena_create(NULL)};
    if (!arena_try(scout->arena, scout_module, scout))
        party->is_given_up = true;
    return NULL;
}

// The ordinary check

static void gather(Party *party)
{
    Arena *arena = party->lead->arena;
    unsigned count = party->scout_count;
    // The end of a skipped body is a guess, which the scout that read it must confirm.
    for (unsigned i = 1; i < count; i++)
        if (party->scouts[i].trail != party->scouts[0].trail)
            party->is_given_up = true;
    for (unsigned i = 0; i < count; i++) {
        if (party->is_given_up)
            arena_destroy(party->scouts[i].arena);
        else
            arena_adopt(arena, party->scouts[i].arena);
    }
    for (unsigned i = 0; i < count && !party->is_given_up; i++)
        VECTOR_EACH (Clearance, clearance, &party->scouts[i].clearances)
            *map_slot(arena, &party->clearances, clearance->span.start) = clearance;
}

static uint32_t skip_if_cleared(void *context, const Node *item)
{
    const Party *party = context;
    const Clearance *clearance = map_find(&party->clearances, item->span.start);
    return clearance ? clearance->span.end : 0;
}

static void lead_visit(void *context, Node *item)
{
    const Party *party = context;
    Checker *lead = party->lead;
    const Clearance *clearance = map_find(&party->clearances, item->span.start);
    if (!clearance) {
        checker_visit(lead, item);
        return;
    }
    VECTOR_EACH (Identifier, label, &clearance->labels)
        label->name = names_intern(&lead->names, name_slice(label->name));
    if (item->kind == NODE_SECTION)
        item->names = clearance->labels;
    checker_visit(lead, item);
    if (item->kind == NODE_FUNCTION) {
        program_take_over(lead, clearance->function, item->span);
        debug_take_over(lead, clearance->marks, &clearance->labels);
    }
}

void scouts_read(Checker *checker, Span module)
{
    Party party = {.lead = checker, .module = module};
    unsigned worthwhile = MIN((module.end - module.start) / BYTES_PER_SCOUT, MOST_SCOUTS);
    unsigned count = MIN(checker->options->threads, worthwhile);
    if (count > 1) {
        threads_run(count, run_scout, &party);
        gather(&party);
    }
    checker_read(checker, (ParseRequest){.span = module,
                                         .visit = lead_visit,
                                         .skip = skip_if_cleared,
                                         .context = &party});
}

#include "check/scouts.h"

#include <stdatomic.h>

#include "base/threads.h"
#include "check/clearance.h"

// Below this share of the text, a scout costs more than it saves.
enum { BYTES_PER_SCOUT = 256 * 1024, MOST_SCOUTS = 8 };

typedef struct Party Party;

typedef struct {
    Party *party;
    Arena *arena;
    Checker *checker;
    uint32_t passed;   // bodies and sections
    bool has_claim;    // to the one that is open
    uint64_t trail;    // a key made of where it took them all to end
    Standing standing; // after the last item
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

static void review_findings(Scout *scout)
{
    const Diagnostics *diagnostics = scout->checker->diagnostics;
    for (uint32_t i = scout->standing.findings; i < diagnostics->found.count; i++)
        if (diagnostics->found.items[i]->severity == SEVERITY_ERROR)
            scout->party->is_given_up = true;
    scout->standing = checker_standing(scout->checker);
}

static void scout_visit(void *context, Node *item)
{
    Scout *scout = context;
    Checker *checker = scout->checker;
    checker_visit(checker, item);
    if (item->kind == NODE_FEATURE)
        return;
    Clearance clearance;
    if (scout->has_claim && clearance_give(checker, item, scout->standing, &clearance))
        VECTOR_PUSH(scout->arena, &scout->clearances, clearance);
    scout->has_claim = false;
    review_findings(scout);
    scout->trail = key_with_number(scout->trail, item->span.end);
    // The other scouts have a wrong picture of the module from here on.
    if (checker->has_directive_in_body)
        scout->party->is_given_up = true;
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
    arena_destroy(scout->checker->tree); // here, and not later on one thread
    scout->checker->tree = arena_create_child(arena);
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

// The verdict of the party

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
}

static bool has_cleared_all(const Party *party)
{
    uint32_t cleared = 0;
    for (unsigned i = 0; i < party->scout_count; i++) {
        if (party->scouts[i].standing.findings)
            return false;
        cleared += party->scouts[i].clearances.count;
    }
    return cleared == party->claimed;
}

// The first scout takes over from the rest. It gets their items out of order, which could change
// what a finding says but not whether there is one.
static bool is_clean_as_a_whole(const Party *party)
{
    Checker *first = party->scouts[0].checker;
    for (unsigned i = 1; i < party->scout_count; i++)
        VECTOR_EACH (Clearance, clearance, &party->scouts[i].clearances)
            clearance_honour(first, clearance);
    checker_end(first, 0);
    return !first->diagnostics->found.count;
}

// The ordinary check

static void index_clearances(Party *party)
{
    for (unsigned i = 0; i < party->scout_count; i++)
        VECTOR_EACH (Clearance, clearance, &party->scouts[i].clearances)
            *map_slot(party->lead->arena, &party->clearances, clearance->span.start) = clearance;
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
    checker_visit(party->lead, item);
    Clearance *clearance = map_find(&party->clearances, item->span.start);
    if (clearance)
        clearance_honour(party->lead, clearance);
}

bool scouts_read(Checker *checker, Span module)
{
    Party party = {.lead = checker, .module = module};
    unsigned worthwhile = MIN((module.end - module.start) / BYTES_PER_SCOUT, MOST_SCOUTS);
    unsigned count = MIN(checker->options->threads, worthwhile);
    if (count > 1) {
        threads_run(count, run_scout, &party);
        gather(&party);
    }
    if (count > 1 && !party.is_given_up) {
        if (has_cleared_all(&party) && is_clean_as_a_whole(&party))
            return false;
        index_clearances(&party);
    }
    checker_read(checker, (ParseRequest){.span = module,
                                         .visit = lead_visit,
                                         .skip = skip_if_cleared,
                                         .context = &party});
    return true;
}

// Chooses the targets that a fragment is tried on. With targets given, it must suit each. When
// exploring, a statement needs only one of the targets that its guards admit, and those may come
// with a later unit, so its verdict waits until the end.
#include "inline/inspection.h"

// How well a target serves a statement, in rising order.
typedef enum {
    FIT_NONE,
    FIT_WITHOUT_FIX, // what was meant may need a later target
    FIT_FULL,
} Fit;

typedef struct Verdict {
    Fit fit;
    bool is_assumed; // it was first seen under a guess at some macro
    VECTOR(Diagnostic *) findings;
} Verdict;

// Headers are met again from each source that includes them.
static uint64_t clean_key(const Fragment *fragment, const Target *target)
{
    return key_with_text(fragment->key, slice_of(target ? target->name : ""));
}

static bool is_known_clean(const Inspection *inspection, const Fragment *fragment,
                           const Target *target)
{
    return !fragment->is_in_focus &&
           map_find(&inspection->cache->clean_fragments, clean_key(fragment, target));
}

static void remember_if_clean(const Trial *trial, const Target *target)
{
    InlineCache *cache = trial->inspection->cache;
    if (!trial->fragment->is_in_focus && !trial->has_outside_names && !trial->found.found.count &&
        !trial->placed.found.count)
        map_add(cache->arena, &cache->clean_fragments, clean_key(trial->fragment, target));
}

static void judge_for(Inspection *inspection, Fragment *fragment, const Target *target)
{
    if (is_known_clean(inspection, fragment, target))
        return;
    Trial trial = trial_create(inspection, fragment, target);
    trial_run(&trial);
    remember_if_clean(&trial, target);
    VECTOR_EACH (Diagnostic *, found, &trial.found.found)
        finding_add(inspection, translate_diagnostic(&trial, *found), target);
    VECTOR_EACH (Diagnostic *, placed, &trial.placed.found)
        finding_add(inspection, *placed, target);
    arena_destroy(trial.found.arena);
}

static Verdict *verdict_of(const Inspection *inspection, const Snippet *snippet)
{
    return map_find(&inspection->verdicts, snippet->key);
}

// A guess at a macro says nothing about the targets that go with it.
static bool admits_any_target(const Inspection *inspection, const Snippet *snippet)
{
    const Verdict *verdict = verdict_of(inspection, snippet);
    return (verdict ? verdict->is_assumed : inspection->unit->is_assumed) ||
           !snippet_is_guarded(inspection, snippet);
}

static bool awaits(const Inspection *inspection, const Snippet *snippet, uint32_t target)
{
    const Verdict *verdict = verdict_of(inspection, snippet);
    // The targets for one chip have the most instructions.
    Fit enough =
        inspection->targets.items[target]->architecture.suffix == 'a' ? FIT_FULL : FIT_WITHOUT_FIX;
    return !(verdict && verdict->fit >= enough) &&
           (inspection->unit->targets & target_bit(target) ||
            admits_any_target(inspection, snippet));
}

static Snippet *snippet_holding(const Trial *trial, Location location)
{
    VECTOR_EACH (Snippet, snippet, &trial->fragment->snippets) {
        Location whole = snippet_locate(trial->inspection, snippet);
        if (whole.source == location.source && location.span.start < whole.span.end)
            return snippet;
    }
    return VECTOR_LAST(&trial->fragment->snippets);
}

static Fit fit_despite(const Trial *trial, const Snippet *snippet, const Diagnostic *found)
{
    const Inspection *inspection = trial->inspection;
    // That only dropped GPUs take an unguarded statement is worth a warning.
    if (found->rule == RULE_REMOVED_INSTRUCTION && !trial->target->dropped &&
        !inspection->unit->is_assumed && admits_any_target(inspection, snippet) &&
        is_assembled(snippet))
        return FIT_FULL;
    if (trial_depends_on_target(trial, found))
        return FIT_NONE;
    bool seeks_fixes =
        inspection->request->check.hooks.on_mismatch && is_in_focus(inspection, snippet);
    return seeks_fixes && found->severity == SEVERITY_ERROR && !found->fixes.count ? FIT_WITHOUT_FIX
                                                                                   : FIT_FULL;
}

// Sets `is_judged` in the snippets for which this trial is the first or the best so far.
static void open_verdicts(const Trial *trial, uint32_t target)
{
    Inspection *inspection = trial->inspection;
    Fragment *fragment = trial->fragment;
    Fit *fits = ARENA_NEW_ARRAY(trial->found.arena, Fit, fragment->snippets.count);
    for (uint32_t i = 0; i < fragment->snippets.count; i++)
        fits[i] = FIT_FULL;
    VECTOR_EACH (Diagnostic *const, found, &trial->found.found) {
        const Snippet *snippet = fragment_snippet_at(fragment, (*found)->location.span.start);
        Fit fit = fit_despite(trial, snippet, *found);
        Fit *least = &fits[snippet - fragment->snippets.items];
        *least = MIN(*least, fit);
    }
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        Fit fit = fits[snippet - fragment->snippets.items];
        Verdict *verdict = verdict_of(inspection, snippet);
        snippet->is_judged = !snippet->is_settled && (!verdict || fit > verdict->fit);
        if (!snippet->is_judged)
            continue;
        if (!verdict) {
            verdict = ARENA_NEW(inspection->arena, Verdict);
            verdict->is_assumed = inspection->unit->is_assumed;
            *map_slot(inspection->arena, &inspection->verdicts, snippet->key) = verdict;
            VECTOR_PUSH(inspection->arena, &inspection->verdict_list, verdict);
        }
        verdict->fit = fit;
        verdict->findings.count = 0;
        if (fit == FIT_FULL)
            inspection->last_fitted = target;
    }
}

static void add_to_verdict(Inspection *inspection, const Snippet *snippet, Diagnostic *diagnostic)
{
    if (diagnostic && snippet->is_judged)
        VECTOR_PUSH(inspection->arena, &verdict_of(inspection, snippet)->findings, diagnostic);
}

static void explore_with(Inspection *inspection, Fragment *fragment, uint32_t target)
{
    bool is_awaited = false;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        snippet->is_settled = !awaits(inspection, snippet, target);
        is_awaited |= !snippet->is_settled;
    }
    if (!is_awaited)
        return;
    Trial trial = trial_create(inspection, fragment, inspection->targets.items[target]);
    trial_run(&trial);
    open_verdicts(&trial, target);
    VECTOR_EACH (Diagnostic *, found, &trial.found.found) {
        const Snippet *snippet = fragment_snippet_at(fragment, (*found)->location.span.start);
        // Another file's text is read for one class of targets only, and a later one may suit it.
        bool is_unproved = !is_in_focus(inspection, snippet) &&
                           trial_depends_on_target(&trial, *found) &&
                           snippet_is_guarded(inspection, snippet);
        if (snippet->is_judged && !is_unproved)
            add_to_verdict(inspection, snippet, translate_diagnostic(&trial, *found));
    }
    VECTOR_EACH (Diagnostic *, placed, &trial.placed.found)
        add_to_verdict(inspection, snippet_holding(&trial, (*placed)->location), *placed);
    arena_destroy(trial.found.arena);
}

void verdict_give(Inspection *inspection, Fragment *fragment)
{
    // Neighbours tend to need the same target, so that one is tried first.
    uint32_t first = inspection->last_fitted;
    if (inspection->explores && !inspection->targets.items[first]->dropped)
        explore_with(inspection, fragment, first);
    for (uint32_t i = 0; i < inspection->targets.count; i++) {
        const Target *target = inspection->targets.items[i];
        if (inspection->explores && (i != first || target->dropped))
            explore_with(inspection, fragment, i);
        else if (!inspection->explores && inspection->unit->targets & target_bit(i))
            judge_for(inspection, fragment, target);
    }
}

void verdicts_conclude(Inspection *inspection)
{
    VECTOR_EACH (Verdict *, verdict, &inspection->verdict_list)
        VECTOR_EACH (Diagnostic *, finding, &(*verdict)->findings)
            finding_add(inspection, *finding, NULL);
}

#include "api/recheck.h"

#include "api/analysis.h"
#include "diag/patch.h"

// Only alternatives and colliding fixes need another pass. What is left then is not offered.
enum { MOST_PASSES = 8 };

typedef struct {
    const Diagnostic *diagnostic;
    Fix *fix;
} Trial;

typedef VECTOR(Trial) Trials;

static uint32_t first_from(const Diagnostics *diagnostics, uint32_t offset)
{
    uint32_t low = 0;
    uint32_t high = diagnostics->found.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (diagnostics->found.items[middle]->location.span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Whether the edited text still has the diagnostic, at the place to which it has moved.
static bool persists(const Diagnostic *old, const Diagnostics *edited, const Runs *kept)
{
    Span place = runs_follow(kept, old->location.span, edited->source->size);
    for (uint32_t i = first_from(edited, place.start); i < edited->found.count; i++) {
        const Diagnostic *found = edited->found.items[i];
        uint32_t start = found->location.span.start;
        if (start > place.end || (start == place.end && found->location.span.end > start &&
                                  old->location.span.end > old->location.span.start))
            break;
        // If it stays for only some of its targets, its message may name another.
        if (found->rule == old->rule &&
            (old->targets.count > 1 || string_equals(found->message, old->message)))
            return true;
    }
    return false;
}

// Tries as many as fit together, and leaves the others in `waiting`.
static void run_pass(const Options *options, Source *source, Trials *waiting)
{
    Arena *arena = arena_create_child(source->arena);
    Patch patch = {.arena = arena, .source = source};
    Trials running = {0};
    uint32_t left = 0;
    VECTOR_EACH (const Trial, trial, waiting) {
        bool is_alternative =
            running.count && VECTOR_LAST(&running)->diagnostic == trial->diagnostic;
        if (!is_alternative && patch_add(&patch, trial->fix))
            VECTOR_PUSH(arena, &running, *trial);
        else
            waiting->items[left++] = *trial;
    }
    waiting->count = left;

    Runs kept;
    Diagnostics edited = analysis_run_verdict(options, patch_apply(&patch, &kept));
    VECTOR_EACH (const Trial, trial, &running)
        trial->fix->is_rechecked = !persists(trial->diagnostic, &edited, &kept);
    arena_destroy(arena);
}

static void keep_rechecked(Diagnostic *diagnostic)
{
    uint32_t kept = 0;
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        if ((*fix)->is_rechecked)
            diagnostic->fixes.items[kept++] = *fix;
    diagnostic->fixes.count = kept;
}

void recheck_fixes(const Options *options, Diagnostics *diagnostics)
{
    Trials waiting = {0};
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        if (diagnostics->source->is_damaged)
            (*diagnostic)->fixes.count = 0;
        VECTOR_EACH (Fix *const, fix, &(*diagnostic)->fixes) {
            // Its maker saw one target only.
            if ((*diagnostic)->targets.count > 1)
                (*fix)->is_rechecked = false;
            if (!(*fix)->is_rechecked)
                VECTOR_PUSH(diagnostics->arena, &waiting, (Trial){*diagnostic, *fix});
        }
    }
    for (int pass = 0; waiting.count && pass < MOST_PASSES; pass++)
        run_pass(options, diagnostics->source, &waiting);
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found)
        keep_rechecked(*diagnostic);
}

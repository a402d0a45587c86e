#include "driver/recheck.h"

#include "diag/patch.h"

// Only alternatives and colliding fixes need another pass. What is left then is not offered.
enum { MOST_PASSES = 12, LONGEST_STATEMENT = 2048 };

typedef struct {
    Diagnostic *diagnostic;
    Fix *fix;
} Candidate;

typedef VECTOR(Candidate) Candidates;

// One copy of the text with many fixes in it, and what checking it gave.
typedef struct {
    Arena *arena;
    Candidates running; // in the order of the text
    Runs kept;
    Diagnostics edited;
    bool *is_old; // for each of the edited text's diagnostics
} Pass;

static uint32_t first_from(const Diagnostics *diagnostics, uint32_t offset)
{
    uint32_t first;
    BISECT(first, diagnostics->found.count, i,
           diagnostics->found.items[i]->location.span.start < offset);
    return first;
}

static Span moved_span(const Pass *pass, const Diagnostic *old)
{
    return runs_follow(&pass->kept, old->location.span, pass->edited.source->size);
}

// Whether the edited text still has the diagnostic, at the place to which it has moved.
static bool persists(const Pass *pass, const Diagnostic *old)
{
    const Diagnostics *edited = &pass->edited;
    Span place = moved_span(pass, old);
    for (uint32_t i = first_from(edited, place.start); i < edited->found.count; i++) {
        const Diagnostic *found = edited->found.items[i];
        uint32_t start = found->location.span.start;
        if (start > place.end || (start == place.end && found->location.span.end > start &&
                                  !span_is_empty(old->location.span)))
            break;
        // If it stays for only some of its targets, its message may name another.
        if (found->rule == old->rule &&
            (old->targets.count > 1 || string_equals(found->message, old->message)))
            return true;
    }
    return false;
}

// An error is old if it starts where one stood that the pass did not set out to fix.
static void mark_old_errors(Pass *pass, const Diagnostics *original)
{
    const Diagnostics *edited = &pass->edited;
    pass->is_old = ARENA_NEW_ARRAY(pass->arena, bool, edited->found.count);
    uint32_t next_candidate = 0;
    VECTOR_EACH (Diagnostic *const, old, &original->found) {
        if (next_candidate < pass->running.count &&
            pass->running.items[next_candidate].diagnostic == *old) {
            next_candidate++;
            continue;
        }
        uint32_t start = moved_span(pass, *old).start;
        for (uint32_t i = first_from(edited, start);
             (*old)->severity == SEVERITY_ERROR && i < edited->found.count && !pass->is_old[i] &&
             edited->found.items[i]->location.span.start == start;
             i++)
            pass->is_old[i] = true;
    }
}

static const Diagnostic *find_new_error(const Pass *pass, Span span)
{
    const Diagnostics *edited = &pass->edited;
    for (uint32_t i = first_from(edited, span.start);
         i < edited->found.count && edited->found.items[i]->location.span.start <= span.end; i++)
        if (edited->found.items[i]->severity == SEVERITY_ERROR && !pass->is_old[i])
            return edited->found.items[i];
    return NULL;
}

// Widens a span to the nearest semicolons or line ends.
static Span statement_around(const Source *source, Span span)
{
    Span whole = span;
    while (whole.start && span.start - whole.start < LONGEST_STATEMENT &&
           !strchr(";\n", source->bytes[whole.start - 1]))
        whole.start--;
    if (whole.end > whole.start && source->bytes[whole.end - 1] == ';')
        return (Span){whole.start, whole.end - 1};
    while (whole.end < source->size && whole.end - span.end < LONGEST_STATEMENT &&
           !strchr(";\n", source->bytes[whole.end]))
        whole.end++;
    return whole;
}

static void judge_in_place(const Pass *pass)
{
    VECTOR_EACH (const Candidate, candidate, &pass->running) {
        const Source *edited = pass->edited.source;
        Span statement = span_is_empty(candidate->fix->reach)
                             ? statement_around(edited, moved_span(pass, candidate->diagnostic))
                             : runs_follow(&pass->kept, candidate->fix->reach, edited->size);
        // A statement that could not be read may have further faults, which are not the fix's
        // doing.
        bool only_uncovers = candidate->diagnostic->rule == RULE_SYNTAX ||
                             candidate->diagnostic->rule == RULE_ASM_SYNTAX;
        candidate->fix->is_rechecked = !persists(pass, candidate->diagnostic) &&
                                       (only_uncovers || !find_new_error(pass, statement));
    }
}

// Another .version or .target bears on every line, so it is tried apart from the other fixes.
static void judge_dialect(const Pass *pass)
{
    const Diagnostic *harm = find_new_error(pass, (Span){0, pass->edited.source->size});
    VECTOR_EACH (const Candidate, candidate, &pass->running) {
        candidate->fix->is_rechecked = !harm;
        if (harm)
            diag_note(candidate->diagnostic, "the fix \"%s\" would bring out another error: %s",
                      candidate->fix->title, harm->message);
    }
}

static bool belongs_in(const Pass *pass, const Candidate *candidate)
{
    if (!pass->running.count)
        return true;
    const Candidate *last = VECTOR_LAST(&pass->running);
    return last->diagnostic != candidate->diagnostic &&
           (!candidate->fix->changes_dialect ||
            string_equals(last->fix->edits.items->text, candidate->fix->edits.items->text));
}

// Tries as many as fit together, and leaves the others in `waiting`.
static void run_pass(const Options *options, Analyser *analyse, const Diagnostics *original,
                     Candidates *waiting)
{
    Pass pass = {.arena = arena_create_child(original->source->arena)};
    Patch patch = {.arena = pass.arena, .source = original->source};
    uint32_t left = 0;
    VECTOR_EACH (const Candidate, candidate, waiting) {
        if (belongs_in(&pass, candidate) && patch_add(&patch, candidate->fix))
            VECTOR_PUSH(pass.arena, &pass.running, *candidate);
        else
            waiting->items[left++] = *candidate;
    }
    waiting->count = left;

    if (pass.running.count) {
        pass.edited = analyse(options, patch_apply(&patch, &pass.kept));
        mark_old_errors(&pass, original);
        if (pass.running.items->fix->changes_dialect)
            judge_dialect(&pass);
        else
            judge_in_place(&pass);
    }
    arena_destroy(pass.arena);
}

static void try_all(const Options *options, Analyser *analyse, const Diagnostics *original,
                    Candidates *waiting)
{
    for (int pass = 0; waiting->count && pass < MOST_PASSES; pass++)
        run_pass(options, analyse, original, waiting);
}

void recheck_fixes(const Options *options, Analyser *analyse, Diagnostics *diagnostics)
{
    Candidates in_place = {0};
    Candidates dialects = {0};
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        VECTOR_EACH (Fix *const, fix, &(*diagnostic)->fixes) {
            // Its maker saw one statement and one target only.
            if ((*fix)->changes_dialect || (*diagnostic)->targets.count > 1 ||
                options->targets.count > 1)
                (*fix)->is_rechecked = false;
            Candidates *kind = (*fix)->changes_dialect ? &dialects : &in_place;
            if (!(*fix)->is_rechecked)
                VECTOR_PUSH(diagnostics->arena, kind, (Candidate){*diagnostic, *fix});
        }
    }
    if (!options->fix_budget || *options->fix_budget) {
        try_all(options, analyse, diagnostics, &in_place);
        try_all(options, analyse, diagnostics, &dialects);
    }
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found)
        VECTOR_FILTER(Fix *const, fix, &(*diagnostic)->fixes, (*fix)->is_rechecked);
}

// Follows the calls that are certain, to find what the assembler is sure to get, and how often.
#include "inline/inspection.h"

// A longer function is not sure to be inlined unless it asks for that. In tokens.
enum { LONGEST_INLINED = 300, DEEPEST_CALL = 200 };

// The compiler leaves out a kernel of internal linkage that nothing launches.
static void list_launches(Inspection *inspection)
{
    const CUnit *unit = inspection->unit;
    bool matters = false;
    VECTOR_EACH (CFunction *, function, &unit->functions)
        matters |= (*function)->is_kernel && (*function)->is_inline && !(*function)->is_template;
    for (uint32_t i = 1; matters && i < unit->token_count; i++)
        if (unit->tokens[i].word == WORD_SHIFT_LEFT)
            map_add(unit->arena, &inspection->launched, unit->tokens[i - 1].name->id);
}

static bool is_root(const Inspection *inspection, const CFunction *function)
{
    const Toolchain *toolchain = inspection->request->toolchain;
    if (inspection->request->is_pasted)
        return true;
    if (!function->is_device || function->is_template || !function->name)
        return false;
    if (function->is_kernel)
        return !function->is_inline || map_find(&inspection->launched, function->name->id);
    return (toolchain->is_relocatable || toolchain->is_debug) && !function->is_inline;
}

// NULL unless the call is certain to be compiled with its caller.
static CFunction *certain_callee(const CUnit *unit, const CCall *call)
{
    CFunction *callee = call->presence.is_conditional ? NULL : unit_callee(unit, call);
    return callee && !callee->is_template && !callee->is_kernel ? callee : NULL;
}

static void mark_from(Inspection *inspection, CFunction *root)
{
    CUnit *unit = inspection->unit;
    VECTOR(CFunction *) waiting = {0};
    VECTOR_PUSH(unit->arena, &waiting, root);
    while (waiting.count) {
        CFunction *function = waiting.items[--waiting.count];
        void **reached_from = map_slot(unit->arena, &inspection->reached, (uintptr_t)function);
        if (*reached_from)
            continue;
        *reached_from = root;
        unit_scan_body(unit, function);
        VECTOR_EACH (const CCall, call, &function->calls) {
            CFunction *callee = certain_callee(unit, call);
            if (callee)
                VECTOR_PUSH(unit->arena, &waiting, callee);
        }
    }
}

void reach_mark(Inspection *inspection)
{
    list_launches(inspection);
    VECTOR_EACH (CFunction *, function, &inspection->unit->functions)
        if (is_root(inspection, *function))
            mark_from(inspection, *function);
}

// The code that inlining gathers in one function.
typedef struct {
    Inspection *inspection;
    Arena *arena;
    const CFunction *root;
    Map visited, revisited;
    Map owners; // from each bare name to the first snippet that declares it
} Gathering;

static void report_copy(const Gathering *gathering, Fragment *fragment, Snippet *snippet,
                        const AsmName *name, const Snippet *owner)
{
    Inspection *inspection = gathering->inspection;
    const CUnit *unit = inspection->unit;
    if (snippet->is_copied)
        return;
    snippet->is_copied = true;
    Location location = place_in_template(inspection, snippet, place_written(snippet, name->span));
    Diagnostic *diagnostic =
        REPORT_AT(inspection, RULE_DUPLICATE_NAME, location, "%s is %s twice in %s, %s",
                  name->name->text, name->is_label ? "defined" : "declared",
                  gathering->root->name ? gathering->root->name->text : "the function",
                  owner != snippet ? "once both statements are inlined there"
                  : snippet->statement->presence.is_repeated
                      ? "once the loop is unrolled"
                      : "which gets more than one copy of this statement");
    if (owner != snippet)
        note_at(diagnostic, unit_locate(unit, &unit->tokens[owner->statement->keyword]),
                "the other statement is here");
    fix_with_braces(inspection, fragment, snippet, diagnostic);
}

static void gather_names(Gathering *gathering, Fragment *fragment, Snippet *snippet)
{
    VECTOR_EACH (const AsmName, name, &snippet->names) {
        if (!name->is_bare)
            continue;
        void **slot = map_slot(gathering->arena, &gathering->owners, name->name->id);
        const Snippet *owner = *slot;
        // The PTX checker finds a clash within one function.
        bool is_neighbour = owner != snippet && owner && owner->fragment == fragment;
        if (!owner)
            *slot = snippet;
        else if (!is_neighbour)
            report_copy(gathering, fragment, snippet, name, owner);
    }
}

static bool is_inlined(const CFunction *function)
{
    return !function->is_noinline && function->body.end - function->body.start < LONGEST_INLINED;
}

static void gather(Gathering *gathering, const CFunction *function, uint32_t depth)
{
    uint64_t key = (uintptr_t)function;
    if (depth > DEEPEST_CALL || (!map_add(gathering->arena, &gathering->visited, key) &&
                                 !map_add(gathering->arena, &gathering->revisited, key)))
        return;
    Fragment *fragment = fragment_of(gathering->inspection, function);
    for (uint32_t i = 0; fragment && i < fragment->snippets.count; i++) {
        Snippet *snippet = &fragment->snippets.items[i];
        Presence presence = snippet->statement->presence;
        for (int copy = 0; !presence.is_conditional && copy <= presence.is_repeated; copy++)
            gather_names(gathering, fragment, snippet);
    }
    if ((fragment && fragment->spans) || gathering->inspection->request->toolchain->is_debug)
        return;
    VECTOR_EACH (const CCall, call, &function->calls) {
        const CFunction *callee = certain_callee(gathering->inspection->unit, call);
        for (int copy = 0; callee && callee != function && is_inlined(callee) &&
                           copy <= call->presence.is_repeated;
             copy++)
            gather(gathering, callee, depth + 1);
    }
}

void reach_check_copies(Inspection *inspection)
{
    bool has_bare_names = false;
    VECTOR_EACH (Fragment *, fragment, &inspection->fragments) {
        // A function that opens a block for others may be what keeps the copies apart.
        if ((*fragment)->opened && !(*fragment)->function->is_kernel)
            return;
        VECTOR_EACH (const Snippet, snippet, &(*fragment)->snippets)
            VECTOR_EACH (const AsmName, name, &snippet->names)
                has_bare_names |= name->is_bare && is_assembled(snippet);
    }
    VECTOR_EACH (CFunction *, function, &inspection->unit->functions) {
        if (!has_bare_names || !is_root(inspection, *function))
            continue;
        Gathering gathering = {inspection, arena_create_child(inspection->unit->arena), *function};
        gather(&gathering, *function, 0);
        arena_destroy(gathering.arena);
    }
}

// Names that are declared twice in a function, once calls are inlined and loops unrolled.
#include "asm/scopes.h"
#include "cudalint/rules.h"

// A longer function is not sure to be inlined unless it asks for that. In tokens.
enum { LONGEST_INLINED = 300, DEEPEST_CALL = 200 };

// Visits the code that inlining gathers in one function, and each part of it twice at most.
typedef struct {
    CudaUnit *unit;
    Arena *arena;
    const CFunction *root;
    Map visited, revisited;
    Map owners; // from each bare name to the first statement that declares it
} Inliner;

static void report_copy(const Inliner *inliner, AsmStatement *statement, const AsmName *name,
                        const AsmStatement *owner)
{
    if (statement->scoping.has_clash)
        return;
    statement->scoping.has_clash = true;
    Diagnostic *diagnostic = diag_report_at(
        &inliner->unit->base.found, RULE_DUPLICATE_NAME,
        asm_locate(statement, asm_written(statement, name->span)), "%s is %s twice in %s, %s",
        name->name->text, name->is_label ? "defined" : "declared",
        inliner->root->name ? inliner->root->name->text : "the function",
        owner != statement ? "once both statements are inlined there"
        : cuda_statement(statement)->syntax->presence.is_repeated
            ? "once the loop is unrolled"
            : "which gets more than one copy of this statement");
    if (owner != statement)
        note_at(diagnostic, owner->location, "the other statement is here");
    asm_offer_braces(statement, diagnostic);
}

static void declare_names(Inliner *inliner, AsmStatement *statement)
{
    VECTOR_EACH (const AsmName, name, &statement->scoping.names) {
        if (!name->is_bare)
            continue;
        void **slot = map_slot(inliner->arena, &inliner->owners, name->name->id);
        const AsmStatement *owner = *slot;
        if (!owner)
            *slot = statement;
        else if (owner == statement ||
                 owner->block != statement->block) // or else asm/ has found it
            report_copy(inliner, statement, name, owner);
    }
}

static bool is_inlined(const CFunction *function)
{
    return !function->is_noinline && function->body.end - function->body.start < LONGEST_INLINED;
}

static void visit(Inliner *inliner, const CFunction *function, uint32_t depth)
{
    uint64_t key = (uintptr_t)function;
    if (depth > DEEPEST_CALL || (!map_add(inliner->arena, &inliner->visited, key) &&
                                 !map_add(inliner->arena, &inliner->revisited, key)))
        return;
    const AsmBlock *block = cuda_unit_find_block(inliner->unit, function);
    for (uint32_t i = 0; block && i < block->statements.count; i++) {
        Presence presence = cuda_statement(block->statements.items[i])->syntax->presence;
        for (int copy = 0; !presence.is_conditional && copy <= presence.is_repeated; copy++)
            declare_names(inliner, block->statements.items[i]);
    }
    if ((block && block->has_open_statement) || inliner->unit->request->toolchain->is_debug)
        return;
    VECTOR_EACH (const CCall, call, &function->calls) {
        const CFunction *callee = reach_callee(inliner->unit->syntax, call);
        for (int copy = 0; callee && callee != function && is_inlined(callee) &&
                           copy <= call->presence.is_repeated;
             copy++)
            visit(inliner, callee, depth + 1);
    }
}

void copies_check(CudaUnit *unit)
{
    bool has_bare_names = false;
    VECTOR_EACH (AsmBlock *const, block, &unit->base.blocks) {
        // A function that opens a scope for others may be what keeps the copies apart.
        if ((*block)->opened && !cuda_block(*block)->function->is_kernel)
            return;
        VECTOR_EACH (AsmStatement *const, statement, &(*block)->statements)
            VECTOR_EACH (const AsmName, name, &(*statement)->scoping.names)
                has_bare_names |= name->is_bare && (*statement)->is_assembled;
    }
    for (uint32_t i = 0; has_bare_names && i < unit->reach.roots.count; i++) {
        Inliner inliner = {unit, arena_create_child(unit->base.arena), unit->reach.roots.items[i]};
        visit(&inliner, inliner.root, 0);
        arena_destroy(inliner.arena);
    }
}

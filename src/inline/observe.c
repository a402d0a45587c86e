// Shows the request's observer the statements that have been checked.
#include "inline/inspection.h"

void observe_instructions(Trial *trial)
{
    Inspection *inspection = trial->inspection;
    const InlineObserver *observer = &inspection->request->observer;
    LIST_EACH (const Node, node, trial->kernel->body) {
        const Snippet *snippet = fragment_snippet_at(trial->fragment, node->span.start);
        if (node->kind == NODE_INSTRUCTION && snippet->is_judged &&
            is_in_focus(inspection, snippet))
            observer->on_instruction(
                observer->context, trial->checker, &node->instruction,
                fragment_locate(inspection, trial->fragment, node->instruction.opcode_span));
    }
}

static void observe_template(const Trial *trial, Snippet *snippet)
{
    Inspection *inspection = trial->inspection;
    const CUnit *unit = inspection->unit;
    const AsmStatement *statement = snippet->statement;
    Arena *arena = trial->found.arena;
    Span *places = ARENA_NEW_ARRAY(arena, Span, snippet->written.count);
    for (uint32_t i = 0; i < snippet->written.count; i++)
        places[i] = place_in_template(inspection, snippet, snippet->written.items[i]).span;
    InlineTemplate shown = {
        .span = snippet_locate(inspection, snippet).span,
        .function = unit_locate_range(unit, trial->fragment->function->body).span,
        .ptx = text_slice(&snippet->text),
        .places = places,
        .doubles_signs = snippet->substitutes,
        .target = trial->target,
        .skipped = snippet->skipped,
    };
    for (uint32_t i = 0; snippet->bindings && i < statement->operands.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        const Binding *binding = &snippet->bindings[i];
        VECTOR_PUSH(arena, &shown.operands,
                    (InlineOperand){unit_locate_range(unit, operand->constraint),
                                    unit_locate_range(unit, operand->expression),
                                    operand->letters.bytes,
                                    unit_spell(unit, arena, operand->expression),
                                    binding->kind == BINDING_REGISTER, binding->symbol.type});
    }
    const InlineObserver *observer = &inspection->request->observer;
    observer->on_template(observer->context, &shown);
}

void observe_fragment(Inspection *inspection, Fragment *fragment, const Target *target)
{
    const InlineObserver *observer = &inspection->request->observer;
    if (!observer->on_template && !observer->on_instruction)
        return;
    Trial trial = trial_create(inspection, fragment, target);
    trial.is_observed = true;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets)
        if (observer->on_template && snippet->is_judged && is_in_focus(inspection, snippet))
            observe_template(&trial, snippet);
    if (observer->on_instruction)
        trial_run(&trial);
    arena_destroy(trial.found.arena);
}

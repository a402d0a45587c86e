// Notes and fixes that several rules share, and look-ups of the instruction that has some effect,
// so that no rule has to name an opcode.
#include <stdlib.h>

#include "flow/lanes.h"
#include "lint/families.h"
#include "match/describe.h"

bool lint_can_run(const Lint *lint, const Step *step)
{
    return flow_present_lanes(lint->flow, step);
}

const char *lint_quote(const Lint *lint, const Operand *operand)
{
    return quote_operand(lint->arena, lint->diagnostics->source, operand);
}

void lint_note_origin(Diagnostic *diagnostic, const Step *step, const Value *value,
                      const char *message)
{
    const Operand *origin = value->origin;
    if (origin && !span_holds(step->instruction->span, origin->span.start))
        diag_note_at(diagnostic, origin->span, "%s", message);
}

void lint_note_path(Diagnostic *diagnostic, const Path *path)
{
    for (unsigned i = path->count; i-- > 0;) {
        const Edge *edge = path->turns[i];
        const Instruction *fork = edge->fork->instruction;
        diag_note_at(diagnostic, fork->span, "%s %s is %s",
                     i + 1 == path->count ? "on the path where this" : "and this",
                     step_does(edge->fork, EFFECT(BRANCHES)) ? "branch" : step_name(edge->fork),
                     edge->is_taken ? "taken" : "not taken");
    }
}

void lint_offer_opcode(const Lint *lint, Diagnostic *diagnostic, const Step *step,
                       const char *opcode)
{
    Instruction changed = *step->instruction;
    changed.opcode = names_intern(checker_names(lint->checker), slice_of(opcode));
    changed.attached_length = changed.opcode->length;
    if (matcher_find(checker_matcher(lint->checker), &changed, lint->flow->function->is_kernel))
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "use %s", opcode), changed.opcode_span,
                    opcode);
}

static const char *spell_form(Arena *arena, const IsaOp *op, const IsaForm *form)
{
    Text text = {.arena = arena};
    text_append_string(&text, isa_text(op->name));
    ISA_EACH (IsaSlot, slot, slots, form->slots) {
        const char *word = isa_word_name(isa.word_lists.items[slot->words.first]);
        // The manual requires .aligned where ptxas does not.
        if (!slot->is_optional || string_equals(word, "aligned"))
            text_format(&text, ".%s", word);
    }
    return text_string(&text);
}

static const IsaForm *find_form(IsaEffects wanted, IsaEffects unwanted, const IsaOp **op)
{
    for (*op = isa.ops.items; *op < isa.ops.items + isa.ops.count; ++*op) {
        for (unsigned i = 0; i < (*op)->forms.count; i++) {
            const IsaForm *form = isa_op_form(*op, i);
            IsaEffects effects = 0;
            ISA_EACH (IsaDeed, deed, deeds, form->deeds)
                effects |= (IsaEffects)1 << deed->effect;
            if ((effects & (wanted | unwanted)) == wanted)
                return form;
        }
    }
    abort(); // the tables lack an instruction that a rule names
}

const char *lint_op_that_does(IsaEffects wanted)
{
    const IsaOp *op;
    find_form(wanted, 0, &op);
    return isa_text(op->name);
}

const char *lint_opcode_that_does(Arena *arena, IsaEffects wanted, IsaEffects unwanted)
{
    const IsaOp *op;
    const IsaForm *form = find_form(wanted, unwanted, &op);
    return spell_form(arena, op, form);
}

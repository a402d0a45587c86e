// Searches for the fixes of a refused instruction. It tries the cheapest new opcodes first,
// completes each with changes to the operands or the header, and offers the best three.
#include "fix/search.h"

#include <assert.h>

#include "fix/fix.h"

enum {
    MAX_FIXES = 3,
    // A fix that costs this much more than the best is noise beside it.
    COST_WINDOW = 9,
    // How many of the cheapest spellings are looked into further, at each of the two steps.
    MAX_EXPLORED = 16,
    // Past this many findings in a file, the search takes one step, which costs a tenth.
    MAX_SEARCHED_DEEPLY = 1000,
    MAX_EXPLORED_WHEN_SHALLOW = 2,
};

static Instruction with_opcode(const Search *search, const char *text)
{
    Instruction instruction = *search->instruction;
    instruction.opcode = names_intern(checker_names(search->checker), slice_of(text));
    instruction.attached_length = instruction.opcode->length;
    return instruction;
}

static bool is_new(Search *search, const char *text)
{
    uint32_t known = search->tried.count;
    return names_intern(&search->tried, slice_of(text))->id >= known;
}

static unsigned best_cost(const Search *search)
{
    unsigned best = UINT16_MAX;
    VECTOR_EACH (const Repair, repair, &search->repairs)
        best = MIN(best, repair->cost);
    return best;
}

// An insertion sort: it is stable, so the tables' order settles ties.
static void sort_by_cost(Variants *variants)
{
    for (uint32_t i = 1; i < variants->count; i++) {
        Variant moved = variants->items[i];
        uint32_t at = i;
        for (; at > 0 && variants->items[at - 1].cost > moved.cost; at--)
            variants->items[at] = variants->items[at - 1];
        variants->items[at] = moved;
    }
}

static bool has_wider_type(const Operand *name, const IsaWord *type)
{
    return name->symbol && scalar_bits(name->symbol->type) > type->bits;
}

static bool has_slack(const Instruction *instruction, const Match *match)
{
    const Operand *operand = instruction->operands;
    for (uint32_t i = 0; i < match->signature->count && operand; i++, operand = operand->next) {
        const Expectation *expected = &match->signature->parameters[i].expected;
        const Expectation *vector = expectation_find(expected, ISA_SHAPE_VECTOR);
        bool is_vector = vector && operand->kind == OPERAND_VECTOR;
        const Operand *value = is_vector ? operand->items : operand;
        const Expectation *wide =
            expectation_find(is_vector ? vector->items : expected, ISA_SHAPE_WIDE);
        if (wide && value->kind == OPERAND_NAME && has_wider_type(value, isa_word(wide->word)))
            return true;
    }
    return false;
}

// Keeps the spellings that are valid as repairs, and adds the others to `open`.
static void try_spellings(Search *search, const Diagnosis *diagnosis, Variant from, Variants *open)
{
    Variants steps = respell(diagnosis);
    sort_by_cost(&steps);
    VECTOR_EACH (Variant, step, &steps) {
        // Removing one decisive word and adding another would change the operation.
        if (step->has_decided && from.has_decided)
            continue;
        step->has_decided |= from.has_decided;
        step->cost += from.cost ? from.cost + COST_SECOND_STEP : 0;
        step->keeps_meaning &= from.keeps_meaning;
        step->is_retyping &= from.is_retyping;
        if (step->cost > best_cost(search) + COST_WINDOW || !is_new(search, step->text))
            continue;
        Instruction instruction = with_opcode(search, step->text);
        const Match *match =
            matcher_find(checker_matcher(search->checker), &instruction, search->in_kernel);
        if (match && has_stray_constant(search, &instruction, match->signature))
            match = NULL;
        // A fix gives only what the manual has, not what ptxas merely lets pass.
        if (match && !match->idle_modifiers && !match->form->is_quirk)
            VECTOR_PUSH(
                search->arena, &search->repairs,
                (Repair){*step, step->cost + (step->is_retyping && has_slack(&instruction, match)
                                                  ? COST_SLACK
                                                  : 0)});
        // A valid opcode is what its author meant, but for its types or a single typo.
        else if ((!match || match->idle_modifiers) &&
                 (step->is_retyping || !search->wrong_operands))
            VECTOR_PUSH(search->arena, open, *step);
    }
}

static void complete(Search *search, Variant opcode, const Diagnosis *diagnosis)
{
    const Miss *nearest = diagnosis->misses.count ? diagnosis->misses.items[0] : NULL;
    if (!nearest || nearest->modifier_cost ||
        (opcode.cost && (nearest->filling.idle || nearest->form->is_quirk)))
        return;
    repair_header(search, opcode, diagnosis);
    repair_operands(search, opcode, diagnosis);
    repair_by_conversion(search, opcode, diagnosis);
}

// Returns the spellings one step further, if `goes_on`.
static Variants explore(Search *search, Variants open, unsigned most, bool goes_on)
{
    Variants next = {0};
    sort_by_cost(&open);
    open.count = MIN(open.count, most);
    VECTOR_EACH (const Variant, variant, &open) {
        if (variant->cost > best_cost(search))
            break;
        Instruction instruction = with_opcode(search, variant->text);
        const Diagnosis *diagnosis =
            diagnose(search->arena, search->dialect, &instruction, search->in_kernel);
        complete(search, *variant, diagnosis);
        if (goes_on && variant->cost + COST_SECOND_STEP < best_cost(search))
            try_spellings(search, diagnosis, *variant, &next);
    }
    return next;
}

static unsigned count_word(const char *opcode, Slice word)
{
    unsigned count = 0;
    for (Slice rest = slice_of(opcode); rest.length;)
        count += slice_equals(slice_split(&rest, '.'), word);
    return count;
}

// Whether two repairs differ only in the order of the opcode's words.
static bool are_alike(const Repair *a, const Repair *b)
{
    for (Slice rest = slice_of(a->opcode.text); rest.length;) {
        Slice word = slice_split(&rest, '.');
        if (count_word(a->opcode.text, word) != count_word(b->opcode.text, word))
            return false;
    }
    return strlen(a->opcode.text) == strlen(b->opcode.text) &&
           string_equals(a->action ? a->action : "", b->action ? b->action : "");
}

static bool is_noise_beside(const Repair *repair, const Repair *offered)
{
    if (!offered->opcode.cost || !offered->opcode.is_retyping)
        return false;
    // One type to convert to is enough. Where another type will do, the operation is not in doubt.
    if (repair->declarations.count)
        return repair->opcode.cost != 0;
    return !offered->declarations.count && !repair->opcode.is_retyping &&
           repair->cost > offered->cost;
}

static void offer_best(Search *search, Diagnostic *diagnostic)
{
    unsigned limit = best_cost(search) + COST_WINDOW;
    for (int offered = 0; offered < MAX_FIXES; offered++) {
        Repair *best = NULL;
        VECTOR_EACH (Repair, repair, &search->repairs)
            if (repair->cost <= limit && (!best || repair->cost < best->cost))
                best = repair;
        if (!best)
            return;
        repair_offer(search, best, diagnostic);
        if (best->cost < COST_PUNCTUATION + COST_SPELLING)
            limit = MIN(limit, best->cost + COST_SPELLING);
        VECTOR_EACH (Repair, repair, &search->repairs)
            if (are_alike(repair, best) || is_noise_beside(repair, best))
                repair->cost = UINT16_MAX;
    }
}

static void hint_at_spelling(Variants *open, Diagnostic *diagnostic)
{
    sort_by_cost(open);
    if (open->count && open->items[0].cost < COST_TARGET)
        diag_help(diagnostic, "did you mean %s?", open->items[0].text);
}

static unsigned count_wrong_operands(const Diagnosis *diagnosis)
{
    const Miss *nearest = diagnosis->misses.count ? diagnosis->misses.items[0] : NULL;
    if (!nearest || nearest->modifier_cost || nearest->filling.idle || nearest->form->is_quirk)
        return 0;
    unsigned count = 0;
    for (unsigned i = 0; i < nearest->faults.count; i++)
        count += nearest->faults.items[i].kind != FAULT_UNAVAILABLE;
    return count;
}

void fix_mismatch(void *context, Checker *checker, const Instruction *instruction,
                  Diagnostic *diagnostic)
{
    assert(!instruction->match);
    (void)context;
    // A warning is about something newer than the tables, which is best left as it is.
    if (diagnostic->severity != SEVERITY_ERROR)
        return;
    const Diagnosis *diagnosis = matcher_diagnosis(checker_matcher(checker));
    Search search = {.arena = diagnosis->arena,
                     .checker = checker,
                     .dialect = diagnosis->dialect,
                     .source = diagnostic->location.source,
                     .instruction = instruction,
                     .in_kernel = diagnosis->in_kernel,
                     .wrong_operands = count_wrong_operands(diagnosis),
                     .tried = {.arena = diagnosis->arena}};
    Variant written = {instruction->opcode->text, .keeps_meaning = true, .is_retyping = true};
    if (!guard_fits(instruction->guard)) {
        repair_guard(&search, written);
        offer_best(&search, diagnostic);
        return;
    }
    complete(&search, written, diagnosis);

    // Respelling would lose a comment between the modifiers, or a word that is merely too new.
    Slice spelt = source_slice(search.source, instruction->opcode_span);
    Variants first_steps = {0};
    if (!memchr(spelt.bytes, '/', spelt.length) && !diagnosis_is_unconfirmed(diagnosis)) {
        if (instruction->attached_length == instruction->opcode->length)
            is_new(&search, written.text);
        try_spellings(&search, diagnosis, written, &first_steps);
        if (checker_diagnostics(checker)->found.count > MAX_SEARCHED_DEEPLY)
            explore(&search, first_steps, MAX_EXPLORED_WHEN_SHALLOW, false);
        else
            explore(&search, explore(&search, first_steps, MAX_EXPLORED, true), MAX_EXPLORED,
                    false);
    }
    offer_best(&search, diagnostic);
    if (!search.repairs.count)
        hint_at_spelling(&first_steps, diagnostic);
}

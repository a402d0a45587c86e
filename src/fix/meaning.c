// Rules out the edits that would assemble and do something else than what was written.
#include "base/spelling.h"
#include "fix/search.h"

// What an instruction's registers and constants show.
typedef struct {
    bool has_integer, has_float, has_address;
    unsigned widths; // which are powers of two, all in one number
} OperandSummary;

static void gather(OperandSummary *summary, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        summary->has_address |= operand->kind == OPERAND_ADDRESS;
        summary->has_float |= operand->kind == OPERAND_SINGLE || operand->kind == OPERAND_DOUBLE;
        if (operand->kind == OPERAND_VECTOR)
            gather(summary, operand->items);
        const Symbol *symbol = operand->kind == OPERAND_NAME ? operand->symbol : NULL;
        if (!symbol || symbol->kind == SYMBOL_VARIABLE)
            continue;
        summary->has_integer |= kind_is_integer(scalar_kind(symbol->type));
        summary->has_float |= scalar_kind(symbol->type) == KIND_FLOAT;
        summary->widths |= scalar_bits(symbol->type);
    }
}

static OperandSummary summarize_operands(const Instruction *instruction)
{
    OperandSummary summary = {0};
    gather(&summary, instruction->operands);
    return summary;
}

bool word_is_known(Slice word, bool is_first)
{
    if (!is_first && isa_word(isa_find_word(word))->is_modifier)
        return true;
    VECTOR_EACH (const IsaOp, op, &isa.ops) {
        Slice rest = slice_of(isa_text(op->name));
        for (unsigned i = 0; rest.length; i++)
            if (slice_equals(slice_split(&rest, '.'), word) && (i == 0) == is_first)
                return true;
    }
    return false;
}

static bool op_takes(const IsaOp *op, IsaWordId wanted)
{
    for (unsigned i = 0; i < op->forms.count; i++)
        ISA_EACH (IsaSlot, slot, slots, isa_op_form(op, i)->slots)
            ISA_EACH (IsaWordId, word, word_lists, slot->words)
                if (*word == wanted && !slot->is_tolerated)
                    return true;
    return false;
}

bool may_remove(const Opcode *opcode, const Modifier *old)
{
    const IsaWord *word = isa_word(old->word);
    // An unknown word may be newer than the tables, and a lone letter is a part of some word.
    if (old->text.length == 1 || !word_is_known(old->text, false))
        return !old->text.length;
    return !word->is_clamping && !(word->is_essential && op_takes(opcode->op, old->word));
}

// A misspelling of the word, or its start, or a longer word that starts with it.
static bool looks_like(Slice written, const char *word)
{
    Slice whole = slice_of(word);
    size_t shared = MIN(written.length, whole.length);
    return spelling_distance(written, whole) != SPELLING_UNRELATED ||
           (shared > 1 && memcmp(written.bytes, word, shared) == 0);
}

bool may_replace(const Diagnosis *diagnosis, const Modifier *old, IsaWordId new)
{
    const Instruction *instruction = diagnosis->instruction;
    const IsaWord *from = isa_word(old->word), *to = isa_word(new);
    bool is_of_a_kind =
        (from->is_essential && to->is_essential) || (from->is_clamping && to->is_clamping);
    if (!may_remove(&diagnosis->opcode, old) && !is_of_a_kind && !isa_find_meaning(old->text) &&
        !looks_like(old->text, isa_word_name(new)))
        return false;
    if (to->is_decisive && isa_find_meaning(old->text) != new)
        return !old->word &&
               spelling_distance(old->text, slice_of(isa_word_name(new))) != SPELLING_UNRELATED;
    // An integer for a float, or the reverse, reads the same bits as another number.
    if (kind_is_integer(from->kind) && to->kind == KIND_FLOAT)
        return summarize_operands(instruction).has_float;
    if (from->kind == KIND_FLOAT && kind_is_integer(to->kind))
        return summarize_operands(instruction).has_integer;
    return true;
}

bool may_convert(const Instruction *instruction, const IsaWord *from, const IsaWord *to)
{
    OperandSummary summary = summarize_operands(instruction);
    // A wider access reaches into the neighbouring memory.
    if (summary.has_address && to->bits > from->bits && from->kind != KIND_PREDICATE)
        return false;
    if (from->kind == KIND_FLOAT)
        return !kind_is_integer(to->kind);
    // A register that is as narrow shows that there are no upper bits to lose.
    return to->bits >= from->bits || summary.widths & to->bits;
}

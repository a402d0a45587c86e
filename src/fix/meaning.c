// Rules out the edits that would assemble and do something else than what was written.
#include "base/spelling.h"
#include "fix/search.h"

// What an instruction's registers and constants show.
typedef struct {
    bool has_integer, has_float, has_address;
    unsigned widths; // which are powers of two, all in one number
} Clues;

static bool is_integer(TypeKind kind)
{
    return kind == KIND_SIGNED || kind == KIND_UNSIGNED;
}

static void gather(Clues *clues, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        clues->has_address |= operand->kind == OPERAND_ADDRESS;
        clues->has_float |= operand->kind == OPERAND_SINGLE || operand->kind == OPERAND_DOUBLE;
        if (operand->kind == OPERAND_VECTOR)
            gather(clues, operand->items);
        const Symbol *symbol = operand->kind == OPERAND_NAME ? operand->symbol : NULL;
        if (!symbol || symbol->kind == SYMBOL_VARIABLE)
            continue;
        clues->has_integer |= is_integer(scalar_kind(symbol->type));
        clues->has_float |= scalar_kind(symbol->type) == KIND_FLOAT;
        clues->widths |= scalar_bits(symbol->type);
    }
}

static Clues clues_in(const Instruction *instruction)
{
    Clues clues = {0};
    gather(&clues, instruction->operands);
    return clues;
}

bool may_replace(const Instruction *instruction, const Modifier *old, IsaWordId new)
{
    const IsaWord *from = isa_word(old->word), *to = isa_word(new);
    if (to->is_decisive && isa_find_meaning(old->text) != new)
        return !old->word &&
               spelling_distance(old->text, slice_of(isa_word_name(new))) != SPELLING_UNRELATED;
    // An integer for a float, or the reverse, reads the same bits as another number.
    if (is_integer(from->kind) && to->kind == KIND_FLOAT)
        return clues_in(instruction).has_float;
    if (from->kind == KIND_FLOAT && is_integer(to->kind))
        return clues_in(instruction).has_integer;
    return true;
}

bool may_convert(const Instruction *instruction, const IsaWord *from, const IsaWord *to)
{
    Clues clues = clues_in(instruction);
    // A wider access reaches into the neighbouring memory.
    if (clues.has_address && to->bits > from->bits && from->kind != KIND_PREDICATE)
        return false;
    if (from->kind == KIND_FLOAT)
        return !is_integer(to->kind);
    // A register that is as narrow shows that there are no upper bits to lose.
    return to->bits >= from->bits || clues.widths & to->bits;
}

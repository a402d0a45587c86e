// Mends an instruction from the C++ side, by binding one of its operands in another way.
#include "inline/inspection.h"

typedef struct {
    Trial *trial;
    Checker *checker;
    const Instruction *instruction;
    const Diagnostic *diagnostic;
    Snippet *snippet;
} Search;

// Whether the instruction is valid once the operand has that constraint.
static bool fits_with(const Search *search, Operand *operand, CValue value, char letter)
{
    Operand saved = *operand;
    AsmBinding binding = {0};
    binding_set_letter(search->trial->inspection, &binding, letter);
    operand->flags &= ~(OPERAND_UNKNOWN | OPERAND_UNSIGNED);
    if (letter == 'n') {
        operand->kind = OPERAND_INTEGER;
        operand->flags |= value.is_known ? 0 : OPERAND_UNKNOWN;
        operand->integer = value.value;
        operand->name = NULL;
        operand->symbol = NULL;
    } else {
        operand->kind = OPERAND_NAME;
        operand->name = binding.symbol.name = search->instruction->opcode;
        operand->symbol = &binding.symbol;
    }
    bool fits = matcher_find(checker_matcher(search->checker), search->instruction, true);
    *operand = saved;
    return fits;
}

// The index of the asm operand that was substituted at that span of the snippet, or -1.
static int operand_at(const Snippet *snippet, Span span)
{
    VECTOR_EACH (const OperandUse, use, &snippet->uses)
        if (span_compare(use->span, span) == 0 && use->operand < snippet->statement->operands.count)
            return (int)use->operand;
    return -1;
}

static void try_letters(const Search *search, Operand *operand)
{
    const Snippet *snippet = search->snippet;
    int index = operand_at(snippet, snippet_span(snippet, operand->span));
    if (index < 0)
        return;
    const AsmOperand *written = &snippet->statement->operands.items[index];
    CValue value = written->value;
    bool may_be_constant = !written->is_output && !value.is_variable && !value.type.indirection &&
                           (value.is_known || search->diagnostic->rule == RULE_OPERAND_KIND);
    const char letters[] = {'n', letter_for_type(value.type), 'r', 'l', 'h', 'f', 'd'};
    // In an integer register, the bits of a constant of the wrong type would be taken for a float.
    bool needs_float =
        operand->kind == OPERAND_INTEGER && search->diagnostic->rule == RULE_OPERAND_TYPE;
    for (size_t i = may_be_constant ? 0 : 1; i < COUNT_OF(letters); i++) {
        if (needs_float && letters[i] != 'f' && letters[i] != 'd')
            continue;
        if (letters[i] && fits_with(search, operand, value, letters[i])) {
            Rebinding rebinding = {search->diagnostic, (uint32_t)index, letters[i]};
            VECTOR_PUSH(search->trial->found.arena, &search->trial->rebindings, rebinding);
            return;
        }
    }
}

static void search_operands(const Search *search, Operand *operands)
{
    Span fault = search->diagnostic->location.span;
    LIST_EACH (Operand, operand, operands) {
        if (operand->span.start < fault.end && fault.start < operand->span.end) {
            try_letters(search, operand);
            search_operands(search, operand->items);
        }
    }
}

void rebindings_find(Trial *trial, Checker *checker, const Instruction *instruction,
                     const Diagnostic *diagnostic)
{
    // A constant out of range is a wrong value, and a register would only hide it.
    if (diagnostic->rule == RULE_OPERAND_VALUE)
        return;
    Snippet *snippet = fragment_snippet_at(trial->fragment, instruction->span.start);
    search_operands(&(Search){trial, checker, instruction, diagnostic, snippet},
                    instruction->operands);
}

static void offer_cast(Inspection *inspection, Snippet *snippet, const Rebinding *rebinding,
                       Diagnostic *shown)
{
    const AsmOperand *operand = &snippet->statement->operands.items[rebinding->operand];
    CType type = operand->value.type;
    char letter = rebinding->letter;
    bool is_for_shared = strstr(snippet->code, ".shared");
    const char *conversion =
        operand->is_output || !type.kind ? NULL : conversion_for(type, letter, is_for_shared);
    if (conversion)
        fix_with_conversion(inspection, snippet, shown, rebinding->operand, letter, conversion);
    else
        diag_help(shown, "bind %%%u with \"%c\", which takes %s", rebinding->operand, letter,
                  letter_takes(letter));
}

// Returns the operand at that span, or -1.
static int note_binding(Inspection *inspection, const Snippet *snippet, Span span, int noted,
                        Diagnostic *shown)
{
    int index = operand_at(snippet, snippet_span(snippet, span));
    if (index < 0 || index == noted)
        return index;
    const AsmOperand *operand = &snippet->statement->operands.items[index];
    const CUnit *unit = inspection->unit;

    note_at(shown, unit_locate_range(unit, operand_tokens(operand)),
            string_format(unit->arena, "%%%d is \"%s\"(%s)", index, operand->letters.bytes,
                          unit_spell(unit, unit->arena, operand->expression)));
    return index;
}

void bindings_explain(const Trial *trial, const Diagnostic *found, Diagnostic *shown)
{
    enum { MOST_NOTES = 3 };
    const Snippet *snippet = fragment_snippet_at(trial->fragment, found->location.span.start);
    int noted = note_binding(trial->inspection, snippet, found->location.span, -1, shown);
    for (uint32_t i = 0; i < found->marks.count && i + 1 < MOST_NOTES; i++)
        note_binding(trial->inspection, snippet, found->marks.items[i], noted, shown);
}

void rebindings_offer(const Trial *trial, const Diagnostic *found, bool with_casts,
                      Diagnostic *shown)
{
    Snippet *snippet = fragment_snippet_at(trial->fragment, found->location.span.start);
    VECTOR_EACH (const Rebinding, rebinding, &trial->rebindings) {
        if (rebinding->diagnostic != found)
            continue;
        CType type = snippet->statement->operands.items[rebinding->operand].value.type;
        if (rebinding->letter != 'n' && rebinding->letter != letter_for_type(type)) {
            if (with_casts)
                offer_cast(trial->inspection, snippet, rebinding, shown);
        } else if (!with_casts) {
            fix_with_letter(trial->inspection, snippet, shown, rebinding->operand,
                            rebinding->letter);
        }
    }
}

// Addresses that are in the wrong state space, misaligned or out of bounds.
#include <inttypes.h>

#include "lint/families.h"
#include "match/opcode.h"

enum { ROW_SIZE = 16, MBARRIER_SIZE = 8, BLOCK_ALIGNMENT = 16, WIDEST_ALIGNMENT = 32 };

const char *address_describe(const Lint *lint, Space space)
{
    return space ? string_format(lint->arena, "a .%s address", space_name(space))
                 : "a generic address";
}

bool address_is_in_wrong_space(const Lint *lint, const Step *step, const Value *address,
                               Space wanted)
{
    Space space = address->space;
    // A function's parameter moves to .local memory when its address is taken.
    if (!space || (space == SPACE_PARAM && !lint->flow->is_kernel))
        return false;
    if (!address->is_generic)
        return wanted ? wanted != space
                      : space != SPACE_GLOBAL && !step_does(step, EFFECT(TAKES_SHARED_OFFSET));
    // Code that tests an address has a branch for each space, and all but one are dead.
    if (!wanted || lint->flow->effects & EFFECT(TESTS_SPACE))
        return false;
    return wanted != SPACE_GLOBAL || space == SPACE_SHARED || space == SPACE_LOCAL;
}

// The opcode with `space` for its one state space. NULL if it has several.
static const char *respell(const Lint *lint, const Instruction *instruction, Space space)
{
    Opcode opcode = opcode_of(instruction);
    Text text = {.arena = lint->arena};
    unsigned spaces = 0;
    bool is_placed = !space;
    text_append(&text, opcode.name);
    for (unsigned i = 0; i < opcode.count; i++) {
        const IsaWord *word = isa_word(opcode.modifiers[i].word);
        bool is_due = word->space || word->order == ISA_TYPE_ORDER ||
                      isa_word_attribute(opcode.modifiers[i].word, "n") > 1;
        if (is_due && !is_placed)
            text_format(&text, ".%s", space_name(space));
        is_placed |= is_due;
        if (word->space)
            spaces++;
        else
            text_format(&text, ".%.*s", SLICE_ARGS(opcode.modifiers[i].text));
    }
    return spaces <= 1 && is_placed ? text_string(&text) : NULL;
}

static Diagnostic *report_space(const Lint *lint, const Step *step, const Operand *holder,
                                const Value *address, Space wanted)
{
    Space found = address->is_generic ? SPACE_NONE : address->space;
    Diagnostic *diagnostic = diag_report(
        lint->diagnostics, RULE_WRONG_ADDRESS_SPACE, holder->span, "%s needs %s, but %s holds %s",
        step->instruction->opcode->text, address_describe(lint, wanted), holder->name->text,
        address_describe(lint, found));
    lint_note_origin(diagnostic, step, address,
                     string_format(lint->arena, "this gives %s", address_describe(lint, found)));
    if (!wanted)
        diag_help(diagnostic, "cvta.%s makes a generic address from it", space_name(found));
    else if (!found && wanted == address->space)
        diag_help(diagnostic, "cvta.to.%s makes %s from it", space_name(wanted),
                  address_describe(lint, wanted));
    return diagnostic;
}

// Returns false if it is wrong.
static bool check_space(const Lint *lint, const Step *step, const Operand *holder,
                        const Value *address, Space wanted)
{
    if (!address_is_in_wrong_space(lint, step, address, wanted) ||
        !flow_register(lint->flow, holder))
        return true;
    if (!lint_can_run(lint, step))
        return false;
    Diagnostic *diagnostic = report_space(lint, step, holder, address, wanted);
    const char *opcode =
        respell(lint, step->instruction, address->is_generic ? SPACE_NONE : address->space);
    if (opcode && !step->instruction->match->operation)
        lint_offer_opcode(lint, diagnostic, step, opcode);
    return false;
}

static bool is_named(const Parameter *parameter, const char *name)
{
    return string_equals(isa_text(parameter->operand->name), name);
}

static Extent block_extent(const Lint *lint, const Step *step, const Parameter *parameter)
{
    Value size = flow_value(lint->flow, step, match_operand(step->instruction, "size"));
    uint64_t bytes = value_is_constant(&size) ? (uint32_t)size.number : 0;
    bool is_small = step_does(step, EFFECT(IN_COPY_QUEUE));
    // A further operand can make a small copy read less than it writes.
    bool may_be_cut =
        is_small && is_named(parameter, "source") && match_operand(step->instruction, "size")->next;
    return (Extent){may_be_cut ? 0 : bytes, is_small ? bytes : BLOCK_ALIGNMENT};
}

Extent address_extent(const Lint *lint, const Step *step, const Parameter *parameter)
{
    if (step_does(step, EFFECT(USES_MBARRIER) | EFFECT(INITIALISES_MBARRIER)) &&
        is_named(parameter, "mbarrier"))
        return (Extent){MBARRIER_SIZE, MBARRIER_SIZE};
    if (step_does(step, EFFECT(ACCESSES_ROW)))
        return (Extent){ROW_SIZE, ROW_SIZE};
    if (step_does(step, EFFECT(ACCESSES_BLOCK)))
        return block_extent(lint, step, parameter);
    uint64_t size =
        step_does(step, EFFECT(ACCESSES_VALUE)) ? step->instruction->match->value_size : 0;
    return (Extent){size, size};
}

static void note_declaration(const Lint *lint, Diagnostic *diagnostic, const Symbol *variable)
{
    diag_note_at(diagnostic, variable->span,
                 "%s is declared here as %s, aligned to %" PRIu64 " byte%s", variable->name->text,
                 symbol_type_text(lint->arena, variable), variable->alignment,
                 plural(variable->alignment));
}

static void check_alignment(const Lint *lint, const Step *step, const Operand *operand,
                            const Value *address, uint64_t alignment)
{
    const Symbol *variable = address->space ? address->variable : NULL;
    uint64_t certain =
        low_bits(address->known_bits) & (variable ? variable->alignment - 1 : UINT64_MAX);
    uint64_t excess = address->number & certain & (alignment - 1);
    if (!alignment || !excess || !lint_can_run(lint, step))
        return;
    uint64_t modulus = (certain & (alignment - 1)) + 1;
    Diagnostic *diagnostic =
        diag_report(lint->diagnostics, RULE_MISALIGNED_ACCESS, operand->span,
                    "%s needs an address that is a multiple of %" PRIu64
                    ", but this one is %" PRIu64 " more than a multiple of %" PRIu64,
                    step->instruction->opcode->text, alignment, excess, modulus);
    lint_note_origin(diagnostic, step, address, "the address comes from here");
    if (variable)
        note_declaration(lint, diagnostic, variable);
}

// Returns false if the access is out of bounds.
static bool check_bounds(const Lint *lint, const Step *step, const Operand *operand,
                         const Value *address, uint64_t size)
{
    const Symbol *variable = address->variable;
    if (!address->space || !variable || !variable->size || !size || address->known_bits != ALL_BITS)
        return true;
    uint64_t offset = address->number;
    if ((offset < variable->size && size <= variable->size - offset) || !lint_can_run(lint, step))
        return true;
    Diagnostic *diagnostic =
        diag_report(lint->diagnostics, RULE_OUT_OF_BOUNDS, operand->span,
                    "%s touches %" PRIu64 " byte%s at offset %" PRId64 " of %s, which has %" PRIu64,
                    step->instruction->opcode->text, size, plural(size), (int64_t)offset,
                    variable->name->text, variable->size);
    lint_note_origin(diagnostic, step, address, "the address comes from here");
    note_declaration(lint, diagnostic, variable);
    return false;
}

static bool may_be_in_wrong_space(Hints hints, Space wanted)
{
    return hints & HINT_ADDRESS &
           ~(wanted ? hint_of_space(wanted) : HINT_GENERIC | hint_of_space(SPACE_GLOBAL));
}

void addresses_check_conversion(const Lint *lint, const Step *step)
{
    const Match *match = step->instruction->match;
    const Operand *source = step->instruction->operands->next;
    Space wanted = match->operation == ISA_MAKES_GENERIC ? match_space(match) : SPACE_NONE;
    if (may_be_in_wrong_space(flow_hints(lint->flow, source), wanted)) {
        Value address = flow_value(lint->flow, step, source);
        check_space(lint, step, source, &address, wanted);
    }
}

void addresses_check_operand(const Lint *lint, const Step *step, const Operand *operand,
                             const Parameter *parameter)
{
    Hints hints = flow_hints(lint->flow, operand);
    const Expectation *expected = expectation_find(&parameter->expected, ISA_SHAPE_ADDRESS);
    if (!expected)
        return;
    Space wanted = isa_word(expected->word)->space;
    bool takes_any_space = !expected->kind->argument;
    if (may_be_in_wrong_space(hints, wanted) && !takes_any_space &&
        operand->kind == OPERAND_ADDRESS) {
        Value address = flow_value(lint->flow, step, operand);
        if (!check_space(lint, step, operand->items, &address, wanted))
            return;
    }
    if (!(hints & (HINT_FIXED | (WIDEST_ALIGNMENT - 1))))
        return;
    Extent extent = address_extent(lint, step, parameter);
    if (!(hints & (HINT_FIXED | ((extent.alignment - 1) & HINT_LOW_BITS))))
        return;
    Value address = flow_value(lint->flow, step, operand);
    if (check_bounds(lint, step, operand, &address, extent.size))
        check_alignment(lint, step, operand, &address, extent.alignment);
}

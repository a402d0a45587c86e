// Repairs operands of the wrong width or sort by passing them through fresh registers.
#include "fix/search.h"
#include "match/describe.h"

typedef struct {
    Search *search;
    Repair repair;
    const IsaWord *written_type; // of the statement as it was written; gives the sign
    Strings converted;
    const char *means;      // the instruction that does it
    const char *conversion; // the last cvt, with its modifiers
} Converter;

// One that nothing in scope has. The braces round the fix keep it from clashing with later ones.
static const char *declare_temporary(Converter *converter, Scalar type)
{
    Search *search = converter->search;
    Names *names = checker_names(search->checker);
    const char *name = NULL;
    for (unsigned number = converter->repair.declarations.count;; number += ISA_MAX_OPERANDS) {
        name = string_format(search->arena, "tmp%u", number);
        if (!checker_lookup(search->checker, names_intern(names, slice_of(name))))
            break;
    }
    VECTOR_PUSH(search->arena, &converter->repair.declarations,
                string_format(search->arena, ".reg .%s %s;", scalar_name(type), name));
    return name;
}

// The first that is not untyped of the needed type, the register's and the written one.
static TypeKind sort_of(const Converter *converter, const IsaWord *needed, Scalar found)
{
    TypeKind candidates[] = {needed->is_modifier ? needed->kind : KIND_UNTYPED, scalar_kind(found),
                             converter->written_type->kind};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i] > KIND_UNTYPED && (i < 2 || candidates[i] != KIND_FLOAT))
            return candidates[i];
    return KIND_UNSIGNED;
}

// The opcode that turns a `from` into a `to`. A register's own type decides what its value is.
static const char *conversion(Arena *arena, Scalar to, Scalar from)
{
    bool to_float = scalar_kind(to) == KIND_FLOAT;
    bool from_float = scalar_kind(from) == KIND_FLOAT;
    const char *rounding = "";
    if (to_float && (!from_float || scalar_bits(to) < scalar_bits(from)))
        rounding = ".rn";
    else if (from_float && !to_float)
        rounding = ".rzi";
    return string_format(arena, "cvt%s.%s.%s", rounding, scalar_name(to), scalar_name(from));
}

static void add_statement(Converter *converter, bool is_result, const char *statement)
{
    Search *search = converter->search;
    const Operand *guard = search->instruction->guard;
    // A result may be copied only where the instruction has run.
    if (is_result && guard)
        statement =
            string_format(search->arena, "@%s%s %s", guard->flags & OPERAND_INVERTED ? "!" : "",
                          guard->name->text, statement);
    VECTOR_PUSH(search->arena, is_result ? &converter->repair.after : &converter->repair.before,
                statement);
}

static void substitute(Converter *converter, const Operand *operand, const char *temporary,
                       const char *means)
{
    Search *search = converter->search;
    repair_change(search, &converter->repair, operand->span, temporary);
    const char *text = operand_text(search, operand);
    if (!converter->converted.count || !string_equals(*VECTOR_LAST(&converter->converted), text))
        VECTOR_PUSH(search->arena, &converter->converted, text);
    converter->means = converter->means ? converter->means : means;
    converter->repair.cost++;
}

static bool convert_register(Converter *converter, const Operand *operand, const IsaWord *needed,
                             uint8_t access)
{
    Arena *arena = converter->search->arena;
    Scalar found = operand_register_type(operand);
    TypeKind sort = sort_of(converter, needed, found);
    Scalar inner = scalar_of(sort, needed->bits);
    Scalar outer = scalar_kind(found) > KIND_UNTYPED ? found : scalar_of(sort, scalar_bits(found));
    // cvt would take a packed value for one number.
    if (!inner || !outer || outer == SCALAR_F16X2 ||
        (needed->is_modifier && needed->kind != KIND_UNTYPED &&
         !string_equals(scalar_name(inner), isa_text(needed->name))))
        return false;
    const char *temporary = declare_temporary(converter, inner);
    const char *text = operand_text(converter->search, operand);
    if (access & OPERAND_READ)
        add_statement(
            converter, false,
            string_format(arena, "%s %s, %s;", conversion(arena, inner, outer), temporary, text));
    if (access & OPERAND_WRITTEN)
        add_statement(
            converter, true,
            string_format(arena, "%s %s, %s;", conversion(arena, outer, inner), text, temporary));
    if (access & OPERAND_READ && scalar_bits(inner) < scalar_bits(outer))
        converter->repair.cost += COST_LOSS;
    if (access & OPERAND_WRITTEN && scalar_bits(inner) > scalar_bits(outer))
        converter->repair.cost += COST_LOSS / 2;
    converter->conversion = access & OPERAND_WRITTEN ? conversion(arena, outer, inner)
                                                     : conversion(arena, inner, outer);
    substitute(converter, operand, temporary, "cvt");
    return true;
}

// A predicate for a number, or a number for a predicate.
static bool convert_truth(Converter *converter, const Operand *operand, const IsaWord *needed)
{
    Arena *arena = converter->search->arena;
    bool needs_predicate = needed->kind == KIND_PREDICATE;
    Scalar bits = scalar_of(KIND_UNTYPED,
                            needs_predicate ? scalar_bits(operand->symbol->type) : needed->bits);
    if (!bits || needed->kind == KIND_FLOAT)
        return false;
    const char *temporary = declare_temporary(converter, needs_predicate ? SCALAR_PRED : bits);
    const char *text = operand_text(converter->search, operand);
    add_statement(converter, false,
                  string_format(arena,
                                needs_predicate ? "setp.ne.%s %s, %s, 0;" : "selp.%s %s, 1, 0, %s;",
                                scalar_name(bits), temporary, text));
    substitute(converter, operand, temporary, needs_predicate ? "setp" : "selp");
    return true;
}

// Returns the fresh register that gets the operand's bits.
static const char *copy(Converter *converter, const Operand *operand, Scalar type)
{
    const char *temporary = declare_temporary(converter, type);
    add_statement(converter, false,
                  string_format(converter->search->arena, "mov.%s %s, %s;", scalar_name(type),
                                temporary, operand_text(converter->search, operand)));
    return temporary;
}

static bool copy_to_register(Converter *converter, const Operand *operand, const IsaWord *needed)
{
    Scalar type =
        needed->kind == KIND_PREDICATE ? SCALAR_PRED : scalar_of(KIND_UNTYPED, needed->bits);
    if (!type)
        return false;
    substitute(converter, operand, copy(converter, operand, type), "mov");
    return true;
}

// A special register where only an ordinary one will do. cvt reads it, but only into an integer.
static bool convert_special(Converter *converter, const Operand *operand, const IsaWord *needed)
{
    Arena *arena = converter->search->arena;
    unsigned mask_bits = converter->search->dialect->gpu->lane_mask_width;
    bool is_wide_mask = wide_mask_registers(operand->symbol->special->type, mask_bits) != 0;
    Scalar from =
        scalar_of(KIND_UNSIGNED, is_wide_mask ? mask_bits : scalar_bits(operand->symbol->type));
    bool is_float = needed->kind == KIND_FLOAT;
    if (!from || (!is_float && needed->bits <= scalar_bits(from)))
        return copy_to_register(converter, operand, needed);
    Scalar to = is_float ? scalar_find(slice_of(isa_text(needed->name)))
                         : scalar_of(KIND_UNSIGNED, needed->bits);
    if (!to)
        return false;
    const char *source =
        is_float ? copy(converter, operand, from) : operand_text(converter->search, operand);
    const char *temporary = declare_temporary(converter, to);
    add_statement(
        converter, false,
        string_format(arena, "%s %s, %s;", conversion(arena, to, from), temporary, source));
    substitute(converter, operand, temporary, "cvt");
    return true;
}

// A constant where only a register will do. mov would take a number for the bits of a float.
static bool convert_constant(Converter *converter, const Operand *operand, const IsaWord *needed)
{
    Search *search = converter->search;
    bool is_integer = operand->kind == OPERAND_INTEGER;
    if (needed->kind != KIND_FLOAT)
        return (is_integer || needed->kind == KIND_UNTYPED) &&
               copy_to_register(converter, operand, needed);
    const char *value = float_literal(search, operand);
    if (is_integer && (hexadecimal_digits(search, operand) || (value && !operand->integer)))
        return copy_to_register(converter, operand, needed);
    Scalar bits = scalar_of(KIND_UNTYPED, needed->bits);
    if (!value || !bits)
        return false;
    const char *type = isa_text(needed->name);
    const char *temporary = declare_temporary(converter, bits);
    // Both halves of a packed type get the value.
    const char *values =
        string_ends_with(type, "x2") ? string_format(search->arena, "%s, %s", value, value) : value;
    add_statement(converter, false,
                  string_format(search->arena,
                                needed->constants ? "mov.%s %s, %s;" : "cvt.rn.%s.f32 %s, %s;",
                                type, temporary, values));
    substitute(converter, operand, temporary, needed->constants ? "mov" : "cvt");
    return true;
}

static const IsaWord *needed_type(const Expectation *expected)
{
    for (uint32_t i = 0; expected->shape == ISA_SHAPE_CHOICE && i < expected->item_count; i++)
        if (expected->items[i].registers)
            return isa_word(expected->items[i].word);
    return expected->registers ? isa_word(expected->word) : NULL;
}

static bool convert(Converter *converter, const Fault *fault, uint8_t access)
{
    const Operand *operand = fault->operand;
    const IsaWord *needed = needed_type(fault->expected);
    if (!needed || operand->flags & (OPERAND_NEGATED | OPERAND_INVERTED))
        return false;
    bool is_input = !(access & OPERAND_WRITTEN);
    bool is_special =
        operand->kind == OPERAND_NAME && operand->symbol && operand->symbol->kind == SYMBOL_SPECIAL;
    if (fault->kind == FAULT_KIND && is_special)
        return is_input && convert_special(converter, operand, needed);
    if (fault->kind == FAULT_KIND && operand_is_constant(operand))
        return is_input && convert_constant(converter, operand, needed);
    Scalar found = operand->kind == OPERAND_NAME ? operand_register_type(operand) : SCALAR_NONE;
    if ((fault->kind != FAULT_WIDTH && fault->kind != FAULT_TYPE) || !found)
        return false;
    if (found == SCALAR_PRED || needed->kind == KIND_PREDICATE)
        return is_input && convert_truth(converter, operand, needed);
    return convert_register(converter, operand, needed, access);
}

static const IsaWord *last_type(const Instruction *instruction)
{
    Opcode opcode = opcode_of(instruction);
    for (unsigned i = opcode.count; i-- > 0;)
        if (isa_word(opcode.modifiers[i].word)->order == ISA_TYPE_ORDER)
            return isa_word(opcode.modifiers[i].word);
    return isa_word(0);
}

// From a valid type, only to another width of the same sort that needs no more conversions.
static bool is_worth_retyping(const Converter *converter, const Diagnosis *retyped)
{
    const IsaWord *from = converter->written_type;
    const IsaWord *to = last_type(retyped->instruction);
    return retyped->misses.items[0]->faults.count <= converter->search->wrong_operands &&
           from->kind == to->kind && from->bits != to->bits && !strchr(isa_text(from->name), 'x');
}

// What follows such an instruction cannot tell whether it has run.
static bool writes_its_guard(const Instruction *instruction, const Signature *signature)
{
    const Parameter *parameter = signature->parameters;
    LIST_EACH (const Operand, operand, instruction->guard ? instruction->operands : NULL)
        if (parameter++->flags & OPERAND_WRITTEN && operand->name == instruction->guard->name)
            return true;
    return false;
}

static bool delays_results(const Diagnosis *diagnosis, const Miss *miss)
{
    IsaContext context = miss_context(diagnosis, miss);
    return isa_effects(miss->form->deeds, &context) & EFFECT(DELAYS_RESULTS);
}

static void propose(Converter *converter)
{
    Arena *arena = converter->search->arena;
    converter->repair.action =
        string_format(arena, "pass %s through %s", string_join(arena, &converter->converted, "and"),
                      converter->means);
    repair_propose(converter->search, &converter->repair);
}

void repair_by_conversion(Search *search, Variant opcode, const Diagnosis *diagnosis)
{
    const Miss *miss = diagnosis->misses.items[0];
    // The new type and its conversions are one change, so the type costs less than usual.
    unsigned opcode_cost = opcode.cost >= COST_REPLACE ? opcode.cost - COST_REPLACE : opcode.cost;
    Converter converter = {
        search, {opcode, opcode_cost + COST_CONVERSION}, last_type(search->instruction)};
    if (!miss->faults.count || miss->faults.total > miss->faults.count)
        return;
    if (opcode.cost && ((search->wrong_operands && !is_worth_retyping(&converter, diagnosis)) ||
                        !may_convert(search->instruction, converter.written_type,
                                     last_type(diagnosis->instruction))))
        return;
    for (const Fault *fault = miss->faults.items; fault < miss->faults.items + miss->faults.count;
         fault++)
        if (!fault->expected ||
            !convert(&converter, fault, miss->signature->parameters[fault->position].flags))
            return;
    if (converter.repair.after.count &&
        (writes_its_guard(search->instruction, miss->signature) || delays_results(diagnosis, miss)))
        return;
    // A copy with a conversion is just that conversion.
    uint32_t known = search->repairs.count;
    if (miss->form->operation == ISA_COPIES && converter.conversion && miss->faults.count == 1 &&
        !opcode.cost)
        repair_propose(search, &(Repair){{converter.conversion, COST_REPLACE, .is_retyping = true},
                                         COST_CONVERSION});
    if (search->repairs.count == known)
        propose(&converter);
}

void repair_guard(Search *search, Variant opcode)
{
    // The guard's span may hold its @ and !, which stay.
    Operand name = *search->instruction->guard;
    name.span.start = name.span.end - name.name->length;
    Converter converter = {search, {opcode, COST_CONVERSION}};
    if (name.symbol->kind == SYMBOL_REGISTER && scalar_kind(name.symbol->type) != KIND_FLOAT &&
        convert_truth(&converter, &name, isa_word(isa_find_word(slice_of("pred")))))
        propose(&converter);
}

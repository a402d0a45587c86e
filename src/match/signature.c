// Evaluates a form's `args` lines for one choice of modifiers. That gives a Signature for each
// combination of optional operands.
#include "match/signature.h"

typedef struct {
    Arena *arena;
    const IsaContext *context;
    uint32_t unsettled;
    bool is_written;
} Resolver;

static bool is_unsettled(const Resolver *resolver, IsaExprId id)
{
    return isa_expr(id)->slots & resolver->unsettled;
}

// A wider register must be of the type's own sort, or else one of the two must be untyped.
static ScalarSet wider_registers(const IsaWord *type)
{
    ScalarSet registers = 0;
    for (Scalar scalar = SCALAR_B8; scalar <= SCALAR_F64; scalar++) {
        bool is_integer = scalar_kind(scalar) != KIND_FLOAT || scalar == SCALAR_F16X2;
        bool is_akin = type->kind == KIND_FLOAT ? scalar_kind(scalar) == KIND_UNTYPED : is_integer;
        if (scalar_bits(scalar) > type->bits && (is_akin || type->kind == KIND_UNTYPED))
            registers |= 1U << scalar;
    }
    return registers;
}

static bool is_lane_mask(IsaWordId type)
{
    return string_equals(isa_word_name(type), "lanemask");
}

ScalarSet wide_mask_registers(IsaWordId type, int64_t bits)
{
    if (bits <= isa_word(type)->bits || !is_lane_mask(type))
        return 0;
    unsigned width = (unsigned)bits;
    return 1U << scalar_of(KIND_UNTYPED, width) | 1U << scalar_of(KIND_UNSIGNED, width) |
           1U << scalar_of(KIND_SIGNED, width);
}

bool expects_lane_mask(const Expectation *expected)
{
    const Expectation *value = expectation_find(expected, ISA_SHAPE_VALUE);
    return value && is_lane_mask(value->word);
}

// A 32-bit mask still matches. The wave rules report it, with the severity that the profile gives.
static void widen_lane_mask(const Resolver *resolver, Expectation *expected)
{
    ScalarSet wide =
        wide_mask_registers(expected->word, resolver->context->facts[ISA_FACT_LANE_MASK_BITS]);
    if (!wide)
        return;
    expected->quirk = arena_copy(resolver->arena, expected, sizeof *expected);
    expected->registers = wide;
}

static Expectation resolve(const Resolver *resolver, const IsaKind *kind);

static void resolve_items(const Resolver *resolver, Expectation *expected)
{
    Expectation *items = ARENA_NEW_ARRAY(resolver->arena, Expectation, expected->kind->items.count);
    expected->items = items;
    ISA_EACH (IsaKind, item, kinds, expected->kind->items) {
        if (!is_unsettled(resolver, item->when) && !isa_evaluate(item->when, resolver->context))
            continue;
        if (item->flags & ISA_FLAG_QUIRK) {
            Expectation *quirk = ARENA_NEW(resolver->arena, Expectation);
            *quirk = resolve(resolver, item);
            quirk->quirk = expected->quirk;
            expected->quirk = quirk;
            continue;
        }
        Expectation *resolved = &items[expected->item_count++];
        *resolved = resolve(resolver, item);
        if (expected->shape == ISA_SHAPE_CHOICE) {
            expected->registers |= resolved->registers;
            expected->constants |= resolved->constants;
        }
    }
}

static Expectation resolve(const Resolver *resolver, const IsaKind *kind)
{
    Expectation expected = {.kind = kind, .shape = kind->shape};
    if (is_unsettled(resolver, kind->argument))
        return (Expectation){.kind = kind, .shape = ISA_SHAPE_ANYTHING};
    int64_t argument = kind->argument ? isa_evaluate(kind->argument, resolver->context) : 0;
    if (isa_expr(kind->argument)->is_word)
        expected.word = (IsaWordId)argument;
    else
        expected.count = (uint32_t)argument;

    const IsaWord *type = isa_word(expected.word);
    if (kind->shape == ISA_SHAPE_WIDE)
        expected.registers = wider_registers(type);
    if (kind->shape == ISA_SHAPE_WIDE || kind->shape == ISA_SHAPE_VALUE ||
        kind->shape == ISA_SHAPE_REGISTER)
        expected.registers |= type->registers;
    if (kind->shape == ISA_SHAPE_WIDE || kind->shape == ISA_SHAPE_VALUE ||
        kind->shape == ISA_SHAPE_CONSTANT)
        expected.constants = resolver->is_written ? 0 : type->constants;
    widen_lane_mask(resolver, &expected);
    if (kind->items.count)
        resolve_items(resolver, &expected);
    if (kind->shape != ISA_SHAPE_CHOICE || expected.item_count != 1)
        return expected;
    Expectation only = expected.items[0];
    only.quirk = expected.quirk;
    return only;
}

typedef struct {
    Parameter items[ISA_MAX_OPERANDS];
    uint32_t count;
    uint32_t optional; // a bit for each item
} Candidates;

static void resolve_line(Candidates *candidates, Resolver *resolver, IsaRange operands)
{
    ISA_EACH (IsaOperand, operand, operands, operands) {
        bool is_uncertain = is_unsettled(resolver, operand->condition);
        if (!is_uncertain && !isa_evaluate(operand->condition, resolver->context))
            continue;
        if (operand->is_optional || is_uncertain)
            candidates->optional |= 1U << candidates->count;
        resolver->is_written = operand->is_written;
        candidates->items[candidates->count++] = (Parameter){
            .expected = resolve(resolver, &isa.kinds.items[operand->kind]),
            .operand = operand,
            .flags = (operand->is_piped ? OPERAND_PIPED : 0) |
                     (operand->is_read ? OPERAND_READ : 0) |
                     (operand->is_written ? OPERAND_WRITTEN : 0),
        };
    }
}

static Signature signature_without(Arena *arena, const Candidates *candidates, uint32_t omitted)
{
    Parameter *parameters = ARENA_NEW_ARRAY(arena, Parameter, candidates->count);
    Signature signature = {.parameters = parameters};
    for (uint32_t i = 0; i < candidates->count; i++)
        if (!(omitted >> i & 1))
            parameters[signature.count++] = candidates->items[i];
    signature.is_call = signature.count && parameters[0].expected.shape == ISA_SHAPE_CALL;
    return signature;
}

Signatures signatures_resolve(Arena *arena, const IsaForm *form, const IsaContext *context,
                              uint32_t unsettled)
{
    Signatures signatures = {0};
    Resolver resolver = {.arena = arena, .context = context, .unsettled = unsettled};
    ISA_EACH (IsaRange, operands, signatures, form->signatures) {
        Candidates candidates;
        candidates.count = candidates.optional = 0;
        resolve_line(&candidates, &resolver, *operands);
        // Counts down through the subsets of the optional operands, so the shortest comes first.
        for (uint32_t omitted = candidates.optional;;
             omitted = (omitted - 1) & candidates.optional) {
            VECTOR_PUSH(arena, &signatures, signature_without(arena, &candidates, omitted));
            if (!omitted)
                break;
        }
    }
    return signatures;
}

const Expectation *expectation_find(const Expectation *expected, IsaShape shape)
{
    if (expected->shape == shape)
        return expected;
    for (uint32_t i = 0; expected->shape == ISA_SHAPE_CHOICE && i < expected->item_count; i++)
        if (expected->items[i].shape == shape)
            return &expected->items[i];
    return NULL;
}

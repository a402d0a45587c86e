#include "isa/scalar.h"

static const struct {
    char name[sizeof "samplerref"];
    uint8_t bits;
    TypeKind kind;
} SCALARS[SCALAR_COUNT] = {
    [SCALAR_NONE] = {"", 0, KIND_OPAQUE},
    [SCALAR_PRED] = {"pred", 1, KIND_PREDICATE},
    [SCALAR_B8] = {"b8", 8, KIND_UNTYPED},
    [SCALAR_B16] = {"b16", 16, KIND_UNTYPED},
    [SCALAR_B32] = {"b32", 32, KIND_UNTYPED},
    [SCALAR_B64] = {"b64", 64, KIND_UNTYPED},
    [SCALAR_B128] = {"b128", 128, KIND_UNTYPED},
    [SCALAR_U8] = {"u8", 8, KIND_UNSIGNED},
    [SCALAR_U16] = {"u16", 16, KIND_UNSIGNED},
    [SCALAR_U32] = {"u32", 32, KIND_UNSIGNED},
    [SCALAR_U64] = {"u64", 64, KIND_UNSIGNED},
    [SCALAR_S8] = {"s8", 8, KIND_SIGNED},
    [SCALAR_S16] = {"s16", 16, KIND_SIGNED},
    [SCALAR_S32] = {"s32", 32, KIND_SIGNED},
    [SCALAR_S64] = {"s64", 64, KIND_SIGNED},
    [SCALAR_F16] = {"f16", 16, KIND_FLOAT},
    [SCALAR_F32] = {"f32", 32, KIND_FLOAT},
    [SCALAR_F64] = {"f64", 64, KIND_FLOAT},
    [SCALAR_F16X2] = {"f16x2", 32, KIND_FLOAT},
    [SCALAR_TEXREF] = {"texref", 64, KIND_OPAQUE},
    [SCALAR_SAMPLERREF] = {"samplerref", 64, KIND_OPAQUE},
    [SCALAR_SURFREF] = {"surfref", 64, KIND_OPAQUE},
};

static const char SPACES[SPACE_COUNT][sizeof "generic"] = {
    [SPACE_NONE] = "generic", [SPACE_REG] = "reg",       [SPACE_SREG] = "sreg",
    [SPACE_CONST] = "const",  [SPACE_GLOBAL] = "global", [SPACE_LOCAL] = "local",
    [SPACE_PARAM] = "param",  [SPACE_SHARED] = "shared", [SPACE_TEX] = "tex",
};

const char *scalar_name(Scalar scalar)
{
    return SCALARS[scalar].name;
}

unsigned scalar_bits(Scalar scalar)
{
    return SCALARS[scalar].bits;
}

TypeKind scalar_kind(Scalar scalar)
{
    return SCALARS[scalar].kind;
}

Scalar scalar_find(Slice name)
{
    for (Scalar scalar = SCALAR_PRED; scalar < SCALAR_COUNT; scalar++)
        if (slice_is(name, SCALARS[scalar].name))
            return scalar;
    return SCALAR_NONE;
}

Scalar scalar_of(TypeKind kind, unsigned bits)
{
    for (Scalar scalar = SCALAR_PRED; scalar < SCALAR_COUNT; scalar++)
        if (SCALARS[scalar].kind == kind && SCALARS[scalar].bits == bits && scalar != SCALAR_F16X2)
            return scalar;
    return SCALAR_NONE;
}

const char *space_name(Space space)
{
    return SPACES[space];
}

Space space_find(Slice name)
{
    for (Space space = SPACE_REG; space < SPACE_COUNT; space++)
        if (slice_is(name, SPACES[space]))
            return space;
    return SPACE_NONE;
}

// What declarations are made of: the types of registers and variables, and the state spaces.
#ifndef PTXTIDY_ISA_SCALAR_H
#define PTXTIDY_ISA_SCALAR_H

#include "base/text.h"

typedef enum {
    SCALAR_NONE,
    SCALAR_PRED,
    SCALAR_B8,
    SCALAR_B16,
    SCALAR_B32,
    SCALAR_B64,
    SCALAR_B128,
    SCALAR_U8,
    SCALAR_U16,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_S8,
    SCALAR_S16,
    SCALAR_S32,
    SCALAR_S64,
    SCALAR_F16,
    SCALAR_F16X2,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_TEXREF,
    SCALAR_SAMPLERREF,
    SCALAR_SURFREF,
    SCALAR_COUNT,
} Scalar;

typedef enum {
    KIND_OPAQUE,
    KIND_PREDICATE,
    KIND_UNTYPED,
    KIND_UNSIGNED,
    KIND_SIGNED,
    KIND_FLOAT,
} TypeKind;

typedef enum {
    SPACE_NONE, // of an address: generic
    SPACE_REG,
    SPACE_SREG,
    SPACE_CONST,
    SPACE_GLOBAL,
    SPACE_LOCAL,
    SPACE_PARAM,
    SPACE_SHARED,
    SPACE_TEX,
    SPACE_COUNT,
} Space;

// Names have no leading dot. A search that fails gives SCALAR_NONE or SPACE_NONE.
const char *scalar_name(Scalar scalar);
unsigned scalar_bits(Scalar scalar);
TypeKind scalar_kind(Scalar scalar);
Scalar scalar_find(Slice name);
Scalar scalar_of(TypeKind kind, unsigned bits);

const char *space_name(Space space);
Space space_find(Slice name);

static inline bool kind_is_integer(TypeKind kind)
{
    return kind == KIND_SIGNED || kind == KIND_UNSIGNED;
}

// A PTX ISA version as major * 10 + minor: 92 is 9.2.
typedef unsigned PtxVersion;

// The arguments for "%u.%u".
#define VERSION_ARGS(version) (version) / 10, (version) % 10

// A set of targets, as the tables name one: sm_80 and all later, sm_100f's family, sm_90a alone.
typedef struct {
    uint16_t number;
    char suffix; // 'a', 'f' or 0
} Architecture;

#endif

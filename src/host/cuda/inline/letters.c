#include "host/cuda/inline/letters.h"

#include <assert.h>

static const struct RegisterClass {
    char letter;
    Scalar type; // of nvcc's register
    CTypeKind kind;
    const char *takes;
    const char *signed_cast, *unsigned_cast;
} CLASSES[] = {
    {'h', SCALAR_B16, CTYPE_INTEGER, "a 16-bit integer", "(short)", "(unsigned short)"},
    {'r', SCALAR_B32, CTYPE_INTEGER, "a 32-bit integer", "(int)", "(unsigned)"},
    {'l', SCALAR_B64, CTYPE_INTEGER, "a 64-bit integer or a pointer", "(long long)",
     "(unsigned long long)"},
    {'q', SCALAR_B128, CTYPE_INTEGER, "an __int128"},
    {'f', SCALAR_F32, CTYPE_FLOAT, "a float", "(float)", "(float)"},
    {'d', SCALAR_F64, CTYPE_FLOAT, "a double", "(double)", "(double)"},
};

static const struct RegisterClass *class_of(char letter)
{
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (CLASSES[i].letter == letter)
            return &CLASSES[i];
    return NULL;
}

Scalar letter_register_type(char letter, bool is_for_clang)
{
    Scalar type = class_of(letter) ? class_of(letter)->type : SCALAR_NONE;
    return type && is_for_clang ? scalar_of(KIND_UNTYPED, scalar_bits(type)) : type;
}

const char *letter_takes(char letter)
{
    assert(class_of(letter));
    return class_of(letter)->takes;
}

char letter_for_type(CType type)
{
    if (type.indirection)
        return 'l';
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (CLASSES[i].kind == type.kind && scalar_bits(CLASSES[i].type) == type.size * 8U)
            return CLASSES[i].letter;
    return '\0';
}

const char *letter_conversion(char letter, CType type, bool is_for_shared)
{
    assert(class_of(letter));
    if (type.indirection)
        return letter == 'r' && is_for_shared ? "(unsigned)__cvta_generic_to_shared" : NULL;
    if (type.kind == CTYPE_RECORD)
        return letter == 'h' && type.record && slice_ends_with(name_slice(type.record), "half")
                   ? "__half_as_ushort"
                   : NULL;
    if (type.kind == CTYPE_FLOAT && class_of(letter)->kind != CTYPE_FLOAT)
        return letter == 'r' && type.size == 4   ? "__float_as_uint"
               : letter == 'l' && type.size == 8 ? "__double_as_longlong"
                                                 : NULL;
    return type.is_unsigned ? class_of(letter)->unsigned_cast : class_of(letter)->signed_cast;
}

#include "diag/witness.h"

Witness *witness_copy(Arena *arena, const Witness *witness)
{
    if (!witness)
        return NULL;
    Witness *copy = arena_copy(arena, witness, sizeof *witness);
    copy->memory = string_copy(arena, witness->memory);
    if (witness->kind == WITNESS_RACE) {
        copy->race.earlier.thread = string_copy(arena, witness->race.earlier.thread);
        copy->race.later.thread = string_copy(arena, witness->race.later.thread);
    }
    return copy;
}

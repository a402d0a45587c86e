#include "machine/launch.h"

#include <errno.h>

#include "base/ascii.h"

// Takes a number off the front of `text`.
static bool read_number(const char **text, int base, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    if (!ascii_is_digit(**text))
        return false;
    *number = strtoull(*text, &end, base);
    *text = end;
    return !errno;
}

static bool read_shape(const char *text, uint64_t most, Shape *shape)
{
    uint64_t sizes[3] = {1, 1, 1};
    for (unsigned i = 0; i == 0 || *text; i++) {
        if (i == COUNT_OF(sizes) || (i && *text != ',' && *text != 'x'))
            return false;
        text += i ? 1 + strspn(text + 1, " ") : 0;
        if (!read_number(&text, 10, &sizes[i]) || !sizes[i] || sizes[i] > most)
            return false;
    }
    *shape = (Shape){(uint32_t)sizes[0], (uint32_t)sizes[1], (uint32_t)sizes[2]};
    return shape_count(*shape) <= most;
}

static const char *set_parameter(Arena *arena, Launch *launch, const char *text)
{
    Slice value = slice_of(text);
    Slice name = slice_trim(slice_split(&value, '='));
    const char *digits = slice_copy(arena, slice_trim(value));
    bool is_negative = *digits == '-';
    digits += is_negative;
    GivenParameter parameter = {slice_copy(arena, name)};
    int base = string_starts_with(digits, "0x") ? 16 : 10;
    if (!name.length || !read_number(&digits, base, &parameter.value) || *digits)
        return string_format(arena,
                             "a parameter is given as NUMBER=VALUE or NAME=VALUE with a "
                             "whole number for its value, as in 2=1024, not as \"%s\"",
                             text);
    parameter.value = is_negative ? -parameter.value : parameter.value;
    VECTOR_UNSHARE(arena, &launch->parameters);
    VECTOR_PUSH(arena, &launch->parameters, parameter);
    return NULL;
}

const char *launch_set(Arena *arena, Launch *launch, const char *key, const char *text,
                       const char *origin)
{
    if (string_equals(key, "param"))
        return set_parameter(arena, launch, text);
    if (string_equals(key, "shared")) {
        uint64_t bytes = 0;
        const char *rest = text;
        if (!read_number(&rest, 10, &bytes) || *rest || bytes > MAX_SHARED_BYTES)
            return string_format(arena,
                                 "dynamic shared memory is a number of bytes up to %d, not \"%s\"",
                                 MAX_SHARED_BYTES, text);
        launch->shared = (uint32_t)bytes;
        launch->shared_origin = origin;
        return NULL;
    }
    bool is_block = string_equals(key, "block");
    unsigned most = is_block ? MAX_THREADS : MAX_CLUSTER_BLOCKS;
    Shape shape;
    if (!read_shape(text, most, &shape))
        return string_format(arena, "a %s is X, X,Y or X,Y,Z with 1 to %u %s in all, not \"%s\"",
                             key, most, is_block ? "threads" : "blocks", text);
    *(is_block ? &launch->block : &launch->cluster) = shape;
    *(is_block ? &launch->block_origin : &launch->cluster_origin) = origin;
    return NULL;
}

void launch_complete(Arena *arena, Launch *launch, const Launch *fallback)
{
    if (!launch->block_origin) {
        launch->block = fallback->block;
        launch->block_origin = fallback->block_origin;
    }
    if (!launch->cluster_origin) {
        launch->cluster = fallback->cluster;
        launch->cluster_origin = fallback->cluster_origin;
    }
    if (!launch->shared_origin) {
        launch->shared = fallback->shared;
        launch->shared_origin = fallback->shared_origin;
    }
    Launch own = *launch;
    launch->parameters = fallback->parameters;
    VECTOR_UNSHARE(arena, &launch->parameters);
    VECTOR_EACH (const GivenParameter, parameter, &own.parameters)
        VECTOR_PUSH(arena, &launch->parameters, *parameter);
}

const char *shape_text(Arena *arena, Shape shape)
{
    if (shape.z > 1)
        return string_format(arena, "%ux%ux%u", shape.x, shape.y, shape.z);
    return shape.y > 1 ? string_format(arena, "%ux%u", shape.x, shape.y)
                       : string_format(arena, "%u", shape.x);
}

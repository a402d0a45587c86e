// The standard types and the few macros that every layer uses.
#ifndef PTXTIDY_BASE_COMMON_H
#define PTXTIDY_BASE_COMMON_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Walks a list that is linked through `next`.
#define LIST_EACH(Type, node, first) for (Type *node = (first); node; node = node->next)

// A binary search. `is_before` is about `index`, and holds for some first part of the `count`
// items. `found` becomes the length of that part.
#define BISECT(found, count, index, is_before)                                                     \
    do {                                                                                           \
        (found) = 0;                                                                               \
        for (uint32_t bisect_end = (count); (found) < bisect_end;) {                               \
            uint32_t index = (found) + (bisect_end - (found)) / 2;                                 \
            if (is_before)                                                                         \
                (found) = (index) + 1;                                                             \
            else                                                                                   \
                bisect_end = (index);                                                              \
        }                                                                                          \
    } while (0)

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
// For the few loops that every statement passes through. Their steps are so short that calls would
// cost a tenth of the time.
#define INLINE_CALLEES __attribute__((flatten))
#else
#define PRINTF_LIKE(format_index)
#define INLINE_CALLEES
#endif

#endif

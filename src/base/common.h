// The standard types and the few macros that every layer uses.
#ifndef PTXTIDY_BASE_COMMON_H
#define PTXTIDY_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Walks a list that is linked through `next`.
#define LIST_EACH(Type, node, first) for (Type *node = (first); node; node = node->next)

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

#endif

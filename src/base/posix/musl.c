// clang turns a memcmp() for equality into bcmp(), which musl does byte by byte. Mangled names
// are long, so the self-contained program has this one in its place.
#include <stdint.h>
#include <string.h>

int bcmp(const void *first, const void *second, size_t size);

int bcmp(const void *first, const void *second, size_t size)
{
    const char *a = first, *b = second;
    size_t at = 0;
    for (uint64_t x, y; size - at >= sizeof x; at += sizeof x) {
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        if (x != y)
            return 1;
    }
    while (at < size && a[at] == b[at])
        at++;
    return at < size;
}

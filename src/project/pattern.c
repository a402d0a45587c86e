#include "project/pattern.h"

#include "base/os.h"

enum { LONGEST_NAME = 255 };

static bool name_matches(Slice pattern, Slice name)
{
    char pattern_string[LONGEST_NAME + 1] = {0};
    char name_string[LONGEST_NAME + 1] = {0};
    memcpy(pattern_string, pattern.bytes, MIN(pattern.length, LONGEST_NAME));
    memcpy(name_string, name.bytes, MIN(name.length, LONGEST_NAME));
    return os_matches(pattern_string, name_string);
}

// After a mismatch only the last ** needs to take one more name, so the time stays quadratic.
bool pattern_matches_path(const char *pattern, const char *path)
{
    Slice wanted = slice_of(pattern);
    Slice rest = slice_of(path);
    if (slice_ends_with(wanted, "/"))
        wanted.length--;
    bool may_retry = !memchr(wanted.bytes, '/', wanted.length);
    Slice retry_wanted = wanted;
    Slice retry_rest = rest;
    while (wanted.length) {
        Slice part = slice_split(&wanted, '/');
        if (!part.length || slice_is(part, "."))
            continue;
        if (slice_is(part, "**")) {
            may_retry = true;
            retry_wanted = wanted;
            retry_rest = rest;
        } else if (!rest.length || !name_matches(part, slice_split(&rest, '/'))) {
            if (!may_retry || !retry_rest.length)
                return false;
            slice_split(&retry_rest, '/');
            wanted = retry_wanted;
            rest = retry_rest;
        }
    }
    return true;
}

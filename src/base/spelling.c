#include "base/spelling.h"

enum { LONGEST_WORD = 127, LETTERS_PER_EDIT = 3, MOST_EDITS = 3 };

static int lower(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static unsigned change_cost(char a, char b)
{
    if (a == b)
        return 0;
    return lower(a) == lower(b) ? 1 : SPELLING_EDIT;
}

// The optimal string alignment distance, three rows at a time.
static unsigned edit_cost(Slice a, Slice b)
{
    unsigned rows[3][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        const unsigned *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (unsigned)(i + j) * SPELLING_EDIT;
                continue;
            }
            unsigned cost = above[j - 1] + change_cost(a.bytes[i - 1], b.bytes[j - 1]);
            cost = MIN(cost, MIN(above[j], row[j - 1]) + SPELLING_EDIT);
            if (i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                a.bytes[i - 2] == b.bytes[j - 1])
                cost = MIN(cost, two_above[j - 2] + SPELLING_EDIT);
            row[j] = cost;
        }
    }
    return rows[a.length % 3][b.length];
}

static bool differ_in_case_only(Slice a, Slice b)
{
    for (size_t i = 0; i < a.length && i < b.length; i++)
        if (lower(a.bytes[i]) != lower(b.bytes[i]))
            return false;
    return a.length == b.length;
}

unsigned spelling_distance(Slice written, Slice candidate)
{
    if (differ_in_case_only(written, candidate))
        return slice_equals(written, candidate) ? 0 : 1;
    size_t longer = MAX(written.length, candidate.length);
    size_t edits = MIN(MAX(longer / LETTERS_PER_EDIT, 1), MOST_EDITS);
    if (longer < 2 || longer > LONGEST_WORD ||
        longer - MIN(written.length, candidate.length) > edits)
        return SPELLING_UNRELATED;
    unsigned cost = edit_cost(written, candidate);
    return cost / SPELLING_EDIT <= edits ? cost : SPELLING_UNRELATED;
}

bool nearest_offer(Nearest *nearest, const char *candidate)
{
    unsigned distance = spelling_distance(nearest->written, slice_of(candidate));
    if (distance >= (nearest->best ? nearest->distance : SPELLING_UNRELATED))
        return false;
    nearest->best = candidate;
    nearest->distance = distance;
    return true;
}

#include "diag/patch.h"

#include <limits.h>

// An insertion claims its gap; a replacement its bytes and the gaps between them. Both ends count.
typedef struct {
    size_t first, last;
} Claim;

static Claim claim_of(Span span)
{
    size_t start = 2 * (size_t)span.start;
    return span.start == span.end ? (Claim){start, start}
                                  : (Claim){start + 1, 2 * (size_t)span.end - 1};
}

static bool is_free(const Patch *patch, Claim claim)
{
    for (size_t cell = claim.first; cell <= claim.last; cell++)
        if (patch->claimed[cell / CHAR_BIT] >> cell % CHAR_BIT & 1)
            return false;
    return true;
}

static void take(Patch *patch, Claim claim)
{
    for (size_t cell = claim.first; cell <= claim.last; cell++)
        patch->claimed[cell / CHAR_BIT] |= (uint8_t)(1U << cell % CHAR_BIT);
}

static Slice spell(const Patch *patch, const Edit *edit)
{
    Span span = edit->location.span;
    return slice_of(string_format(patch->arena, "%u %u %s;", span.start, span.end, edit->text));
}

static bool is_taken(const Patch *patch, const Edit *edit)
{
    return edit->location.source == patch->source && names_find(&patch->taken, spell(patch, edit));
}

static bool fits(const Patch *patch, const Edit *edit)
{
    Span span = edit->location.span;
    if (edit->location.source != patch->source || span.start > span.end ||
        span.end > patch->source->size)
        return false;
    // Two moves of one statement would share its removal, and leave two copies of it.
    return is_free(patch, claim_of(span)) || (*edit->text && is_taken(patch, edit));
}

static bool has_all_edits(const Patch *patch, const Fix *fix)
{
    VECTOR_EACH (const Edit, edit, &fix->edits)
        if (!is_taken(patch, edit))
            return false;
    return true;
}

bool patch_add(Patch *patch, const Fix *fix)
{
    if (!patch->claimed) {
        size_t cells = 2 * (size_t)patch->source->size + 1;
        patch->claimed = arena_allocate_zeroed(patch->arena, cells / CHAR_BIT + 1);
        patch->taken.arena = patch->arena;
    }
    VECTOR_EACH (const Edit, edit, &fix->edits)
        if (!fits(patch, edit))
            return has_all_edits(patch, fix);
    VECTOR_EACH (const Edit, edit, &fix->edits) {
        Slice spelling = spell(patch, edit);
        if (names_find(&patch->taken, spelling))
            continue;
        names_intern(&patch->taken, spelling);
        take(patch, claim_of(edit->location.span));
        // Two insertions of one fix at one point keep their order by becoming one.
        Edit *last = patch->edits.count ? VECTOR_LAST(&patch->edits) : NULL;
        if (last && edit_compare(last, edit) == 0)
            last->text = string_format(patch->arena, "%s%s", last->text, edit->text);
        else
            VECTOR_PUSH(patch->arena, &patch->edits, *edit);
    }
    return true;
}

int edit_compare(const void *first, const void *second)
{
    return span_compare(((const Edit *)first)->location.span,
                        ((const Edit *)second)->location.span);
}

static void keep(const Patch *patch, Span span, Text *text, Runs *kept)
{
    if (span.start >= span.end)
        return;
    VECTOR_PUSH(patch->arena, kept,
                (Run){span.start, (uint32_t)text->length, span.end - span.start});
    text_append(text, source_exact_slice(patch->source, span));
}

Source *patch_apply(Patch *patch, Runs *kept)
{
    const Source *old = patch->source;
    VECTOR_SORT(&patch->edits, edit_compare);
    size_t capacity = (size_t)old->size + SOURCE_PADDING;
    VECTOR_EACH (const Edit, edit, &patch->edits)
        capacity += strlen(edit->text);
    Text text = {patch->arena, arena_allocate(patch->arena, capacity), 0, capacity};

    *kept = (Runs){0};
    uint32_t done = 0;
    VECTOR_EACH (const Edit, edit, &patch->edits) {
        assert(edit->location.span.end <= old->size);
        keep(patch, (Span){done, edit->location.span.start}, &text, kept);
        text_append_string(&text, edit->text);
        done = MAX(done, edit->location.span.end);
    }
    keep(patch, (Span){done, old->size}, &text, kept);

    Source *edited = source_adopt(old->path, text);
    edited->encoding = old->encoding;
    return edited;
}

static uint32_t runs_starting_before(const Runs *kept, uint32_t offset)
{
    uint32_t count;
    BISECT(count, kept->count, i, kept->items[i].old_start < offset);
    return count;
}

static uint32_t follow_start(const Runs *kept, uint32_t offset)
{
    uint32_t count = runs_starting_before(kept, offset);
    if (!count)
        return 0;
    const Run *run = &kept->items[count - 1];
    return run->new_start + MIN(offset - run->old_start, run->length);
}

static uint32_t follow_end(const Runs *kept, uint32_t offset, uint32_t new_size)
{
    uint32_t count = runs_starting_before(kept, offset);
    const Run *run = count ? &kept->items[count - 1] : NULL;
    if (run && offset - run->old_start < run->length)
        return run->new_start + offset - run->old_start;
    return count < kept->count ? kept->items[count].new_start : new_size;
}

Span runs_follow(const Runs *kept, Span old, uint32_t new_size)
{
    return (Span){follow_start(kept, old.start), follow_end(kept, old.end, new_size)};
}

Runs runs_compose(Arena *arena, const Runs *first, const Runs *second)
{
    Runs both = {0};
    for (uint32_t i = 0, j = 0; i < first->count && j < second->count;) {
        // These offsets are in the text between the two changes.
        const Run *early = &first->items[i];
        const Run *late = &second->items[j];
        uint32_t early_end = early->new_start + early->length;
        uint32_t start = MAX(early->new_start, late->old_start);
        uint32_t end = MIN(early_end, late->old_start + late->length);
        if (start < end)
            VECTOR_PUSH(arena, &both,
                        (Run){early->old_start + start - early->new_start,
                              late->new_start + start - late->old_start, end - start});
        if (end == early_end)
            i++;
        else
            j++;
    }
    return both;
}

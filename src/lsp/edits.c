#include "lsp/edits.h"

#include "report/json_value.h"

// A patch records the bytes that it kept, so each gap between them is an edit.
json_t *edits_between(Buffer *buffer, const Runs *kept, const Source *edited)
{
    json_t *edits = json_array();
    Run last = {0};
    for (uint32_t i = 0; i <= kept->count; i++) {
        Run next =
            i < kept->count ? kept->items[i] : (Run){buffer_span(buffer).end, edited->size, 0};
        Span old = {last.old_start + last.length, next.old_start};
        Slice text = source_slice(edited, (Span){last.new_start + last.length, next.new_start});
        if (old.end > old.start || text.length)
            edits = value_appended(edits, buffer_edit(buffer, old, text));
        last = next;
    }
    return edits;
}

json_t *edits_of_fix(Arena *arena, Buffer *buffer, const Fix *fix, const Source *source)
{
    VECTOR_EACH (const Edit, edit, &fix->edits)
        if (edit->location.source != source)
            return NULL;
    if (!fix->edits.count)
        return NULL;
    // Going through a patch settles the order of edits at one place just as --fix does.
    Patch patch = {.arena = arena_create_child(arena), .source = source};
    Runs kept;
    if (!patch_add(&patch, fix))
        return NULL;
    const Source *edited = patch_apply(&patch, &kept);
    json_t *edits = edits_between(buffer, &kept, edited);
    arena_destroy(patch.arena);
    return edits;
}

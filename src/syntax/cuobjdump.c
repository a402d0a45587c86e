// Finds the modules in the output of `cuobjdump -ptx`. Each follows a heading and some lines of
// `key = value`, and lasts until the next heading.
#include "syntax/parse.h"

static bool is_heading(Slice line)
{
    return (slice_starts_with(line, "Fatbin ") && slice_ends_with(line, " code:")) ||
           (slice_starts_with(line, "member ") && slice_ends_with(line, ":"));
}

static bool starts_ptx(Slice line)
{
    return line.length && strchr("./#", *line.bytes);
}

Spans syntax_find_modules(Arena *arena, const Source *source)
{
    Spans modules = {0};
    bool has_heading = false, awaits_ptx = false, is_in_module = false;
    for (Slice rest = {source->bytes, source->size}; rest.length;) {
        uint32_t offset = source->size - (uint32_t)rest.length;
        Slice line = slice_trim(slice_split(&rest, '\n'));
        if (is_heading(line)) {
            if (is_in_module)
                VECTOR_LAST(&modules)->end = offset;
            has_heading = true;
            awaits_ptx = slice_starts_with(line, "Fatbin ptx");
            is_in_module = false;
        } else if (line.length && !has_heading) {
            break;
        } else if (awaits_ptx && starts_ptx(line)) {
            VECTOR_PUSH(arena, &modules, (Span){offset, source->size});
            awaits_ptx = false;
            is_in_module = true;
        }
    }
    if (!modules.count)
        VECTOR_PUSH(arena, &modules, (Span){0, source->size});
    return modules;
}

// Splits the embedded tables into sections and rows. Their names hold colons, so they are no INI.
#include "manual/table.h"

#include <assert.h>

static const char *const TEXTS[] = {
    [TABLE_MODIFIERS] =
#include "manual/modifiers.inc"
        ,
    [TABLE_DIRECTIVES] =
#include "manual/directives.inc"
        ,
    [TABLE_CONSTANTS] =
#include "manual/constants.inc"
        ,
    [TABLE_FRAGMENTS] =
#include "manual/fragments.inc"
        ,
};

Sections table_read(Arena *arena, Table table)
{
    Sections sections = {0};
    for (Slice rest = slice_of(TEXTS[table]); rest.length;) {
        Slice line = slice_split(&rest, '\n');
        if (*line.bytes == '[') {
            Slice title = {line.bytes + 1, line.length - 2};
            VECTOR_PUSH(arena, &sections, (Section){slice_copy(arena, title)});
            continue;
        }
        Slice name = slice_trim(slice_split(&line, '='));
        assert(sections.count && line.length);
        Term row = {slice_copy(arena, name), slice_copy(arena, slice_trim(line))};
        VECTOR_PUSH(arena, &VECTOR_LAST(&sections)->rows, row);
    }
    return sections;
}

const char *section_value(const Section *section, const char *name)
{
    VECTOR_EACH (const Term, row, &section->rows)
        if (string_equals(row->name, name))
            return row->meaning;
    return NULL;
}

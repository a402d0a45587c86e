// The manual's own tables, from grammar/manual. They are read whenever a page needs them.
#ifndef PTXTIDY_MANUAL_TABLE_H
#define PTXTIDY_MANUAL_TABLE_H

#include "base/text.h"

typedef struct {
    const char *name; // "d" or ".type"
    const char *meaning;
} Term;

typedef VECTOR(Term) Terms;

typedef struct {
    const char *title;
    Terms rows;
} Section;

typedef VECTOR(Section) Sections;

typedef enum { TABLE_MODIFIERS, TABLE_DIRECTIVES, TABLE_CONSTANTS, TABLE_FRAGMENTS } Table;

Sections table_read(Arena *arena, Table table);
// The first row of that name, or NULL.
const char *section_value(const Section *section, const char *name);

#endif

// .file, .loc and .section, and the notes that lead from a diagnostic to the source behind it.
#ifndef PTXTIDY_CHECK_DEBUG_H
#define PTXTIDY_CHECK_DEBUG_H

#include "check/check.h"

typedef struct {
    uint32_t file, line, column;
    uint32_t unused; // a key must not end in a digit, which Names would split off
} SourcePoint;

// From `offset` on, the PTX comes from `point`. Both points are ids in Debug.points.
typedef struct {
    uint32_t offset;
    uint32_t point;
    uint32_t outermost; // where it was inlined in the end; otherwise `point` again
} Origin;

typedef struct {
    SourcePoint point;
    uint32_t outermost; // as of the latest .loc that named it
} KnownPoint;

typedef struct {
    uint32_t definition; // its offset, or 0
    bool is_wanted;
} SectionLabel;

typedef struct {
    Names point_keys, file_keys; // each serves as a set of numbers, with dense ids
    VECTOR(KnownPoint) points;
    VECTOR(FileDirective) files;
    VECTOR(Origin) origins;      // by offset
    VECTOR(SectionLabel) labels; // by Name.id, up to its capacity
    Identifiers wanted_labels;   // by function_name
    Span first_mark;
    bool has_section;
} Debug;

void debug_begin(Checker *checker);
void debug_check_file(Checker *checker, const FileDirective *file);
void debug_check_mark(Checker *checker, const Node *loc);
void debug_check_section(Checker *checker, const Node *section);
void debug_end_function(Checker *checker);
// Also adds the notes, since .file may come last.
void debug_end(Checker *checker, uint32_t first_diagnostic);

#endif

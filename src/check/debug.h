// .file, .loc and .section, and the notes that lead from a diagnostic to the source behind it.
#ifndef PTXTIDY_CHECK_DEBUG_H
#define PTXTIDY_CHECK_DEBUG_H

#include "base/map.h"
#include "check/check.h"

// From `offset` on, the PTX comes from `point`.
typedef struct Mark {
    uint32_t offset;
    SourcePoint point, caller;
    bool is_inlined; // at `caller`
    // The marks of the caller and of the outermost caller, or NULL. They are set only at need.
    const struct Mark *above, *outermost;
} Mark;

// Those of one function, in order.
typedef struct {
    Mark *items;
    uint32_t count;
    uint32_t end; // of the body
    Span name;    // of the function
    Span first;   // the numbers of the first
} Marks;

// An inlined_at whose place is not marked above it in its own function.
typedef struct {
    SourcePoint caller;
    Span span;
} PendingCaller;

typedef struct {
    uint32_t definition; // its offset, or 0
    bool is_wanted;
} SectionLabel;

typedef struct {
    Map files;            // FileDirectives by their numbers
    Map paths;            // likewise, as strings that outlast the checker
    Strings listed_paths; // those in their order
    VECTOR(Marks) functions;
    VECTOR(PendingCaller) pending_callers;
    VECTOR(SectionLabel) labels; // by Name.id, up to its capacity
    Identifiers wanted_labels;   // by function_name
    bool has_section;

    // Of the function being checked.
    VECTOR(Mark) marks;
    Span first_mark;
    Map points;       // a set, filled only when an inlined_at needs it
    uint32_t indexed; // the marks that are in it
} Debug;

void debug_check_file(Checker *checker, const FileDirective *file);
void debug_check_mark(Checker *checker, const Node *loc);
void debug_check_section(Checker *checker, const Node *section);
void debug_end_function(Checker *checker);
void debug_check_completeness(Checker *checker);
// Resolves the pending callers and gives the findings their frames. That has to wait for the end,
// since .file may come last.
void debug_trace_origins(Checker *checker, uint32_t first_diagnostic);

#endif

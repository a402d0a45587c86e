// Findings, with their notes and fixes. They outlive the syntax trees that they are about.
#ifndef PTXTIDY_DIAG_DIAGNOSTIC_H
#define PTXTIDY_DIAG_DIAGNOSTIC_H

#include "base/source.h"
#include "diag/rule.h"
#include "diag/witness.h"

typedef struct {
    Source *source; // NULL for a note that has no place
    Span span;
} Location;

// A place in the source that PTX was compiled from, as .loc gives it.
typedef struct {
    const char *path;
    uint32_t line, column; // the column is 0 if it is not known
} SourceFrame;

// The innermost place first, then each call that it was inlined at.
typedef VECTOR(SourceFrame) SourceFrames;

typedef struct {
    Location location;
    const char *message;
    bool is_help;   // advice on what to do, rather than context
    bool is_origin; // it only says where the finding was compiled from
    SourceFrames frames;
} Note;

typedef struct {
    Location location;
    const char *text;
} Edit;

// A fix is safe only when it cannot change what the author meant.
typedef enum { FIX_UNSAFE, FIX_SAFE } FixSafety;

typedef struct {
    Arena *arena;
    Source *source;
    const char *title; // an imperative, in lower case: "add .rn"
    FixSafety safety;
    bool is_rechecked;    // its maker has already checked the edited code
    bool changes_dialect; // it moves the module to another .version or .target
    Span reach; // where it could bring new errors, if that is more than the statement at fault
    VECTOR(Edit) edits;
} Fix;

typedef struct Diagnostic {
    Arena *arena;
    RuleId rule;
    Severity severity; // the rule's, unless its reporter lowers it
    Location location;
    VECTOR(Span) marks; // further places with the same fault, in the same statement
    const char *message;
    VECTOR(Note) notes;
    VECTOR(Fix *) fixes; // best first
    Strings targets;     // the profiles that it holds for

    // Findings with the same nonzero cause are shown as one, but suppressed one by one.
    uint32_t cause;
    VECTOR(struct Diagnostic *) repeats; // those that were folded into this one

    // Of a cost; otherwise 0.
    double factor;   // how many times the least that was possible
    uint64_t weight; // what a run wasted on it

    const Witness *witness; // of a race or a bank conflict, or NULL

    // In compiled PTX.
    SourceFrames frames;
    const char *function;       // the one that it is in, or NULL
    SourceFrame function_start; // its path is NULL if the function has no .loc
    uint32_t copies;      // once it stands at the source line: the findings in PTX that it is for
    bool is_from_machine; // it took a run of a kernel to find
} Diagnostic;

// Every finding is recorded. Which of them a user sees is decided after the check.
typedef struct {
    Arena *arena;
    Source *source; // what spans refer to
    VECTOR(Diagnostic *) found;
    // Set by whoever finds that the source cannot be checked at all: "it is a compressed file".
    // The file then counts as skipped, and its findings are dropped.
    const char *skip_cause;
} Diagnostics;

// A message names what was found and what is needed, in lower case and with no full stop.
Diagnostic *diag_report(Diagnostics *diagnostics, RuleId rule, Span span, const char *format, ...)
    PRINTF_LIKE(4);
// Likewise in any file.
Diagnostic *diag_report_at(Diagnostics *diagnostics, RuleId rule, Location location,
                           const char *format, ...) PRINTF_LIKE(4);
void diag_mark(Diagnostic *diagnostic, Span span);
void diag_note(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2);
void diag_note_at(Diagnostic *diagnostic, Span span, const char *format, ...) PRINTF_LIKE(3);
void note_at(Diagnostic *diagnostic, Location location, const char *message); // in any file
void diag_help(Diagnostic *diagnostic, const char *format, ...) PRINTF_LIKE(2);

// "kernel.cu:12:5, inlined at main.cu:40:9": the first and the last of `frames`, which has some.
const char *frames_describe(Arena *arena, const SourceFrames *frames);

// Of the findings from index `first` on, folds each into the first that has its cause.
void diag_fold_repeats(Diagnostics *diagnostics, uint32_t first);

Fix *diag_fix(Diagnostic *diagnostic, FixSafety safety, const char *format, ...) PRINTF_LIKE(3);
// Copies `text`. An empty span inserts it. The edits of one fix must not overlap.
void fix_replace(Fix *fix, Span span, const char *text);
// Takes the diagnostic's last fix back unless all its edits could be made.
void fix_keep_if(Diagnostic *diagnostic, bool is_complete);

#endif

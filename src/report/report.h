// Turns diagnostics into the output formats. A run's output is the format's opening, then each
// file's part with the format's separator between two, then the summary.
#ifndef PTXTIDY_REPORT_REPORT_H
#define PTXTIDY_REPORT_REPORT_H

#include "diag/diagnostic.h"

// A diagnostic to show, which may stand for later ones that say the same.
typedef struct {
    const Diagnostic *diagnostic;
    VECTOR(const Diagnostic *) repeats;
} Finding;

// How many it stands for, itself included.
static inline uint32_t finding_count(const Finding *finding)
{
    uint32_t count = MAX(finding->diagnostic->copies, 1);
    VECTOR_EACH (const Diagnostic *const, repeat, &finding->repeats)
        count += MAX((*repeat)->copies, 1);
    return count;
}

// Counts every diagnostic, whether it is shown or not.
typedef struct {
    size_t files, errors, warnings;
    size_t files_skipped;            // that were named, or hold asm, and were not read
    size_t modules;                  // in binaries, each of which is one file
    size_t omitted;                  // by the limit on each file, or on the run
    size_t safe_fixes, unsafe_fixes; // diagnostics that have one; the safe ones count first
    size_t fixed;
    size_t asm_statements, asm_skipped; // the first includes the second
    size_t kernels, kernels_skipped;    // likewise; those that the block machine was to run
    size_t missing_includes;
    size_t baselined;   // findings that a baseline hid, which count nowhere else
    RuleSet rules;      // those that found something
    size_t results;     // written so far, in a format that limits them
    bool is_incomplete; // something could not be checked at all
} Summary;

typedef struct {
    const char *path;
    VECTOR(Finding) findings;
    Summary summary;
} Report;

typedef struct {
    bool has_colour;
    bool lists_targets; // the run has several
} Style;

typedef struct {
    const char *name;
    const char *opening, *separator;
    void (*write_report)(Text *out, const Report *report, Style style);
    void (*write_summary)(Text *out, const Summary *summary, Style style); // or NULL
    // If not 0, the limit for a whole run, which takes the place of the default for each file.
    // Each result must then start a new line.
    size_t most_results;
} Format;

extern const Format FORMAT_TEXT, FORMAT_SHORT, FORMAT_JSON, FORMAT_SARIF, FORMAT_GITHUB,
    FORMAT_PTXAS;

// NULL if there is none.
const Format *format_find(const char *name);
Strings format_names(Arena *arena);

// Returns as much of a file's part as the run still has room for, and counts it in `total`.
Slice format_admit(const Format *format, Slice part, Summary *total);

enum { REPORT_DEFAULT_LIMIT = 20 };

// Folds repeats, then keeps at most `limit` findings, errors first. 0 keeps all, unfolded.
Report report_create(const Diagnostics *diagnostics, uint32_t limit);
// Only the second of those steps.
void report_limit(Report *report, uint32_t limit);
// For the summary of a module in a binary, which is no file and cannot be fixed.
void summary_count_as_module(Summary *summary);
// Adds the counts that belong to one file. Those of asm statements, kernels, includes and the
// baseline are the caller's to keep.
void summary_add(Summary *total, const Summary *part);

#endif

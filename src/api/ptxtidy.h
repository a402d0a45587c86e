/* libptxtidy checks NVIDIA PTX, with no CUDA toolkit.
 *
 *     ptxtidy *tidy = ptxtidy_create();
 *     ptxtidy_result *result;
 *     if (tidy && ptxtidy_set(tidy, "target", "sm_90a") == PTXTIDY_OK &&
 *         ptxtidy_check(tidy, "kernel.ptx", text, size, &result) == PTXTIDY_OK) {
 *         fputs(ptxtidy_result_text(result), stderr);
 *         ptxtidy_result_destroy(result);
 *     }
 *     ptxtidy_destroy(tidy);
 *
 * The library never prints or exits, and has no global state. Once a ptxtidy is set up, any number
 * of threads may check with it at once. A result never changes, and may outlive its ptxtidy. All
 * that is reached through a result lives as long as the result. An index past the end gives NULL.
 */
#ifndef PTXTIDY_H
#define PTXTIDY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ptxtidy ptxtidy;
typedef struct ptxtidy_result ptxtidy_result;
typedef struct ptxtidy_diagnostic ptxtidy_diagnostic;
typedef struct ptxtidy_fix ptxtidy_fix;

typedef enum {
    PTXTIDY_OK,
    PTXTIDY_NO_MEMORY,
    PTXTIDY_BAD_OPTION, /* ptxtidy_problem() says why */
    PTXTIDY_TOO_LARGE   /* a text may have up to 2 GB */
} ptxtidy_status;

typedef enum { PTXTIDY_NOTE, PTXTIDY_WARNING, PTXTIDY_ERROR } ptxtidy_severity;

/* Lines and columns count from 1, columns in characters. Ends are exclusive. */
typedef struct {
    const char *file;  /* NULL for a note that has no place */
    size_t start, end; /* in bytes; for UTF-16, in the bytes of its UTF-8 form */
    unsigned line, column, end_line, end_column;
} ptxtidy_place;

/* A note and its place, or an edit's new text and the place that it replaces. */
typedef struct {
    const char *text;
    ptxtidy_place place;
} ptxtidy_passage;

const char *ptxtidy_version(void);

/* NULL if there is no memory. Both destroy functions take NULL. */
ptxtidy *ptxtidy_create(void);
void ptxtidy_destroy(ptxtidy *tidy);

/* Sets the command's long option of that name: "target", "cuda", "enable" and "disable"; for the
 * launch "block", "cluster", "shared" and "param"; or "relocatable", "no-warnings" and "verbose" to
 * "yes" or "no". A refused value changes nothing. */
ptxtidy_status ptxtidy_set(ptxtidy *tidy, const char *option, const char *value);
/* Why the last ptxtidy_set() was refused, or "". */
const char *ptxtidy_problem(const ptxtidy *tidy);

/* Copies `name` and `text`; `size` may count a final NUL. PTXTIDY_OK means that the check was done,
 * whatever it found; otherwise `*result` is NULL. */
ptxtidy_status ptxtidy_check(const ptxtidy *tidy, const char *name, const char *text, size_t size,
                             ptxtidy_result **result);
void ptxtidy_result_destroy(ptxtidy_result *result);

size_t ptxtidy_result_errors(const ptxtidy_result *result);
/* The kernels that were to be run for races and deadlocks, and those of them that were not run to
 * the end. With "verbose", a note gives each one's cause. */
size_t ptxtidy_result_kernels(const ptxtidy_result *result);
size_t ptxtidy_result_kernels_skipped(const ptxtidy_result *result);
/* The diagnostics as the command prints them, or "" if there are none. */
const char *ptxtidy_result_text(const ptxtidy_result *result);
/* All of them, in the order of the text. */
const ptxtidy_diagnostic *ptxtidy_result_diagnostic(const ptxtidy_result *result, size_t index);

ptxtidy_severity ptxtidy_diagnostic_severity(const ptxtidy_diagnostic *diagnostic);
const char *ptxtidy_diagnostic_rule(const ptxtidy_diagnostic *diagnostic);
const char *ptxtidy_diagnostic_message(const ptxtidy_diagnostic *diagnostic);
const ptxtidy_place *ptxtidy_diagnostic_place(const ptxtidy_diagnostic *diagnostic);
const char *ptxtidy_diagnostic_target(const ptxtidy_diagnostic *diagnostic, size_t index);
const ptxtidy_passage *ptxtidy_diagnostic_note(const ptxtidy_diagnostic *diagnostic, size_t index);
/* Alternatives, the best first. */
const ptxtidy_fix *ptxtidy_diagnostic_fix(const ptxtidy_diagnostic *diagnostic, size_t index);

const char *ptxtidy_fix_title(const ptxtidy_fix *fix);
/* Nonzero if it cannot change what the author meant. */
int ptxtidy_fix_is_safe(const ptxtidy_fix *fix);
/* The edits of one fix never overlap, and all refer to the text as it was checked. */
const ptxtidy_passage *ptxtidy_fix_edit(const ptxtidy_fix *fix, size_t index);

#ifdef __cplusplus
}
#endif

#endif

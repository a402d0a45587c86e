// Files of ptxas's verdicts. The first line names the release. Each other has four fields between
// tabs: ok or error, .version, .target and the statement.
#ifndef PTXTIDY_TOOLS_RECORD_H
#define PTXTIDY_TOOLS_RECORD_H

#include <stdio.h>

#include "tools/verdict.h"

void record_write_release(FILE *file, const Release *release);
void record_write(FILE *file, const Batch *batch, const char *statement, Verdict verdict);

// NULL if the line names none.
const Release *record_read_release(FILE *file, const Catalog *catalog);
// Gives `batch` the next line's header and statement. False at the end, or at a line of another
// form.
bool record_read(FILE *file, Batch *batch, Verdict *verdict);

#endif

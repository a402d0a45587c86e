// Turns the nearest miss into one diagnostic.
#ifndef PTXTIDY_MATCH_REPORT_H
#define PTXTIDY_MATCH_REPORT_H

#include "match/miss.h"

Diagnostic *report_nearest_miss(Diagnostics *diagnostics, const Diagnosis *diagnosis);
Diagnostic *report_guard(Diagnostics *diagnostics, const Diagnosis *diagnosis);

#endif

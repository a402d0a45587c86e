// What is asked of the checks of one source, whatever its language.
#ifndef PTXTIDY_ASM_REQUEST_H
#define PTXTIDY_ASM_REQUEST_H

#include "check/check.h"

typedef struct {
    Source *source; // findings in other files, such as its headers, are only passed on
    // `gpu` is not used. The hooks see each block as one kernel, and what they report is moved to
    // its place in the source.
    CheckOptions check;
    const RuleSet *rules;
    Targets targets;      // at most MOST_TARGETS
    bool explores;        // none was chosen, so a statement needs only one of `targets`
    bool reaches_all;     // every statement of the source counts as assembled
    bool checks_headers;  // their findings and counts are wanted too
    bool explains_gaps;   // with a note for each skipped statement and missing header
    uint32_t *fix_budget; // how many more instructions may get a search for fixes; NULL: all
} AsmRequest;

// With no `targets` it explores: today's, oldest first, and then the dropped ones.
AsmRequest asm_request(Source *source, const CheckOptions *check, const RuleSet *rules,
                       Targets targets);
// Whether an instruction in that source that fits no form is to get a search for fixes.
bool asm_seeks_fixes(const AsmRequest *request, const Source *source);
// The one that judges.
const Release *asm_release(const CheckOptions *check);

#endif

#include "lint/lint.h"

#include "lint/families.h"

void lint_function(void *rules, Checker *checker, const Function *function)
{
    Lint lint = {rules, checker_dialect(checker), checker_diagnostics(checker),
                 checker_scratch(checker)};
    lint.flow = flow_create(lint.arena, function, lint.dialect);
    lint_wave(&lint);
}

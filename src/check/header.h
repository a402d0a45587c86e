// The .version, .target and .address_size directives. The parser sees to their order.
#ifndef PTXTIDY_CHECK_HEADER_H
#define PTXTIDY_CHECK_HEADER_H

#include "check/check.h"

typedef struct {
    bool is_closed;  // by the first item after it
    bool has_target; // otherwise the dialect's is a guess
    bool has_address_size;
    Span texture_mode, debug; // the options of .target; empty if absent
    unsigned warp_width;
} Header;

void header_begin(Checker *checker);
// Sees every module-level item, since any of them ends the header.
void header_check_item(Checker *checker, const Node *item);
// For a .target in a function's body, which holds from there to the end of the module.
void header_change_target(Checker *checker, const Node *node);
void header_end(Checker *checker, uint32_t first_diagnostic);

#endif

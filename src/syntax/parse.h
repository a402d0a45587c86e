// Parses PTX, one module-level item at a time, so that memory follows the largest function.
#ifndef PTXTIDY_SYNTAX_PARSE_H
#define PTXTIDY_SYNTAX_PARSE_H

#include "diag/diagnostic.h"
#include "syntax/ast.h"

typedef struct {
    Source *source;
    Span span; // the part to parse
    Names *names;
    Arena *tree; // is reset after each visit
    Diagnostics *diagnostics;
    void (*visit)(void *context, Node *item);
    void *context;
    bool is_template;           // of inline asm, where %#2 is an integer of unknown value
    bool uses_grammar_only;     // takes no shortcuts: slower, and must give the same tree
    const unsigned *warp_width; // is read at each WARP_SZ, so `visit` may change it; NULL for 32
} ParseRequest;

// Where the modules of `source` are: all of it, unless it is the output of `cuobjdump -ptx`.
Spans syntax_find_modules(Arena *arena, const Source *source);

// Whether a line of `function` that has a syntax error may have been meant to declare `name`.
bool syntax_may_declare(const Source *source, const Function *function, const Name *name);

// Also reports a header that is missing, repeated or out of order. A repeated one is not visited.
void syntax_parse_module(const ParseRequest *request);

// The statements of `text`, read as the inside of a function body, with spans into `text`.
// NULL if there is a syntax error.
Node *syntax_parse_statements(Arena *arena, Names *names, Slice text);

#endif

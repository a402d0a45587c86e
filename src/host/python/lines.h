// The statements of a Python or Mojo file, nested by their indentation.
#ifndef PTXTIDY_HOST_PYTHON_LINES_H
#define PTXTIDY_HOST_PYTHON_LINES_H

#include "host/common/site.h"

typedef enum {
    LINE_SIMPLE,
    LINE_RETURN,
    LINE_EXIT, // raise, break or continue
    LINE_ASSERT,
    LINE_MODULE, // the first line, which holds all the others
    LINE_FUNCTION,
    LINE_CLASS,
    LINE_BRANCH, // if, elif or else
    LINE_FOR,
    LINE_WITH,
    LINE_OPAQUE, // while, try, match: what runs in it, and how often, is not followed
} LineKind;

typedef struct Line Line;

struct Line {
    LineKind kind;
    const Lexeme *start;
    Lexemes code;             // after its keywords, and without the colon of a block
    Lexemes targets;          // has the names that it may bind, change or narrow down
    const Line *parent, *end; // `end` is past the lines of its block
    const Line *previous;     // of elif and else: the branch before
    bool leaves;              // its block ends in a return or the like
};

// In order. The lines of a block follow its head.
typedef struct {
    const Line *module;
    uint32_t count;
} Lines;

// Deeper blocks count as one.
enum { DEEPEST_BLOCK = 100 };

Lines lines_read(HostFile *file);
const Line *lines_find(const Lines *lines, const Lexeme *lexeme);
// The function, or else the module, that the line's code runs in.
const Line *line_scope(const Line *line);
// What stands in the parentheses after a function's name, and in Mojo's brackets before those.
Lexemes line_parameters(const Line *function, const char *bracket);

// Among a call's arguments, the one with that keyword or else at that position. Either may be
// missing, as NULL or -1. It is empty if there is none, and is a * if that may hide it.
Lexemes call_argument(Lexemes arguments, int position, const char *keyword);

#define LINES_EACH(line, head)                                                                     \
    for (const Line *line = (head) + 1; line < (head)->end; line = line->end)

#endif

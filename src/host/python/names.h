// Finds what a name holds at some line, by going through the statements that set it and no others.
// Nothing of the program is run, and nothing is imported.
#ifndef PTXTIDY_HOST_PYTHON_NAMES_H
#define PTXTIDY_HOST_PYTHON_NAMES_H

#include "base/map.h"
#include "host/python/choices.h"

typedef struct Binding Binding;
typedef struct Context Context;

// Whose parameters have the values that the file's own calls give them. Other files may call the
// public functions too.
typedef enum { FOLLOW_NONE, FOLLOW_PRIVATE, FOLLOW_ALL } Following;

// What all the evaluations of a file share.
typedef struct {
    HostFile *file;
    Lines lines;
    Object (*evaluate)(Context context, Lexemes code); // statements and expressions hold each other
    Map calls; // from the name of a function to the parentheses of its calls, once they are listed
    bool has_listed_calls;

    // Of the evaluation under way.
    Arena *arena;
    Choices choices;
    Following following;
    bool has_asked_helper; // a function that it called has made a choice
} Evaluator;

// Where an expression is evaluated.
struct Context {
    Evaluator *evaluator;
    const Line *line;
    const Binding *bindings;
    unsigned depth;
    bool counts_only; // the items of a list are not needed, so they ask for no choices
};

Object name_value(Context context, const Lexeme *name);
// For the variables of a comprehension, on the context's own line.
Context bind_targets(Context context, Lexemes targets, Object value);
// What the file's own function returns for the arguments in those parentheses.
Object function_result(Context caller, const Line *function, const Lexeme *open);
// Makes the choices that lead to the context's line, or finds the evaluation impossible.
void choose_way_to(Context context);

#endif

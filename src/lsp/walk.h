// Walks through PTX word by word, and says what part each plays. Where the parser gives up on the
// statement that is being typed, this still knows its opcode and which operand comes next.
#ifndef PTXTIDY_LSP_WALK_H
#define PTXTIDY_LSP_WALK_H

#include "base/source.h"

typedef enum {
    ROLE_NONE,
    ROLE_OPCODE, // with its modifiers
    ROLE_NAME,   // without its selector
    ROLE_DOTTED, // a directive, a type or a selector
    ROLE_PROSE,  // a comment or a string
    ROLE_OTHER,  // a number or a sign
} Role;

typedef enum {
    WITHIN_NOTHING,
    WITHIN_GUARD,
    WITHIN_INSTRUCTION,
    WITHIN_DIRECTIVE,
    WITHIN_INITIALIZER,
    WITHIN_LINE, // of a directive that has no semicolon
} Within;

// Start with `Walk walk = {.source = source}`.
typedef struct {
    const Source *source;
    Span span; // of the word at hand
    Role role;

    // What holds after that word.
    Within within;
    Span head;        // the statement's opcode or first directive
    uint32_t operand; // how many are complete
    uint32_t depth;   // of the brackets in an operand
    bool awaits_operand;
    bool is_in_section;
} Walk;

// Returns false at the end of the text.
bool walk_next(Walk *walk);
// Stops at the word that holds the byte at `offset`; a name or opcode that ends there will do too.
// Otherwise the role is ROLE_NONE.
Walk walk_to_word(const Source *source, uint32_t offset);
// Stops at the last word that starts before the cursor. The role is ROLE_NONE if it also ends
// before.
Walk walk_to_cursor(const Source *source, uint32_t cursor);

static inline Slice walk_text(const Walk *walk)
{
    return source_slice(walk->source, walk->span);
}

#endif

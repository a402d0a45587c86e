// The state of one parse, shared by the files of this folder.
#ifndef PTXTIDY_SYNTAX_PARSER_H
#define PTXTIDY_SYNTAX_PARSER_H

#include "syntax/parse.h"
#include "syntax/scan.h"

// The tokens within `span`, which may be empty, are read as `token`, or not at all.
typedef struct {
    Span span;
    TokenKind kind; // TOKEN_BLANK for none
    const char *text;
} TokenPatch;

typedef enum { ATTEMPT_PARSED, ATTEMPT_FAILED, ATTEMPT_TOO_DEEP } Outcome;

// One run of the grammar. It has no effect until parse.c takes its unit.
typedef struct {
    const TokenPatch *patch, *patches_end; // those still to come, in order
    uint32_t token_count;                  // with the one that tells the grammar its place
    Outcome outcome;
    TokenSet expected; // if it has failed
    Node *unit;        // NULL for one that leaves no tree
    uint32_t end;      // of the unit
    Span features[SYNTAX_FEATURE_COUNT];
} Attempt;

typedef struct {
    Span version, target, address_size; // empty until they are seen
    bool has_ended;                     // no .target may follow
    bool is_damaged;                    // a syntax error may have taken a part of it
    Diagnostic *absence;                // the report of a missing part
    Diagnostic *repeat;                 // the report of a second header, while that lasts
} HeaderOrder;

// Names with characters that a name may not have. Each is read as a legal one.
typedef struct {
    const Name *legal;
    uint32_t known_since; // the offset of its declaration
    Fix *fix;
} Rename;

typedef struct {
    Names illegal;
    VECTOR(Rename) by_id;
} Renames;

enum { TOKEN_HISTORY = 256 };

struct Parser {
    const ParseRequest *request;
    Arena *arena; // lasts as long as the parse
    Arena *tree;
    Names *names;
    Scanner scanner;
    Diagnostics *diagnostics;

    uint32_t position;    // where the next unit starts
    TokenKind place;      // TOKEN_IN_MODULE, TOKEN_IN_BODY or TOKEN_IN_SECTION
    Node *item;           // the open function or section
    Node **tail;          // where the open body's next node goes
    uint32_t depth;       // of the scopes within that body
    uint32_t garbage_end; // of the last text outside functions that made no sense at all
    int64_t unclosed_braces;
    uint64_t ranged_labels; // how many the ranges of .branchtargets have named
    bool has_counted_braces;
    Renames renames;
    TokenKind last_start; // the first token of the last unit that the grammar read
    HeaderOrder header;
    bool has_feature[SYNTAX_FEATURE_COUNT];

    VECTOR(uint8_t) word_kinds; // by the id of a Name; see shortcut.c

    Attempt attempt;
    Token history[TOKEN_HISTORY];   // the attempt's last tokens, as a ring
    Diagnostics faults;             // what the builders found in the attempt
    Initializer *free_initializers; // nodes that merging has freed
};

// Parses the unit at `parser->position`, with its tokens changed by the patches.
Outcome parser_attempt(Parser *parser, const TokenPatch *patches, size_t patch_count);

// The token that the attempt read last.
static inline Token parser_last_token(const Parser *parser)
{
    return parser->history[(parser->attempt.token_count - 1) % TOKEN_HISTORY];
}

// What ptxas's stack holds.
enum { MAX_SCOPE_DEPTH = 1663 };

// Adds a statement to the open body.
static inline void parser_append(Parser *parser, Node *node)
{
    *parser->tail = node;
    parser->tail = &node->next;
    if (node->kind == NODE_LABEL || node->kind == NODE_OPEN_SCOPE ||
        node->kind == NODE_CLOSE_SCOPE) {
        parser->depth += (node->kind == NODE_OPEN_SCOPE) - (node->kind == NODE_CLOSE_SCOPE);
        VECTOR_PUSH(parser->tree, &parser->item->function->outline, node);
    }
}

// Makes `token` a legal name if a known illegal one starts there. NULL if none does.
const Rename *rename_token(Parser *parser, Token *token);
// For the statements of `function` that used an illegal name before it was known.
void rename_mark_early_uses(Parser *parser, Function *function);
// Adds every occurrence of each illegal name to its fix, and withdraws other errors about them.
void rename_complete_fixes(Parser *parser);

// Whether the module-level `item` is to be visited. NULL stands for the end of the module.
bool header_accepts(Parser *parser, const Node *item);

#endif

// The state that the parts of the preprocessor share. Only this folder includes it.
//
// A *reading* is everything that is done for one source. It consists of *passes*, each of which
// preprocesses the source for one target, under some assumptions about unknown macros.
#ifndef PTXTIDY_HOST_CUDA_PREPROCESSOR_H
#define PTXTIDY_HOST_CUDA_PREPROCESSOR_H

#include <assert.h>

#include "host/cuda/files.h"
#include "host/cuda/reader.h"

// docs/checks.md lists these.
enum {
    DEEPEST_INCLUDE = 200,
    MOST_FILES = 60000,
    DEEPEST_ARGUMENT = 200,
    LONGEST_EXPANSION = 4000000, // in tokens, like the next
    LONGEST_UNIT = 16000000,
    MOST_STEPS = 200000000, // tokens and directives, in all the passes of a reading
    MOST_PASSES = 256,
};

typedef struct Preprocessor Preprocessor;

typedef VECTOR(CTokens) MacroArguments;

// Computes what a use of a built-in macro expands to.
typedef CTokens Builtin(Preprocessor *pp, CToken use, MacroArguments arguments);

typedef struct Macro {
    const Name *name;
    uint32_t serial;  // no other definition has the same
    uint32_t used_in; // the last reading that expanded it
    Builtin *builtin;
    bool is_function, is_variadic;
    bool is_assumed; // holds in conditions only, since its value is a guess
    uint32_t parameter_count, length;
    const CToken *body;
    const uint32_t *parameter_at; // for each token of the body: its parameter's number + 1, or 0
} Macro;

// What a pass knows about a name.
typedef struct {
    const Macro *macro;
    bool is_touched : 1;
    bool is_expanding : 1;
    bool is_per_target : 1;  // `macro` is not used: each target has its own, or none
    bool is_guarded : 1;     // was defined under a test of the architecture
    bool has_definition : 1; // some #define names it, if only in a skipped group
    bool has_asm : 1;        // and that one has asm in it
    bool is_default : 1;     // was defined under an #ifndef of itself
    bool is_tested : 1;      // by a conditional of the source itself
    bool is_in_doubt : 1;    // a branch in doubt would define it
} NameState;

typedef VECTOR(const Macro *) Macros;

// A name that a condition's value depends on.
typedef struct {
    const Name *name;
    uint32_t serial; // of its macro then
    bool is_value_used, is_identifier;
} Dependency;

// The last evaluation of a conditional directive.
typedef struct Condition {
    Arena *arena;
    uint64_t setting;
    VECTOR(Dependency) dependencies;
    const Name *search_path; // if it has a __has_include
    bool depends_on_target;
    bool is_in_doubt; // it calls an unknown macro, or asks for a header that may be elsewhere
    TargetSet holds;
} Condition;

typedef struct Assumption {
    const Macro *macro;
    const struct Assumption *next;
} Assumption;

// A pass that is still to run, to give a condition its other value.
typedef struct {
    CFile *file;
    Piece *condition;
    bool value;
    uint32_t target;
    const Assumption *assumptions;
} QueuedPass;

// How a pass was set up.
typedef struct {
    uint32_t target;
    TargetSet candidates;
    const Assumption *assumptions;
    const char *excuse;
} PassSetup;

typedef struct {
    CFile *file;
    TokenRange pieces;
} Branch;

typedef VECTOR(Location) Locations;

typedef struct {
    CFile *file;
    uint32_t next_piece;
    uint32_t first_conditional; // of those that are open in this file
    uint32_t folder;            // where along the search path it was found, + 1; or 0
    bool is_system, reads_text;
    const CToken *token, *end; // the rest of the current text
} OpenFile;

typedef struct {
    const CToken *token, *end;
    const Name *macro; // whose expansion this is; NULL for a list that is expanded by itself
} Expansion;

typedef struct {
    const char *path; // with the final slash
    bool is_system;
} SearchFolder;

struct Preprocessor {
    // The expander calls back through these: for more of the file, and for each name in a
    // condition, which may read on and replace the token.
    CToken (*next_in_file)(Preprocessor *pp);
    void (*see_name)(Preprocessor *pp, CToken *token);

    Files *files;
    VECTOR(NameState) names; // by id; like the next two, kept between readings
    VECTOR(uint32_t) touched;
    CTokens output; // has an arena to itself, so that it grows in place
    Arena *output_arena;
    uint32_t reading, pass;

    // Of the reading.
    const ReadRequest *request;
    Arena *arena;
    CFile *main, *prelude, *header;
    Macros *target_macros; // for each target
    Macros builtins;
    VECTOR(SearchFolder) folders;
    const Name *search_path; // identifies `folders`
    uint64_t setting;        // identifies the compiler and the targets
    Arena *gap_arena;
    Gaps gaps;
    Map gap_places;
    VECTOR(QueuedPass) queue;
    VECTOR(Branch) branches_in_doubt;  // not taken, though the compiler may take them
    VECTOR(PassSetup) defining_passes; // those that had `asm_macros`
    Map macro_bodies;                  // the definitions that were read with `reads_macro_bodies`
    bool has_entered_header;
    bool reads_macro_bodies; // of those that nothing expands, in the place of the text
    uint64_t steps;
    bool is_stopped;
    const char *excuse; // for the units of the passes that are under way
    Map passed_over;    // the conditions that count as false, to let a later #elif be read

    // Of the pass.
    CUnit *unit;
    uint32_t target;
    const Assumption *assumptions;
    bool reads_all_headers;
    VECTOR(OpenFile) open_files;
    VECTOR(bool) conditionals;  // for each that is open: whether it tests the architecture
    uint32_t guard_count;       // of those that do
    VECTOR(CFile *) unread;     // headers in which it passed over asm that no pass has read
    VECTOR(Piece *) asm_macros; // the own file's definitions that mention asm
    Map pushed_macros;
    bool refuses_cycles;
    uint32_t counter;

    // Of the expansion under way.
    Arena *scratch;
    VECTOR(Expansion) expansions;
    CToken peeked;
    uint32_t depth;
    uint64_t expansion_length;
    bool is_abandoned;
    Condition *condition; // being evaluated, or NULL
};

// The parts follow from the lowest up. Each calls only those before it.

// preprocessor.c
void file_enter(Preprocessor *pp, CFile *file, uint32_t folder, bool is_system);
NameState *name_state(Preprocessor *pp, const Name *name);
// One for each place is kept.
void gap_report(Preprocessor *pp, GapKind kind, Location location, const char *format, ...)
    PRINTF_LIKE(4);
// The tokens of a directive of the current file, with their places, in `scratch`.
CTokens directive_tokens(Preprocessor *pp, Piece *piece);
// A token of that spelling, as if `use` had expanded to it. WORD_END if it is not one token.
CToken token_from_text(Preprocessor *pp, Slice spelling, CToken use);
// Whether a pragma of these tokens has the next loop unrolled.
bool pragma_unrolls(const CToken *tokens, uint32_t count);

// macro.c
// `tokens` are what follows #define. NULL if they define nothing.
Macro *macro_parse(Files *files, Arena *arena, const CToken *tokens, uint32_t count);
// `definition` is as it would follow #define.
Macro *macro_from_text(Preprocessor *pp, const char *definition);
// What the name means for the pass's target, or NULL.
const Macro *macro_find(const Preprocessor *pp, const Name *name);
const Macro *macro_of_target(const Preprocessor *pp, const Name *name, uint32_t target);
bool macro_equals(const Macro *a, const Macro *b);

// expand.c
CToken expand_next(Preprocessor *pp);
CToken expand_next_unexpanded(Preprocessor *pp);
// The result is in `scratch`.
CTokens expand_list(Preprocessor *pp, CTokens tokens);
// Frees `scratch`, unless an expansion is under way.
void expand_release_scratch(Preprocessor *pp);

// builtin.c
void builtins_define(Preprocessor *pp);

// predefined.c
// Sets `prelude` and `target_macros`.
void predefine(Preprocessor *pp);
// 4 if the flags define _WIN32, and 0 if the host is not known.
uint8_t host_long_size(const Toolchain *toolchain);
// Whether a flag of the compiler defines it, such as --extended-lambda.
bool is_flag_macro(const Name *name);
// Whether the name belongs to another compiler, processor or mode, so that it is surely undefined.
bool is_foreign_macro(const Name *name);

// include.c
void include_prepare(Preprocessor *pp);
void include_file(Preprocessor *pp, Piece *piece);
// For __has_include. Marks the condition as in doubt if the compiler may find more.
bool include_exists(Preprocessor *pp, CTokens header_name);
// The file that a directive of the main file names, if `wants` its name and it is not the system's.
CFile *include_peek(Preprocessor *pp, Piece *piece, bool (*wants)(const char *name));

// condition.c
// The directive's value for the pass's target. `piece->condition` then has it for all targets.
bool condition_decide(Preprocessor *pp, Piece *piece, bool *tests_architecture);
void condition_evaluate(Preprocessor *pp, const Piece *piece, CTokens tokens, Condition *condition);

// unread.c
// Whether it mentions asm and no pass has read it or, for a #define, expanded it.
bool unread_has_asm(const Preprocessor *pp, const Piece *piece);
// The keywords of the PTX statements in such pieces.
Locations unread_list(Preprocessor *pp, Branch branch, bool with_macros);
void unread_report(Preprocessor *pp, Branch branch, const char *reason);
// Adds to `passed_over` what precedes the own file's #elif branches that have unread asm. Returns
// whether anything is new there.
bool unread_uncover_branches(Preprocessor *pp);
// Whether it is a template for Jinja or the like, which only becomes C++ later.
bool unread_is_generator_input(Preprocessor *pp, CFile *file);
// Those of a #define of the own file that can stand alone, in `scratch`. The others are reported.
CTokens unread_macro_statements(Preprocessor *pp, const Piece *definition);

// guess.c
// Queues a pass in which the decided condition has that value, if one is worth while.
void guess_other_value(Preprocessor *pp, Piece *piece, bool value);
// The version macros of that toolkit, such as 118.
const Assumption *guess_toolkit(Preprocessor *pp, unsigned number);
// Whether a pass in which the condition has that value might show something new.
bool is_worth_a_pass(Preprocessor *pp, CFile *file, const Piece *condition, bool value);

// preprocess.c
// Fills in the unit's tokens and files, and leaves it the targets that would see the same.
void preprocess(Preprocessor *pp);

// The file that the reading is for.
static inline CFile *own_file(const Preprocessor *pp)
{
    return pp->header ? pp->header : pp->main;
}

static inline OpenFile *current_file(const Preprocessor *pp)
{
    return VECTOR_LAST(&pp->open_files);
}

static inline bool may_be_macro(const Preprocessor *pp, const CToken *token)
{
    if (!(token->flags & TOKEN_NAME) || token->name->id >= pp->names.capacity)
        return false;
    const NameState *state = &pp->names.items[token->name->id];
    return state->macro || state->is_per_target;
}

#endif

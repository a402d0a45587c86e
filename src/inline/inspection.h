// What the parts of the inline checker share. Only this folder includes it.
//
// A *snippet* is one asm statement with its template turned into PTX text. A *fragment* is the
// snippets of one function, joined in order into a module that the PTX checker can read.
#ifndef PTXTIDY_INLINE_INSPECTION_H
#define PTXTIDY_INLINE_INSPECTION_H

#include "cuda/literal.h"
#include "cuda/reader.h"
#include "inline/inline.h"

struct InlineCache {
    Arena *arena;
    CudaReader *reader;
    Map clean_fragments;       // those that gave no finding, by their text, operands and target
    const Target *last_fitted; // is tried first
};

typedef enum {
    BINDING_UNKNOWN, // its constraint is wrong, so it fits anything
    BINDING_REGISTER,
    BINDING_CONSTANT, // "n"
    BINDING_TEXT,     // "C"
} BindingKind;

// What an operand is to the PTX text.
typedef struct {
    BindingKind kind;
    char letter;
    bool is_read, is_written, is_early_clobber;
    bool is_used;
    Symbol symbol; // that %0 stands for
} Binding;

typedef struct {
    uint32_t operand; // may be out of range
    Span written;     // in the template
    Span span;        // in the snippet's text
} OperandUse;

// A label, register or variable that a snippet declares.
typedef struct {
    const Name *name;
    Span span; // in the snippet's text
    bool is_label;
    bool is_bare; // no brace of the function encloses it, and it has no %=
} AsmName;

typedef struct {
    const AsmStatement *statement;
    uint64_t place; // identifies it among all statements
    Binding *bindings;
    bool substitutes; // % has its meaning; otherwise the template is copied
    Text text;
    VECTOR(Span) written; // for each byte of `text`: what made it, in the template
    const char *code;     // `text`, with blanks for its comments and strings
    VECTOR(OperandUse) uses;
    VECTOR(AsmName) names;
    ByteOrigins origins; // of the template; filled at the first need
    uint32_t start;      // in the fragment's module
    int opened, closed;  // the braces that it leaves open, and those of others that it closes
    Span swallowing;     // a // comment that runs into the next literal's code, in the template
    bool hides_names;    // it may declare some that cannot be seen
    bool has_fault;      // outside its PTX
    const char *skipped; // why it is not checked, or not wholly
} Snippet;

typedef struct {
    CFunction *function;
    VECTOR(Snippet) snippets;
    Text module;     // the header has a fixed length, so that spans hold for every target
    uint64_t key;    // of all that the PTX checker sees
    bool spans;      // some snippet leaves a brace open
    bool is_partial; // its braces or names cross into other functions
    const CFunction *reached_from; // what certainly has it assembled, or NULL
} Fragment;

// The check of one source under one compile command.
typedef struct {
    const InlineRequest *request;
    InlineCache *cache;
    Arena *arena; // lasts for the whole check
    Source *focus;
    VECTOR(const Target *) targets;
    bool explores;
    const Release *release;
    Diagnostics found;
    Map verdicts; // when exploring: the best so far for each statement
    VECTOR(struct Verdict *) verdict_list;
    Map records;
    VECTOR(struct Record *) record_list;

    // Of the unit at hand.
    CUnit *unit;
    VECTOR(Fragment *) fragments;
    Map fragments_by_function;
    Names asm_names;
    Map crossing_names;  // that a function declares and leaves in scope, to that function
    Diagnostics pending; // that hold for all the unit's targets
} Inspection;

// One run of the PTX checker over a fragment, for one target.
typedef struct {
    Inspection *inspection;
    Fragment *fragment;
    const Target *target;
    Diagnostics found;  // with spans into the fragment's module; they are translated later
    Diagnostics placed; // already at their places in the source
    // While the template rules run.
    Checker *checker;
    const Function *kernel; // holds the statements of all the snippets, resolved and matched
} Trial;

// rules.c
// Each of these lists the rules of its kind. For a unit, whose `targets` index the inspection's:
void rules_check_unit(Inspection *inspection);
// For the PTX of one function. They may report to `found` or, with TRIAL_REPORT_AT, to `placed`.
void rules_check_templates(Trial *trial);

// place.c
// For diag_report() at that location.
Diagnostics *pending_at(Inspection *inspection, Location location);
void note_at(Diagnostic *diagnostic, Location location, const char *message);
Location place_in_template(Inspection *inspection, Snippet *snippet, Span written);
// From a span of the snippet's text to one of its template.
Span place_written(const Snippet *snippet, Span span);
// These return false if the place is not the user's to edit, as in a macro.
bool edit_template(Inspection *inspection, Snippet *snippet, Fix *fix, Span written, Slice text);
bool edit_ptx(Inspection *inspection, Snippet *snippet, Fix *fix, Span span, Slice ptx);
bool edit_tokens(Inspection *inspection, const AsmStatement *statement, Fix *fix, TokenRange range,
                 const char *text);
// Takes the diagnostic's last fix back unless all its edits could be made.
void fix_keep_if(Diagnostic *diagnostic, bool is_complete);
void fix_with_letter(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                     uint32_t operand, char letter);
void fix_with_braces(Inspection *inspection, Fragment *fragment, Snippet *snippet,
                     Diagnostic *diagnostic);

// operands.c
// Sets the snippet's bindings, and checks its constraints, their C types and its clobbers.
void operands_check(Inspection *inspection, Snippet *snippet);
void binding_set_letter(const Inspection *inspection, Binding *binding, char letter);
// The register constraint that a C type needs, or 0.
char letter_for_type(CType type);

// template.c
// Makes the snippet's text, and checks its % signs.
void template_expand(Inspection *inspection, Snippet *snippet);
// A copy with blanks for comments and strings.
char *ptx_without_comments(Arena *arena, Slice text);

// fragment.c
// Joins the snippets, and finds their braces and names.
void fragment_join(Inspection *inspection, Fragment *fragment);
void fragments_check_braces(Inspection *inspection);
// The one that holds that offset of the module, or else the one before it.
Snippet *fragment_snippet_at(const Fragment *fragment, uint32_t offset);
// The index of the asm operand that a register of the trial's kernel stands for, or -1.
int snippet_operand_of(const Snippet *snippet, const Symbol *symbol);
// Where a span of the module is in the source.
Location fragment_locate(Inspection *inspection, Fragment *fragment, Span span);

// wrapper.c
// Checks `body` inside a kernel. The findings have spans into `body`.
Diagnostics wrapper_check(Arena *arena, CheckOptions options, Slice body);
// Those that code may be meant for when none is named, the likeliest first.
void wrapper_default_targets(const CheckOptions *options, Arena *arena, const Target ***targets,
                             uint32_t *count);
bool is_about_availability(const Diagnostic *diagnostic);

// translate.c
// The diagnostic as it is to be shown, or NULL if it does not hold.
Diagnostic *translate_diagnostic(Inspection *inspection, Fragment *fragment, const Target *target,
                                 const Diagnostic *found);
// Whether translate_diagnostic() would give anything.
bool is_to_be_shown(const Inspection *inspection, const Fragment *fragment,
                    const Diagnostic *found);

// verdict.c
void verdict_give(Inspection *inspection, Fragment *fragment);
// Moves the verdicts that were kept while exploring into `found`.
void verdicts_conclude(Inspection *inspection);
void add_for_target(Inspection *inspection, const Diagnostic *diagnostic, const Target *target);

// reach.c
void reach_mark(Inspection *inspection);
void reach_check_copies(Inspection *inspection);

// slips.c
void slips_check(Inspection *inspection);

static inline bool is_clang(const Inspection *inspection)
{
    return inspection->request->toolchain->compiler == COMPILER_CLANG;
}

static inline const char *compiler_name(const Inspection *inspection)
{
    return is_clang(inspection) ? "clang" : "nvcc";
}

static inline Fragment *fragment_of(const Inspection *inspection, const CFunction *function)
{
    return map_find(&inspection->fragments_by_function, (uintptr_t)function);
}

// Reports at a Location, which may be in any file of the unit.
#define REPORT_AT(inspection, rule, location, ...)                                                 \
    diag_report(pending_at(inspection, location), rule, (location).span, __VA_ARGS__)

#define TRIAL_REPORT_AT(trial, rule, location, ...)                                                \
    diag_report(((trial)->placed.source = (location).source, &(trial)->placed), rule,              \
                (location).span, __VA_ARGS__)

#endif

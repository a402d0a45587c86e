// What the parts of the inline checker share. Only this folder includes it.
//
// A *snippet* is one asm statement with its template turned into PTX text. A *fragment* is the
// snippets of one function, joined in order into a module that the PTX checker can read.
#ifndef PTXTIDY_INLINE_INSPECTION_H
#define PTXTIDY_INLINE_INSPECTION_H

#include "host/cuda/literal.h"
#include "host/cuda/reader.h"
#include "inline/inline.h"
#include "inline/wrapper.h"

struct InlineCache {
    Arena *arena;
    CudaReader *reader;
    Map clean_fragments; // of headers: those that gave no finding, by their key and target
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
    bool is_loaded, is_stored; // by an instruction that a form takes
    Diagnostic *undirected;    // says that it stands among the outputs with neither = nor +
    Symbol symbol;             // that %0 stands for
} AsmBinding;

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
    bool is_numbered; // it has a %=
    bool is_bare;     // no brace of the function encloses it, and it is not numbered
} AsmName;

typedef struct Fragment Fragment;

typedef struct {
    const AsmStatement *statement;
    Fragment *fragment;
    uint64_t place; // identifies it among all statements
    uint64_t key;   // likewise, but differs if its text or operands do
    AsmBinding *bindings;
    bool substitutes; // % has its meaning; otherwise the template is copied
    Text text;
    VECTOR(Span) written; // for each byte of `text`: what made it, in the template
    const char *code;     // `text`, with blanks for its comments and strings
    VECTOR(OperandUse) uses;
    VECTOR(AsmName) names;
    ByteOrigins origins; // of the template; filled at the first need
    uint32_t start;      // in the fragment's module
    int opened, closed;  // the braces that it leaves open, and those of others that it closes
    uint32_t open_brace, closing_brace; // the first of each, in `text`
    bool hides_names;                   // it may declare some that cannot be seen
    bool has_fault;                     // outside its PTX
    const char *skipped;                // why it is not checked, or not wholly
    bool is_demanded;                   // the request takes it as assembled
    bool is_settled;                    // the trial under way cannot better its verdict
    bool is_judged;                     // the last trial counts for it
    bool is_copied;                     // it was reported for declaring a name twice after inlining
} Snippet;

struct Fragment {
    Arena *arena; // of its snippets' texts and bindings
    CFunction *function;
    VECTOR(Snippet) snippets;
    Text module;        // the header has a fixed length, so that spans hold for every target
    uint64_t key;       // of all that the PTX checker sees
    int opened, closed; // the braces that it leaves open, and those of others that it closes
    bool is_in_focus;
    bool bears_on_others; // it leaves a brace or a name to them, or takes a brace from them
    bool spans;           // some snippet leaves a brace open
    bool is_partial;      // its braces or names cross into other functions
    const CFunction *reached_from; // what certainly has it assembled, or NULL
};

typedef VECTOR(Fragment *) Fragments;

// The check of one source under one compile command.
typedef struct {
    const InlineRequest *request;
    InlineCache *cache;
    Arena *arena; // lasts for the whole check
    Source *focus;
    const char *focus_path; // spelt as a header's is, however the user wrote it
    TargetList targets;
    bool explores;
    const Release *release;
    Diagnostics *found;
    InlineOutcome *outcome;
    Map given; // the keys of all findings so far
    Map copied_sources;
    bool lacks_macros;    // some statement of the focus was skipped for that
    uint32_t last_fitted; // the index of a target
    Map verdicts;         // when exploring: the best so far for each statement
    VECTOR(struct Verdict *) verdict_list;
    Map records;
    VECTOR(struct Record *) record_list;

    // Of the unit at hand.
    CUnit *unit;
    Fragments fragments;    // once judged, only those that bear on others keep their snippets
    bool has_all_fragments; // and not only those that are reported on
    bool has_crossings;     // one that is reported on bears on others
    Map examined;           // the functions that were searched for PTX
    Map fragments_by_function;
    Names asm_names;
    Map crossing_names;  // that a snippet leaves in scope, to its fragment if there is only one
    Map places;          // how many statements each has had
    Map launched;        // the names before <<<
    Map reached;         // from the functions that are certainly compiled to what makes them so
    Map near_misses;     // from the names that are called to the intrinsics that they resemble
    Diagnostics pending; // that hold for all the unit's targets
} Inspection;

// Another constraint for an operand, with which an instruction would be valid.
typedef struct {
    const Diagnostic *diagnostic;
    uint32_t operand;
    char letter;
} Rebinding;

// One run of the PTX checker over a fragment, for one target.
typedef struct {
    Inspection *inspection;
    Fragment *fragment;
    const Target *target;
    Diagnostics found;  // with spans into the fragment's module; they are translated later
    Diagnostics placed; // already at their places in the source
    Map exceptions;     // the findings whose rule misleads about whether they depend on the target
    VECTOR(Rebinding) rebindings;
    bool is_fixing;         // a fix may be looking for a name that is free
    bool has_outside_names; // which another includer may not provide

    // While the template rules run.
    Checker *checker;
    const Function *kernel; // holds the statements of all the snippets, resolved and matched
    bool has_listed_inputs;
    Map volatile_inputs; // the spellings of those of volatile statements, once listed
} Trial;

// place.c
// For diag_report() at that location.
Diagnostics *pending_at(Inspection *inspection, Location location);
void note_at(Diagnostic *diagnostic, Location location, const char *message);
const ByteOrigins *snippet_origins(Inspection *inspection, Snippet *snippet);
Location snippet_locate(const Inspection *inspection, const Snippet *snippet);
Location place_in_template(Inspection *inspection, Snippet *snippet, Span written);
// Quotes the instruction at that span of the template, if a macro hides it from the reader.
void note_macro_text(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                     Span written);
// From a span of the snippet's text to one of its template.
Span place_written(const Snippet *snippet, Span span);
Location locate_byte(const CUnit *unit, ByteOrigin origin);
// An empty span clings to the byte before it.
ByteOrigin origin_of_point(const ByteOrigins *origins, uint32_t offset);

// edits.c
// These return false if the place is not the user's to edit, as in a macro.
bool edit_template(Inspection *inspection, Snippet *snippet, Fix *fix, Span written, Slice text);
bool edit_ptx(Inspection *inspection, Snippet *snippet, Fix *fix, Span span, Slice ptx);
bool edit_tokens(Inspection *inspection, const AsmStatement *statement, Fix *fix, TokenRange range,
                 const char *text);
// Takes the diagnostic's last fix back unless all its edits could be made.
void fix_keep_if(Diagnostic *diagnostic, bool is_complete);
void fix_with_constraint(Inspection *inspection, const Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, Slice modifiers, char letter);
// Keeps the modifiers.
void fix_with_letter(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                     uint32_t operand, char letter);
void fix_with_conversion(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, char letter, const char *conversion);
void fix_with_braces(Inspection *inspection, Fragment *fragment, Snippet *snippet,
                     Diagnostic *diagnostic);

// operands.c
// Sets the snippet's bindings, and checks its constraints, their C types and its clobbers.
void operands_check(Inspection *inspection, Snippet *snippet);
// Once a trial has shown what the template does with the outputs that have neither = nor +.
void operands_offer_directions(Inspection *inspection, Snippet *snippet);
void binding_set_letter(const Inspection *inspection, AsmBinding *binding, char letter);
// The register constraint that a C type needs, or 0.
char letter_for_type(CType type);
// "a 32-bit integer", for a register constraint.
const char *letter_takes(char letter);
// The cast or function that gets an input of that type into a register of that letter, or NULL.
const char *conversion_for(CType type, char letter, bool is_for_shared);

// template.c
// Makes the snippet's text, and checks its % signs.
void template_expand(Inspection *inspection, Snippet *snippet);

// numbering.c
// `code` is the template as written, without its comments.
void numbering_check(Inspection *inspection, Snippet *snippet, const char *code);

// comments.c
// A copy with blanks for comments and strings.
char *ptx_without_comments(Arena *arena, Slice text);
void comments_check(Inspection *inspection, Snippet *snippet);

// statements.c
// NULL if the function has no PTX.
Fragment *fragment_create(Inspection *inspection, CFunction *function);
// The C++ variable of that name at the statement, or NULL.
const CDeclaration *snippet_variable(const Inspection *inspection, const Snippet *snippet,
                                     Slice name);

// fragment.c
// Joins the snippets, and finds their braces and names.
void fragment_join(Inspection *inspection, Fragment *fragment);
void fragments_check_braces(Inspection *inspection);
// The one that holds that offset of the module, or else the one before it.
Snippet *fragment_snippet_at(const Fragment *fragment, uint32_t offset);
// The index of the asm operand that a register of the trial's kernel stands for, or -1.
int snippet_operand_of(const Snippet *snippet, const Symbol *symbol);
// From a span of the module to one of the snippet's text.
Span snippet_span(const Snippet *snippet, Span span);
// Whether a %= gave part of that span of its text.
bool snippet_numbers(const Snippet *snippet, Span span);
// Where its text ends, less comments and white space.
uint32_t snippet_code_end(const Snippet *snippet);
// Where a span of the module is in the source.
Location fragment_locate(Inspection *inspection, Fragment *fragment, Span span);

// trial.c
// The caller destroys `found.arena`.
Trial trial_create(Inspection *inspection, Fragment *fragment, const Target *target);
void trial_run(Trial *trial);
// Whether another target or toolkit would take what the finding is about.
bool trial_depends_on_target(const Trial *trial, const Diagnostic *found);

// rebind.c
void rebindings_find(Trial *trial, Checker *checker, const Instruction *instruction,
                     const Diagnostic *diagnostic);
// Adds to `shown` either the fixes that only change a letter, or those that need a cast.
void rebindings_offer(const Trial *trial, const Diagnostic *found, bool with_casts,
                      Diagnostic *shown);
// Notes how the operands at fault are bound.
void bindings_explain(const Trial *trial, const Diagnostic *found, Diagnostic *shown);

// translate.c
// The diagnostic as it is to be shown, or NULL if it does not hold.
Diagnostic *translate_diagnostic(Trial *trial, const Diagnostic *found);
// Whether it is there because of a test of the architecture.
bool snippet_is_guarded(const Inspection *inspection, const Snippet *snippet);

// verdict.c
void verdict_give(Inspection *inspection, Fragment *fragment);
// Gives the verdicts that were kept while exploring.
void verdicts_conclude(Inspection *inspection);

// findings.c
uint64_t location_key(const Inspection *inspection, Location location);
// For a diagnostic in the inspection's arena. Either it or the target may be NULL.
void finding_add(Inspection *inspection, const Diagnostic *diagnostic, const Target *target);
// An error in code for an old toolkit is not certain, since today's tables judge it.
void finding_allow_for_toolkit(const Inspection *inspection, Diagnostic *diagnostic);
// Adds what is pending, for each of the unit's targets.
void findings_flush(Inspection *inspection);
void findings_add_gap(Inspection *inspection, const Gap *gap);
void tally_add(Inspection *inspection, Tally tally, Location location, const char *skipped);
void tallies_conclude(Inspection *inspection);

// inline.c
// Adds those of the other files, which are seldom needed.
void fragments_complete(Inspection *inspection);
// The request's, or else the default ones.
TargetList inline_targets(const InlineRequest *request, Arena *arena);

// reach.c
void reach_mark(Inspection *inspection);
void reach_check_copies(Inspection *inspection);

// slips.c
void slips_check(Inspection *inspection);

// wave/survey.c
void wave_survey(Inspection *inspection);

static inline bool is_clang(const Inspection *inspection)
{
    return inspection->request->toolchain->compiler == COMPILER_CLANG;
}

static inline const char *compiler_name(const Inspection *inspection)
{
    return is_clang(inspection) ? "clang" : "nvcc";
}

static inline bool is_in_focus(const Inspection *inspection, const Snippet *snippet)
{
    const CUnit *unit = inspection->unit;
    return unit_source(unit, &unit->tokens[snippet->statement->keyword]) == inspection->focus;
}

// Whether anybody is to hear of what is wrong in it. The focus may be included into a body.
static inline bool is_reported_on(const Inspection *inspection, const CFunction *function)
{
    if (inspection->request->checks_headers ||
        (inspection->request->reaches_all && map_find(&inspection->reached, (uintptr_t)function)))
        return true;
    const CUnit *unit = inspection->unit;
    for (uint32_t i = function->start; i < function->body.end; i++)
        if (unit->files.items[unit->tokens[i].file].source == inspection->focus)
            return true;
    return false;
}

// Whether the assembler is certain to get it.
static inline bool is_assembled(const Snippet *snippet)
{
    return snippet->is_demanded ||
           (snippet->fragment->reached_from && !snippet->statement->presence.is_conditional);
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

// One asm statement, as a host language hands it over. This is all that a host has to implement.
//
// A statement has three texts. The *source* is what the user wrote, with quotes and escapes. The
// *template* is the string that the host's compiler makes of that, in which %0, $0 or {0} stands
// for an operand. The *PTX* is what the assembler would get, except that a register operand stays
// %0, which is a legal name, and a constant of unknown value becomes %#0. Each byte of one text
// leads back to the text before it, and so do findings and fixes.
#ifndef PTXTIDY_ASM_STATEMENT_H
#define PTXTIDY_ASM_STATEMENT_H

#include "diag/diagnostic.h"
#include "isa/tables.h"
#include "syntax/symbol.h"

typedef struct AsmStatement AsmStatement;

typedef enum {
    ASM_ANYTHING, // its constraint is wrong or unknown, so it fits every use
    ASM_REGISTER,
    ASM_CONSTANT,
    ASM_TEXT, // that only the compiler knows
} AsmOperandKind;

typedef struct {
    AsmOperandKind kind;
    Scalar type; // of a register
    bool is_read, is_written, is_early_clobber;
    bool is_tied;       // an input that shares an output's register
    bool may_be_unused; // without that being a mistake
    bool is_known;      // an input that is the integer `value`
    int64_t value;
    Location location;
    Location number; // where a fix may write another value for a constant, if anywhere

    // The checker fills in the rest.
    bool is_used;
    bool is_loaded, is_stored; // by a valid instruction; only noted if the statement has a fault
    Symbol symbol;
} AsmOperand;

// Where a byte of a template was written.
typedef struct {
    Location location;
    uint32_t literal; // the same for all the bytes of one string literal
    uint8_t quoting;  // the host's own code for that kind of literal; 0 if no fix may edit it
    bool is_indirect; // `location` shows only a name, such as a macro's, and not the byte
} Origin;

// The ways in which one operand could be bound for its instruction to be valid.
typedef struct {
    uint32_t operand;
    ScalarSet registers;
    bool fits_as_constant;
    bool needs_float; // in an integer register, its bits would be taken for a float
} Rebinding;

typedef VECTOR(Rebinding) Rebindings;

// A diagnostic that has its place in the source, and what a host needs to advise on it.
typedef struct {
    Diagnostic *diagnostic;
    AsmStatement *statement;
    Span written;              // in the template
    VECTOR(uint32_t) operands; // those that are at fault
    AsmStatement *other;       // that a carry comes from, or NULL
    bool touches_memory;       // of a statement that the compiler must not move

    // Of a finding of the PTX checker.
    bool is_about_ptx;
    Slice ptx; // at fault
    bool depends_on_target;
    Rebindings rebindings;
    uint32_t plain_fixes; // how many of its fixes come before those that declare a register
} AsmFinding;

typedef struct {
    // One origin for each byte of the template. It is asked for only if there is a finding, and
    // never if the host has set `origins` itself.
    const Origin *(*trace)(AsmStatement *statement);
    // How the template has to write that PTX.
    Slice (*spell)(const AsmStatement *statement, Slice ptx);
    // How the literal at `origin` has to write that part of a template. NULL if it cannot.
    const char *(*quote)(Arena *arena, const Origin *origin, Slice text);
    // Adds the notes and fixes that are in the host's terms. It may also lower the severity.
    void (*advise)(const AsmFinding *finding);
    // Whether something outside the statement's block may declare a name that its PTX uses.
    bool (*may_declare)(const AsmStatement *statement, const Name *name);

    // These make warnings more exact, and may be NULL for "no".
    bool (*is_uninitialized)(const AsmStatement *statement, uint32_t output);
    bool (*may_see_stores)(const AsmStatement *load);
} AsmHost;

// What only the host's program knows is written like an operand with this number.
enum { ASM_UNKNOWN = 999999 };

typedef struct {
    uint32_t operand; // may be out of range
    Span written;     // in the template
    Span span;        // in the PTX
} OperandUse;

typedef struct {
    AsmOperandKind kind;
    Span span; // in the PTX
} UnknownPart;

// A label, register or variable that a statement declares.
typedef struct {
    const Name *name;
    Span span; // in the PTX
    bool is_label;
    bool is_numbered; // the compiler makes it unique
    bool is_bare;     // it is not, and no brace of the block encloses it
} AsmName;

typedef struct {
    Text text;
    Spans written;    // for each byte: what made it, in the template
    const char *code; // `text`, with blanks for its comments and strings
    VECTOR(OperandUse) uses;
    Spans unique_numbers;
    VECTOR(UnknownPart) unknowns;
} AsmPtx;

// What a statement does to the scopes of its block.
typedef struct {
    VECTOR(AsmName) names;
    int opened, closed; // the braces that it leaves open, and those of others that it closes
    uint32_t open_brace, closing_brace; // the first of each, in the PTX
    bool hides_names;                   // it may declare some that cannot be seen
    bool has_clash;                     // it was reported for declaring a name twice
} AsmScoping;

struct AsmStatement {
    const AsmHost *host;
    Arena *arena;
    struct AsmBlock *block;
    uint32_t index, start; // among the block's statements, and in its module

    // The host sets these, and then makes the PTX with the functions below.
    Location location; // with `ordinal`, it identifies the statement
    uint32_t ordinal;  // one use of a macro may hold several
    uint64_t variant;  // differs between copies that the host has filled in differently
    Slice template;    // a NUL follows
    VECTOR(AsmOperand) operands;
    bool is_volatile, clobbers_memory;
    bool is_assembled;      // the assembler is certain to get it
    bool is_in_loop;        // known only in an ordered block
    bool is_conditional;    // the compiler may drop it and keep its neighbours
    bool is_guarded;        // it is there because of a test of the architecture
    bool has_fault;         // outside its PTX, which has been reported
    const char *skipped;    // why it is not checked, or not wholly
    const char *unresolved; // why it counts as skipped, though all of its text is checked

    AsmPtx ptx;
    AsmScoping scoping;
    const Origin *origins; // NULL until the first need
};

// Each of these appends to the PTX what that span of the template stands for.
void asm_copy(AsmStatement *statement, Span written);
void asm_emit(AsmStatement *statement, Slice text, Span written);
void asm_emit_operand(AsmStatement *statement, uint32_t number, Span written);
// For a number that differs between copies of the statement, such as %=.
void asm_emit_unique(AsmStatement *statement, uint32_t number, Span written);
// For a part that is known only when the host's program runs: an integer, some operand of an
// instruction, or any text.
void asm_emit_unknown(AsmStatement *statement, AsmOperandKind kind, Span written);
// Completes the PTX. Instructions whose text is partly unknown are left out, as skipped.
void asm_end_ptx(AsmStatement *statement);
// For a statement whose text cannot be worked out. `reason` is NULL if an error says why.
void asm_give_up(AsmStatement *statement, const char *reason);

// How the template refers to the operand with that number, which need not exist.
const char *asm_operand_name(const AsmStatement *statement, uint32_t number);
// The number of the operand that the symbol stands for, or -1.
int asm_operand_of(const AsmStatement *statement, const Symbol *symbol);
// Likewise for the operand that was substituted at exactly that span of the PTX.
int asm_operand_at(const AsmStatement *statement, Span span);
// Whether a unique number is part of that span of the PTX.
bool asm_is_numbered(const AsmStatement *statement, Span span);

#endif

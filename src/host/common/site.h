// What the reader of a language finds in a file. All these languages end in LLVM, so one piece of
// code makes statements for asm/ out of it, and a reader has only to say what is written where.
#ifndef PTXTIDY_HOST_COMMON_SITE_H
#define PTXTIDY_HOST_COMMON_SITE_H

#include "host/common/traced.h"

// How a template refers to operands.
typedef enum {
    SYNTAX_LLVM,  // $0, with a string of constraints
    SYNTAX_NVVM,  // {$r0}
    SYNTAX_RUST,  // {0}, {name} or {}
    SYNTAX_PLAIN, // not at all
} TemplateSyntax;

typedef enum { MACHINE_UNKNOWN, MACHINE_NVIDIA, MACHINE_OTHER } Machine;

// A value that goes into a statement, or comes out of it.
typedef struct {
    Span span;
    unsigned bits;    // 0 if that is not known, or if it is a pointer
    bool is_variable; // it is certainly no constant
    bool is_known;
    int64_t value;
} Passed;

// The values for the inputs, or for the outputs.
typedef struct {
    bool is_counted;
    uint32_t least, most;  // registers that they fill
    const char *reason;    // for those numbers, if it is not plain
    VECTOR(Passed) values; // one for each register, or else none
} PassedValues;

typedef struct {
    AsmOperand operand;
    const char *name; // as the template has it
} NamedOperand;

// One way in which an asm statement may turn out. A statement has several if its text depends on
// conditions. They have the same span, and follow one another.
typedef struct {
    Span span;
    Machine machine; // as far as anything but the text shows it
    TemplateSyntax syntax;
    Traced template;
    const char *skipped;      // why it cannot be checked wholly, if not for a hole in the template
    VECTOR(uint64_t) choices; // the outcomes of those conditions that lead to this one
    bool asks_helper; // some of them are those of a function that others may use in other ways
    bool takes_holes_as_operands; // where one stands in the place of an operand

    Traced constraints; // of SYNTAX_LLVM
    PassedValues inputs, outputs;
    VECTOR(NamedOperand) operands; // of the others
    bool has_unknown_operands;
    bool may_leave_operands_unused;

    bool is_pure, clobbers_memory;
    Span purity;                 // the word that makes it pure, and what would say otherwise
    const char *impure_spelling; // NULL if no fix can say it
    bool tests_architecture;     // so it may be compiled for other targets only
} Site;

// A whole program in a string.
typedef struct {
    Language language;
    Traced text;
} EmbeddedProgram;

typedef struct {
    Arena *arena;
    Source *source;
    Language language;
    Lexemes lexemes;

    VECTOR(Site) sites;
    VECTOR(EmbeddedProgram) programs;
    Strings targets;                       // that the file itself names
    int64_t steps;                         // that are left for working out texts
    const Lexeme *tested_from, *tested_to; // site_create() has looked between these,
    bool is_tested;                        // and found a test of the architecture
} HostFile;

// In steps, of which a look at a lexeme is one. A byte takes the room of its origin.
enum { COST_OF_BYTE = 8, MOST_HOST_STEPS = 1 << 26 };

// For the statement that starts with `keyword`, in the function that starts with `function`.
Site site_create(HostFile *file, const Lexeme *function, const Lexeme *keyword);
// Copies the site's texts, which may be in a short-lived arena.
void site_add(HostFile *file, Site site);
// Counts one value for each of `items`, and takes their sizes from the names of their types.
PassedValues passed_by_types(HostFile *file, const LexemeRuns *types);
// Of a scalar type in any of the languages: i32, float, UInt64, tl.float16. 0 if it is not known.
unsigned type_bits(Slice name);
// An input or output in a register of that many bits. With no such register it fits anything.
AsmOperand operand_of_bits(unsigned bits, bool is_read, bool is_written, Location location);

static inline PassedValues passed_count(uint32_t count)
{
    return (PassedValues){true, count, count};
}

static inline Location host_locate(const HostFile *file, Lexemes run)
{
    return (Location){file->source, lexemes_span(file->source, run)};
}

// Returns false once the file has used up its steps.
static inline bool host_spend(HostFile *file, int64_t steps)
{
    return (file->steps -= steps) > 0;
}

#endif

// What outlives a function's syntax tree: which function uses what. From it come the rules that
// ptxas applies only when it generates code.
#ifndef PTXTIDY_CHECK_PROGRAM_H
#define PTXTIDY_CHECK_PROGRAM_H

#include "check/tuning.h"

typedef struct Global Global;
typedef VECTOR(Global *) Globals;

// What the instructions of a function do. Each span is an example, and empty if there is none.
typedef struct {
    Span one_cta, cta_pair, indirect_call, constant_conversion;
    RegisterCount raised, lowered, pinned; // the highest of each
} Usage;

// A function, or a variable in .global, .const or .shared.
struct Global {
    Symbol symbol;
    Linkage linkage;
    bool is_defined;
    bool has_error; // an error was reported about its declaration
    bool is_local;  // declared in a body
    bool has_initializer, is_managed;
    uint32_t visit; // of the last walk that reached it
    const Global *last_user, *last_caller;

    // Of a function.
    Span linkage_span; // for none, the point where it would stand
    const Interface *interface;
    const Global *aliasee;
    Span first_call, first_address;
    bool is_address_kept; // unlike one in a local variable, which ptxas may drop
    Globals uses;
    Globals callees;                      // those of them that it calls by name
    VECTOR(const Interface *) prototypes; // that it calls through
    const Symbol *narrow_formal;          // in a .callprototype that it calls through
    Usage usage;
    RegisterCount budget;
    Span spilling; // its enable_smem_spilling pragma
};

typedef struct Program {
    Globals globals;   // in the order of their first declarations
    Globals addressed; // the functions whose address is taken
    bool has_gaps;     // an error may have hidden a definition
    bool has_stopped_walking;
    uint32_t visit;
    uint64_t walked;   // uses, in all walks
    Span abi_disabler; // what turns the calling convention off, and in words
    const char *abi_cause;
    Span constant_pointer;
    Usage usage; // of all functions, once the module has ended
} Program;

// Those that program_note_effects() looks at.
#define PROGRAM_EFFECTS                                                                            \
    (EFFECT(USES_ONE_CTA) | EFFECT(USES_CTA_PAIR) | EFFECT(RAISES_REGISTER_COUNT) |                \
     EFFECT(LOWERS_REGISTER_COUNT) | EFFECT(PINS_ACCUMULATOR) | EFFECT(CONVERTS_CONSTANT_ADDRESS))

// These copy `symbol`. A local one is declared in the body that is being checked.
Global *program_add(Checker *checker, const Symbol *symbol);
Global *program_add_local(Checker *checker, const Symbol *symbol);
// Records that the function being checked, if any, uses `global`.
void program_use(Checker *checker, Global *global);
void program_take_address(Checker *checker, Global *function, Span span);
// Records what the instruction's effects demand of the kernels that run it.
void program_note_effects(Checker *checker, const Instruction *instruction);
void program_disable_abi(Checker *checker, Span span, const char *cause);

// Makes `reached` hold `roots` and all that they can call or use.
void program_reach(Checker *checker, const Globals *roots, Globals *reached);
// The same for one kernel of many. So that time stays linear, they share a budget: once that is
// spent this returns false, and says so the first time.
bool program_reach_from(Checker *checker, Global *kernel, Globals *reached);
// At the module's end.
void program_check(Checker *checker);

#endif

// Matches instructions against the tables, and reports those that no form takes.
#ifndef PTXTIDY_MATCH_MATCH_H
#define PTXTIDY_MATCH_MATCH_H

#include "diag/diagnostic.h"
#include "isa/isa.h"
#include "syntax/instruction.h"
#include "syntax/symbol.h"
#include "target/target.h"

// What a module's header and the options decide about its instructions.
typedef struct {
    const Catalog *catalog;
    const Release *release; // from --cuda, or NULL
    PtxVersion version;
    const Target *target;  // the module's .target
    const Target *gpu;     // what it is assembled for: --target, or else `target`
    bool gpu_is_given;     // by --target, so that no fix may leave it
    unsigned address_size; // 32 wherever global and generic addresses may have so few bits
    bool independent_textures;
    bool is_debug;   // .target has that option
    bool is_preview; // the module itself says PREVIEW_VERSION, which ptx-tidy does not advise

    bool is_newer_than_tables; // what the tables do not know is then only a warning
    bool is_template;          // of inline asm, where a fix adds no lines
    Span version_span;         // of the number; empty if there is none to edit
    Span target_span;          // of the architecture's name; likewise
} Dialect;

// The manual has no PTX 5.1. ptxas takes it, and allows it everything that came with 6.0.
enum { PREVIEW_VERSION = 51, PREVIEWED_VERSION = 60 };

// The newest version whose features the module may use.
static inline PtxVersion dialect_feature_version(const Dialect *dialect)
{
    return dialect->is_preview ? MAX(dialect->version, PREVIEWED_VERSION) : dialect->version;
}

// A form with its modifiers filled in. Instructions that are spelt alike share one.
typedef struct Match {
    const IsaOp *op;
    const IsaForm *form;
    IsaBinding binding;
    uint32_t idle_modifiers; // a bit for each, by position, that ptxas accepts and ignores
    IsaEffects effects;
    IsaOperation operation;
    uint32_t value_size; // in bytes, of its type and vector length together
    const struct Signature *signature;
} Match;

#define JUMP_EFFECTS (EFFECT(BRANCHES) | EFFECT(RETURNS) | EFFECT(ENDS_THREAD))

static inline bool match_does(const Match *match, IsaEffect effect)
{
    return match->effects >> effect & 1;
}

// The modifier in the slot of that name, without its dot. NULL if there is none.
const char *match_modifier(const Match *match, const char *slot);
// The first state space among the modifiers, or SPACE_NONE.
Space match_space(const Match *match);
// The operand that the tables give that name. NULL if there is none.
const Operand *match_operand(const Instruction *instruction, const char *name);

typedef struct Matcher Matcher;

// Remembers its verdicts, so a change of dialect needs a new one.
Matcher *matcher_create(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect);

// The names in the guard and operands must be resolved; one without a symbol fits anything.
// Sets `match` and the operands' READ and WRITTEN flags, or else reports the nearest miss and
// returns that diagnostic. The operands of a call are left to the caller.
Diagnostic *matcher_check(Matcher *matcher, Instruction *instruction, bool in_kernel);

// Whether an instruction's guard, which may be NULL, is a predicate.
bool guard_fits(const Operand *guard);

// What matcher_check() would set `match` to. Changes and reports nothing.
const Match *matcher_find(Matcher *matcher, const Instruction *instruction, bool in_kernel);

// Whether `operand` is one that the tables call event_label: a name that needs no declaration.
bool operand_is_event_label(const Instruction *instruction, const Operand *operand);

// The records behind the last diagnostic of matcher_check(), valid until the next.
const struct Diagnosis *matcher_diagnosis(const Matcher *matcher);

// The symbol of a special register such as %tid or %envreg3, or NULL.
Symbol *special_symbol_create(Arena *arena, const Name *name);

#endif

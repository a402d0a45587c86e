// Splits "ld.global.u32" into an op and modifiers, and fills a form's slots with them.
#ifndef PTXTIDY_MATCH_OPCODE_H
#define PTXTIDY_MATCH_OPCODE_H

#include "match/fault.h"

// No form takes this many. The last one holds all the rest.
enum { MAX_MODIFIERS = 24, NO_SLOT = UINT8_MAX };

typedef struct {
    Slice text;     // without the dot
    IsaWordId word; // 0 if no instruction has such a modifier
} Modifier;

typedef struct {
    const IsaOp *op; // NULL if there is none
    Slice name;      // the op's, or else the first word
    Modifier modifiers[MAX_MODIFIERS];
    unsigned count;
} Opcode;

typedef struct {
    IsaBinding binding;
    uint8_t slot_of[MAX_MODIFIERS]; // NO_SLOT for a modifier that fills none
    uint32_t unsettled;             // a bit for each slot that lacks a word it needs
    uint32_t idle;                  // a bit for each modifier that ptxas accepts and ignores
} Filling;

// The op's name must lie within the first `attached_length` bytes.
Opcode opcode_split(Slice text, size_t attached_length);
Opcode opcode_of(const Instruction *instruction);
Filling opcode_fill(const Opcode *opcode, const IsaForm *form, Faults *faults);
// Where a modifier stands in the source, with its dot.
Span opcode_modifier_span(const Opcode *opcode, unsigned index, const Instruction *instruction,
                          const Source *source);
// A quick test that spares opcode_fill() most forms: false if it would surely find a fault.
bool opcode_may_fill(const Opcode *opcode, const IsaForm *form);

#endif

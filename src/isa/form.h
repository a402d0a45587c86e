// The slots of a form: what they take, and how they can be filled.
#ifndef PTXTIDY_ISA_FORM_H
#define PTXTIDY_ISA_FORM_H

#include "isa/evaluate.h"

bool isa_slot_takes(const IsaSlot *slot, IsaWordId word);
// Its index, or -1.
int isa_find_slot(const IsaForm *form, const char *name);

// Fills the slots whose bit is not in `fixed` so that the rules about modifiers hold, preferring
// empty slots and then earlier words. Without `module`, rules about the module are left out.
bool isa_complete(const IsaForm *form, IsaBinding *binding, uint32_t fixed,
                  const IsaContext *module);

typedef VECTOR(IsaExprId) IsaConditions;

// Likewise, and so that the modifiers make none of `avoided` true.
bool isa_complete_avoiding(const IsaForm *form, IsaBinding *binding, uint32_t fixed,
                           const IsaContext *module, const IsaConditions *avoided);

#endif

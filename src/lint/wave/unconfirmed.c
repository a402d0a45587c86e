// Folds the notes on instructions that a toolchain may lack, so that a file has one.
#include "lint/lint.h"

static bool is_new_name(Arena *arena, Strings *names, const char *name)
{
    uint32_t before = names->count;
    strings_add_once(arena, names, name);
    return names->count > before;
}

// Each message ends in the name of its instruction, and those that start alike are folded.
static void gather_into(Diagnostics *diagnostics, uint32_t index)
{
    Diagnostic *first = diagnostics->found.items[index];
    const char *own_name = strrchr(first->message, ' ') + 1;
    const char *opening =
        slice_copy(first->arena, (Slice){first->message, (size_t)(own_name - first->message)});
    Strings names = {0};
    strings_add_once(first->arena, &names, own_name);
    uint32_t kept = index + 1;
    for (uint32_t i = kept; i < diagnostics->found.count; i++) {
        Diagnostic *other = diagnostics->found.items[i];
        if (other->rule != first->rule || !string_starts_with(other->message, opening))
            diagnostics->found.items[kept++] = other;
        else if (is_new_name(first->arena, &names, other->message + strlen(opening)))
            diag_note_at(first, other->location.span, "%s is first used here",
                         *VECTOR_LAST(&names));
    }
    diagnostics->found.count = kept;
    first->message =
        string_format(first->arena, "%s%s", opening, string_join(first->arena, &names, "or"));
    diag_help(first, "try a small kernel, and record the answer in a profile file of your own");
}

void lint_gather_notes(Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->found.count; i++)
        if (diagnostics->found.items[i]->rule == RULE_UNCONFIRMED_INSTRUCTION)
            gather_into(diagnostics, i);
}

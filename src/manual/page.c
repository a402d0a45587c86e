// Lays the entries out as text.
#include "manual/manual.h"
#include "manual/rows.h"
#include "match/availability.h"

enum { WIDEST_LABEL = 18 };

// Neighbours that mean the same share a row: "a, b".
static void add_rows(Arena *arena, Terms *rows, const Terms *terms)
{
    VECTOR_EACH (const Term, term, terms) {
        Term *last = rows->count ? VECTOR_LAST(rows) : NULL;
        if (last && string_equals(last->meaning, term->meaning) &&
            strlen(last->name) + strlen(term->name) + 2 <= WIDEST_LABEL)
            last->name = string_format(arena, "%s, %s", last->name, term->name);
        else
            VECTOR_PUSH(arena, rows, *term);
    }
}

static void add_list(Arena *arena, Terms *rows, const char *label, const Strings *lines)
{
    for (uint32_t i = 0; i < lines->count; i++)
        VECTOR_PUSH(arena, rows, (Term){i ? "" : label, lines->items[i]});
}

void manual_write_form(Text *out, const FormEntry *form)
{
    VECTOR_EACH (const char *const, usage, &form->usages)
        text_format(out, "%s%s%s;\n", form->spelling, **usage ? " " : "", *usage);
    Terms rows = {0};
    add_rows(out->arena, &rows, &form->slots);
    add_rows(out->arena, &rows, &form->operands);
    if (form->additions)
        VECTOR_PUSH(out->arena, &rows, (Term){"May add", form->additions});
    add_list(out->arena, &rows, "Limits", &form->limits);
    add_list(out->arena, &rows, "Needs", &form->availability);
    rows_write(out, &rows);
}

void manual_write_special(Text *out, const Catalog *catalog, const IsaSpecial *special)
{
    Arena *arena = out->arena;
    text_format(out, "%s: %s\n", isa_text(special->name), isa_text(special->summary));
    Needs needs = {0};
    ISA_EACH (IsaNeed, need, needs, special->needs)
        if (!need->condition)
            VECTOR_PUSH(arena, &needs, need);
    const char *type =
        string_format(arena, special->vector_length ? ".%s in each of .x, .y and .z" : ".%s",
                      isa_word_name(special->type));
    Term rows[] = {{"Type", type}, {"Needs", needs_describe(arena, &needs, catalog)}};
    rows_write(out, &(Terms){rows, COUNT_OF(rows)});
}

static Terms ops_starting_with(Arena *arena, const char *prefix)
{
    Terms found = {0};
    VECTOR_EACH (const IsaOp, op, &isa.ops)
        if (string_starts_with(isa_text(op->name), prefix))
            VECTOR_PUSH(arena, &found, (Term){isa_text(op->name), isa_text(op->summary)});
    return found;
}

void manual_write_index(Text *out)
{
    Terms ops = ops_starting_with(out->arena, "");
    rows_write(out, &ops);
}

bool manual_write_instruction(Text *out, const Catalog *catalog, Slice opcode)
{
    FormEntries forms = manual_forms(out->arena, catalog, opcode);
    Terms related =
        ops_starting_with(out->arena, string_format(out->arena, "%.*s.", SLICE_ARGS(opcode)));
    if (forms.count) {
        const IsaOp *op = isa_longest_op(opcode);
        text_format(out, "%s: %s\n", isa_text(op->name), isa_text(op->summary));
    }
    VECTOR_EACH (const FormEntry, form, &forms) {
        text_append_char(out, '\n');
        manual_write_form(out, form);
    }
    manual_write_details(out, catalog, opcode);
    if (related.count) {
        text_format(out, "%s that start with %.*s:\n",
                    forms.count ? "\nOther instructions" : "Instructions", SLICE_ARGS(opcode));
        rows_write(out, &related);
    }
    return forms.count || related.count;
}

#include "manual/fragments.h"

#include "manual/formula.h"
#include "manual/rows.h"

enum { WARP = 32, PICTURE_WIDTH = 92, MOST_ROWS = 32, ROWS_OF_A_WARP = 16 };

// The value of a row of the section, for one element of one thread.
static unsigned evaluate(const Spelling *spelling, const Fragment *fragment, const char *row,
                         unsigned thread, unsigned index)
{
    IsaWordId shape = spelling_word(spelling, "shape");
    unsigned parts = MAX(fragment->parts, 1);
    FormulaVariable variables[] = {
        {"m", (uint64_t)isa_word_attribute(shape, "m")},
        {"n", (uint64_t)isa_word_attribute(shape, "n")},
        {"k", (uint64_t)isa_word_attribute(shape, "k")},
        {"registers", fragment->registers},
        {"sparse", spelling_word(spelling, "sparsity") || spelling_word(spelling, "sp")},
        {"warp", thread / WARP},
        {"lane", thread % WARP},
        {"i", index},
        {"reg", index / parts},
        {"part", index % parts},
        {"parts", parts},
        {0}};
    const char *formula = section_value(fragment->section, row);
    uint64_t value = WARP;
    const char *problem = formula ? formula_evaluate(formula, variables, &value) : NULL;
    assert(!problem);
    return problem ? 0 : (unsigned)value;
}

static Fragment measure(const Spelling *spelling, Fragment fragment)
{
    fragment.lanes = evaluate(spelling, &fragment, "lanes", 0, 0);
    fragment.rows = evaluate(spelling, &fragment, "rows", 0, 0);
    fragment.columns = evaluate(spelling, &fragment, "columns", 0, 0);
    fragment.parts = fragment.rows * fragment.columns / fragment.lanes / fragment.registers;
    return fragment;
}

static bool share_row(const Fragment *a, const Fragment *b, const char *row)
{
    return string_equals(section_value(a->section, row), section_value(b->section, row));
}

static void add_fragment(Arena *arena, Fragments *fragments, Fragment fragment)
{
    VECTOR_EACH (Fragment, other, fragments) {
        if (other->rows == fragment.rows && other->columns == fragment.columns &&
            other->registers == fragment.registers && other->lanes == fragment.lanes &&
            share_row(other, &fragment, "row") && share_row(other, &fragment, "column")) {
            other->operands = string_format(arena, "%s and %s", other->operands, fragment.operands);
            return;
        }
    }
    VECTOR_PUSH(arena, fragments, fragment);
}

Fragments fragments_find(const Spelling *spelling)
{
    Fragments fragments = {0};
    if (!spelling->is_whole)
        return fragments;
    Arena *arena = spelling->asked.arena;
    Sections sections = table_read(arena, TABLE_FRAGMENTS);
    // The last way to give the operands has the most of them in registers.
    const Signature *signature = VECTOR_LAST(&spelling->signatures);
    for (uint32_t i = 0; i < signature->count; i++) {
        const char *name = isa_text(signature->parameters[i].operand->name);
        const Expectation *vector =
            expectation_find(&signature->parameters[i].expected, ISA_SHAPE_VECTOR);
        VECTOR_EACH (const Section, section, &sections) {
            if (section_applies(section, spelling, name)) {
                Fragment fragment = {name, section, vector ? vector->count : 1};
                add_fragment(arena, &fragments, measure(spelling, fragment));
                break;
            }
        }
    }
    return fragments;
}

const FragmentCell *fragment_cells(const Spelling *spelling, const Fragment *fragment)
{
    unsigned elements = fragment->rows * fragment->columns;
    FragmentCell *cells = ARENA_NEW_ARRAY(spelling->asked.arena, FragmentCell, elements);
    for (unsigned thread = MAX(fragment->lanes, WARP); thread-- > 0;) {
        for (unsigned i = 0; i < fragment->registers * fragment->parts; i++) {
            unsigned row = evaluate(spelling, fragment, "row", thread, i);
            unsigned column = evaluate(spelling, fragment, "column", thread, i);
            assert(row < fragment->rows && column < fragment->columns);
            cells[row * fragment->columns + column] =
                (FragmentCell){(uint16_t)thread, (uint16_t)(i / fragment->parts), true};
        }
    }
    for (unsigned i = 0; i < elements; i++)
        assert(cells[i].is_set);
    return cells;
}

// How many neighbours, `stride` cells apart, share the first element's register.
static unsigned run_length(const FragmentCell *cells, unsigned stride, unsigned limit)
{
    unsigned length = 1;
    while (length < limit && cells[length * stride].thread == cells->thread &&
           cells[length * stride].reg == cells->reg)
        length++;
    return length;
}

static const char *range_label(Arena *arena, unsigned first, unsigned length)
{
    return string_format(arena, length == 1 ? "%u" : "%u-%u", first, first + length - 1);
}

static void write_grid(Text *out, const Fragment *fragment, const FragmentCell *cells)
{
    Arena *arena = out->arena;
    unsigned across = run_length(cells, 1, fragment->columns);
    unsigned down = run_length(cells, fragment->columns, fragment->rows);
    int width = 1 + MAX(4, (int)strlen(range_label(arena, fragment->columns - across, across)));
    int margin = (int)strlen(range_label(arena, fragment->rows - down, down));
    unsigned columns = fragment->columns;
    while (columns / across * (unsigned)width > PICTURE_WIDTH)
        columns = (columns / across - 1) / 8 * 8 * across;
    unsigned rows = MIN(fragment->rows, fragment->lanes > WARP ? ROWS_OF_A_WARP : MOST_ROWS * down);
    text_format(out, "    %*s ", margin, "");
    for (unsigned column = 0; column < columns; column += across)
        text_format(out, "%*s", width, range_label(arena, column, across));
    text_append_string(out, columns < fragment->columns ? " ...\n" : "\n");
    for (unsigned row = 0; row < rows; row += down) {
        text_format(out, "    %*s ", margin, range_label(arena, row, down));
        for (unsigned column = 0; column < columns; column += across) {
            const FragmentCell *cell = &cells[row * fragment->columns + column];
            text_format(out, "%*s", width, string_format(arena, "%u:%u", cell->thread, cell->reg));
        }
        text_append_char(out, '\n');
    }
    text_append_string(out, rows < fragment->rows ? "    ...\n" : "");
}

static void draw(Text *out, const Spelling *spelling, const Fragment *fragment)
{
    text_format(out,
                "\n  %s: %u by %u, in %u register%s of each lane, %u element%s to a register\n",
                fragment->operands, fragment->rows, fragment->columns, fragment->registers,
                plural(fragment->registers), fragment->parts, plural(fragment->parts));
    write_grid(out, fragment, fragment_cells(spelling, fragment));
    text_format(out, "    row = %s\n    column = %s\n", section_value(fragment->section, "row"),
                section_value(fragment->section, "column"));
    const char *note = section_value(fragment->section, "note");
    if (note)
        rows_write_paragraph(out, note);
}

void fragments_draw(Text *out, const Spelling *spelling)
{
    Fragments fragments = fragments_find(spelling);
    if (fragments.count)
        text_append_string(
            out,
            "\nFragments (not confirmed on hardware)\n"
            "    Each cell is lane:register. In the formulas, reg counts the operand's registers,\n"
            "    part the `parts` elements of one from its low bits up, i all the lane's "
            "elements,\n"
            "    and warp the warps of a warpgroup.\n");
    VECTOR_EACH (const Fragment, fragment, &fragments)
        draw(out, spelling, fragment);
}

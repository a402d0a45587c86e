// Draws which lane and register hold each element of a matrix, from the formulas in
// grammar/manual/fragments.txt.
#include <assert.h>

#include "manual/details.h"
#include "manual/formula.h"
#include "manual/rows.h"

enum { WARP = 32, PICTURE_WIDTH = 92, MOST_ROWS = 32, ROWS_OF_A_WARP = 16 };

typedef struct {
    uint16_t thread, reg;
    bool is_set;
} Cell;

typedef struct {
    const Spelling *spelling;
    const Section *section;
    unsigned registers, lanes; // that hold one matrix between them
    unsigned rows, columns;
    unsigned parts; // elements in a register
    Cell *cells;
} Picture;

// The value of a row of the section, for one element of one thread.
static unsigned evaluate(const Picture *picture, const char *row, unsigned thread, unsigned index)
{
    const Spelling *spelling = picture->spelling;
    IsaWordId shape = spelling_word(spelling, "shape");
    unsigned parts = MAX(picture->parts, 1);
    FormulaVariable variables[] = {
        {"m", (uint64_t)isa_word_attribute(shape, "m")},
        {"n", (uint64_t)isa_word_attribute(shape, "n")},
        {"k", (uint64_t)isa_word_attribute(shape, "k")},
        {"registers", picture->registers},
        {"sparse", spelling_word(spelling, "sparsity") || spelling_word(spelling, "sp")},
        {"warp", thread / WARP},
        {"lane", thread % WARP},
        {"i", index},
        {"reg", index / parts},
        {"part", index % parts},
        {"parts", parts},
        {0}};
    const char *formula = section_value(picture->section, row);
    uint64_t value = WARP;
    const char *problem = formula ? formula_evaluate(formula, variables, &value) : NULL;
    assert(!problem);
    return problem ? 0 : (unsigned)value;
}

static Cell *cell_at(const Picture *picture, unsigned row, unsigned column)
{
    assert(row < picture->rows && column < picture->columns);
    return &picture->cells[row * picture->columns + column];
}

// Where several lanes hold an element, the lowest is shown.
static void fill(Picture *picture)
{
    picture->lanes = evaluate(picture, "lanes", 0, 0);
    picture->rows = evaluate(picture, "rows", 0, 0);
    picture->columns = evaluate(picture, "columns", 0, 0);
    unsigned elements = picture->rows * picture->columns;
    picture->parts = elements / picture->lanes / picture->registers;
    picture->cells = ARENA_NEW_ARRAY(picture->spelling->asked.arena, Cell, elements);
    for (unsigned thread = MAX(picture->lanes, WARP); thread-- > 0;)
        for (unsigned i = 0; i < picture->registers * picture->parts; i++)
            *cell_at(picture, evaluate(picture, "row", thread, i),
                     evaluate(picture, "column", thread, i)) =
                (Cell){(uint16_t)thread, (uint16_t)(i / picture->parts), true};
    for (unsigned i = 0; i < elements; i++)
        assert(picture->cells[i].is_set);
}

// How many neighbours, `stride` cells apart, share the first element's register.
static unsigned run_length(const Picture *picture, unsigned stride, unsigned limit)
{
    const Cell *first = picture->cells;
    unsigned length = 1;
    while (length < limit && first[length * stride].thread == first->thread &&
           first[length * stride].reg == first->reg)
        length++;
    return length;
}

static const char *range_label(Arena *arena, unsigned first, unsigned length)
{
    return string_format(arena, length == 1 ? "%u" : "%u-%u", first, first + length - 1);
}

static void write_grid(Text *out, const Picture *picture)
{
    Arena *arena = out->arena;
    unsigned across = run_length(picture, 1, picture->columns);
    unsigned down = run_length(picture, picture->columns, picture->rows);
    int width = 1 + MAX(4, (int)strlen(range_label(arena, picture->columns - across, across)));
    int margin = (int)strlen(range_label(arena, picture->rows - down, down));
    unsigned columns = picture->columns;
    while (columns / across * (unsigned)width > PICTURE_WIDTH)
        columns = (columns / across - 1) / 8 * 8 * across;
    unsigned rows = MIN(picture->rows, picture->lanes > WARP ? ROWS_OF_A_WARP : MOST_ROWS * down);
    text_format(out, "    %*s ", margin, "");
    for (unsigned column = 0; column < columns; column += across)
        text_format(out, "%*s", width, range_label(arena, column, across));
    text_append_string(out, columns < picture->columns ? " ...\n" : "\n");
    for (unsigned row = 0; row < rows; row += down) {
        text_format(out, "    %*s ", margin, range_label(arena, row, down));
        for (unsigned column = 0; column < columns; column += across) {
            const Cell *cell = cell_at(picture, row, column);
            text_format(out, "%*s", width, string_format(arena, "%u:%u", cell->thread, cell->reg));
        }
        text_append_char(out, '\n');
    }
    text_append_string(out, rows < picture->rows ? "    ...\n" : "");
}

// All that follows the operand's name.
static const char *draw(Picture picture)
{
    fill(&picture);
    Text text = {.arena = picture.spelling->asked.arena};
    text_format(&text, ": %u by %u, in %u register%s of each lane, %u element%s to a register\n",
                picture.rows, picture.columns, picture.registers, picture.registers == 1 ? "" : "s",
                picture.parts, picture.parts == 1 ? "" : "s");
    write_grid(&text, &picture);
    text_format(&text, "    row = %s\n    column = %s\n", section_value(picture.section, "row"),
                section_value(picture.section, "column"));
    const char *note = section_value(picture.section, "note");
    if (note)
        rows_write_paragraph(&text, note);
    return text_string(&text);
}

// Operands that lie alike share a picture.
static void add_picture(Arena *arena, Terms *pictures, const char *operand, const char *drawing)
{
    VECTOR_EACH (Term, picture, pictures) {
        if (string_equals(picture->meaning, drawing)) {
            picture->name = string_format(arena, "%s and %s", picture->name, operand);
            return;
        }
    }
    VECTOR_PUSH(arena, pictures, (Term){operand, drawing});
}

void fragments_draw(Text *out, const Spelling *spelling)
{
    Arena *arena = spelling->asked.arena;
    Sections sections = table_read(arena, TABLE_FRAGMENTS);
    Terms pictures = {0};
    // The last way to give the operands has the most of them in registers.
    const Signature *signature = VECTOR_LAST(&spelling->signatures);
    for (uint32_t i = 0; i < signature->count; i++) {
        const char *name = isa_text(signature->parameters[i].operand->name);
        const Expectation *vector =
            expectation_find(&signature->parameters[i].expected, ISA_SHAPE_VECTOR);
        VECTOR_EACH (const Section, section, &sections) {
            if (section_applies(section, spelling, name)) {
                add_picture(arena, &pictures, name,
                            draw((Picture){spelling, section, vector ? vector->count : 1}));
                break;
            }
        }
    }
    if (pictures.count)
        text_append_string(
            out,
            "\nFragments (not confirmed on hardware)\n"
            "    Each cell is lane:register. In the formulas, reg counts the operand's registers,\n"
            "    part the `parts` elements of one from its low bits up, i all the lane's "
            "elements,\n"
            "    and warp the warps of a warpgroup.\n");
    VECTOR_EACH (const Term, picture, &pictures)
        text_format(out, "\n  %s%s", picture->name, picture->meaning);
}

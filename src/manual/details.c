// Writes the pages that go beyond an instruction's forms: one spelling in detail, constants,
// directives and single modifiers.
#include <errno.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "manual/details.h"
#include "manual/formula.h"
#include "manual/fragments.h"
#include "manual/manual.h"
#include "manual/rows.h"

void manual_write_details(Text *out, const Catalog *catalog, Slice opcode)
{
    const Spelling *spelling = spelling_find(out->arena, opcode);
    if (!spelling)
        return;
    Terms modifiers = modifiers_explain(spelling);
    if (modifiers.count) {
        text_append_string(out, "\nModifiers\n");
        rows_write(out, &modifiers);
    }
    Example example = example_create(spelling, catalog);
    if (example.lines.count) {
        text_format(out, "\nExample (.version %u.%u, .target %s)\n", VERSION_ARGS(example.version),
                    example.target->name);
        VECTOR_EACH (const char *const, line, &example.lines)
            rows_write_statement(out, *line);
    }
    fragments_draw(out, spelling);
}

// Constants

static bool read_integer(const char *text, uint64_t *value)
{
    bool is_binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    char *end;
    errno = 0;
    *value = strtoull(is_binary ? text + 2 : text, &end, is_binary ? 2 : 0);
    return ascii_is_digit(*text) && !errno && !end[*end == 'U'];
}

static bool write_section(Text *out, const char *heading, const Terms *rows)
{
    if (rows->count) {
        text_format(out, "%s%s\n", out->length ? "\n" : "", heading);
        rows_write(out, rows);
    }
    return rows->count;
}

bool manual_write_float(Text *out, Slice literal)
{
    const char *text = slice_copy(out->arena, literal);
    Terms rows = constant_float_fields(out->arena, text);
    return write_section(out, text, &rows);
}

// Whether the parameter is the operand at `position`, where d|p counts as one.
static bool is_at(const Signature *signature, uint32_t index, uint32_t position)
{
    for (uint32_t i = 0; i <= index; i++)
        position += (signature->parameters[i].flags & OPERAND_PIPED) != 0;
    return index == position;
}

bool manual_write_constant(Text *out, Slice opcode, uint32_t position, Slice literal)
{
    Arena *arena = out->arena;
    const Spelling *spelling = spelling_find(arena, opcode);
    const char *text = slice_copy(arena, literal);
    uint64_t value;
    if (!spelling || !read_integer(text, &value))
        return manual_write_float(out, literal);
    Strings shown = {0}; // by their first fields, since A's and B's descriptors read alike
    VECTOR_EACH (const Signature, signature, &spelling->signatures) {
        for (uint32_t i = 0; i < signature->count; i++) {
            if (position != MANUAL_ANY_OPERAND && !is_at(signature, i, position))
                continue;
            const char *name = isa_text(signature->parameters[i].operand->name);
            Terms rows = constant_fields(spelling, name, value);
            uint32_t count = shown.count;
            if (rows.count)
                strings_add_once(arena, &shown, rows.items->meaning);
            if (shown.count > count)
                write_section(out,
                              string_format(arena, "%s as the operand %s of %.*s", text, name,
                                            SLICE_ARGS(opcode)),
                              &rows);
        }
    }
    return shown.count;
}

static bool takes_truth_table(Arena *arena, Slice opcode)
{
    const Spelling *spelling = spelling_find(arena, opcode);
    Sections sections = table_read(arena, TABLE_CONSTANTS);
    VECTOR_EACH (const Section, section, &sections)
        if (spelling && section_value(section, "formula") &&
            section_applies(section, spelling, NULL))
            return true;
    return false;
}

// Decodes each constant among operands that commas separate. Returns whether there was any.
static bool write_statement(Text *out, Slice opcode, const char *operands)
{
    bool has_any = false;
    uint32_t position = 0;
    int depth = 0;
    for (const char *start = operands, *at = operands;; at++) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        bool is_end = !*at || *at == ';';
        if (is_end || (*at == ',' && !depth)) {
            has_any |= manual_write_constant(out, opcode, position++,
                                             slice_trim((Slice){start, (size_t)(at - start)}));
            start = at + 1;
        }
        if (is_end)
            return has_any;
    }
}

const char *manual_write_operands(Text *out, Slice opcode, const char *operands)
{
    Arena *arena = out->arena;
    if (strlen(operands) > 10 * LONGEST_FORMULA)
        return "the operands have more than 10,000 characters";
    if (strchr(operands, ','))
        return write_statement(out, opcode, operands)
                   ? NULL
                   : "none of the operands is a constant with fields to decode";
    if (manual_write_constant(out, opcode, MANUAL_ANY_OPERAND, slice_of(operands)))
        return NULL;
    if (!takes_truth_table(arena, opcode))
        return string_format(arena, "%s is no constant that %.*s has fields for", operands,
                             SLICE_ARGS(opcode));
    uint8_t table;
    const char *problem = formula_to_truth_table(operands, &table);
    if (problem)
        return string_format(arena, "the formula is wrong: %s", problem);
    Term rows[] = {{"table", string_format(arena, "0x%02X", table)},
                   {"in short", formula_of_truth_table(arena, table)}};
    write_section(out, operands, &(Terms){rows, COUNT_OF(rows)});
    return NULL;
}

// Directives and modifiers

static void write_directive(Text *out, const Section *section)
{
    const char *detail = section_value(section, "detail"), *needs = section_value(section, "needs");
    text_format(out, "%s: %s\n", section->title, section_value(section, "summary"));
    if (detail)
        rows_write_paragraph(out, detail);
    if (needs) {
        Slice target = slice_of(needs), version = slice_split(&target, ' ');
        text_format(out, "    Needs .version %.*s%s%.*s%s\n", SLICE_ARGS(version),
                    target.length ? " and " : "", SLICE_ARGS(target),
                    target.length ? " or later" : "");
    }
    text_append_string(out, "\nExample\n");
    VECTOR_EACH (const Term, row, &section->rows)
        if (string_equals(row->name, "example"))
            text_format(out, "    %s\n", row->meaning);
}

bool manual_write_dotted(Text *out, Slice word)
{
    const char *dotted = string_format(out->arena, ".%.*s", SLICE_ARGS(word));
    Sections sections = table_read(out->arena, TABLE_DIRECTIVES);
    size_t length = out->length;
    VECTOR_EACH (const Section, section, &sections)
        if (string_equals(section->title, dotted))
            write_directive(out, section);
    Terms meanings = modifier_meanings(out->arena, word);
    write_section(out, string_format(out->arena, "%s in an instruction", dotted), &meanings);
    return out->length > length;
}

Terms manual_directives(Arena *arena)
{
    Sections sections = table_read(arena, TABLE_DIRECTIVES);
    Terms terms = {0};
    VECTOR_EACH (const Section, section, &sections)
        VECTOR_PUSH(arena, &terms, (Term){section->title, section_value(section, "summary")});
    return terms;
}

void manual_write_directive_index(Text *out)
{
    Terms directives = manual_directives(out->arena);
    rows_write(out, &directives);
}

// The explain command: a rule, an instruction, a special register, a directive or a constant.
#include "cli/command.h"
#include "manual/manual.h"
#include "report/display.h"

// A rule's page with its headings in bold, and its examples indented instead of fenced.
static void write_page(Text *out, const Rule *rule, Style style)
{
    display_paint(out, style, PAINT_BOLD);
    text_format(out, "%s: %s", rule->name, rule->summary);
    display_paint(out, style, PAINT_NONE);
    text_format(out, "\nSeverity: %s. Group: %s.\n\n", severity_name(rule->severity),
                rule_group_name(rule->group));
    bool is_in_example = false;
    for (Slice rest = slice_of(rule->explanation); rest.length;) {
        Slice line = slice_split(&rest, '\n');
        if (slice_starts_with(line, "```")) {
            is_in_example = !is_in_example;
            slice_split(&line, ' ');
            if (line.length)
                text_format(out, "    // with %.*s\n", SLICE_ARGS(line));
        } else if (!is_in_example && slice_starts_with(line, "## ")) {
            slice_split(&line, ' ');
            display_paint(out, style, PAINT_BOLD);
            text_format(out, "%.*s:", SLICE_ARGS(line));
            display_paint(out, style, PAINT_NONE);
            text_append_char(out, '\n');
        } else {
            text_format(out, "%s%.*s\n", is_in_example && line.length ? "    " : "",
                        SLICE_ARGS(line));
        }
    }
}

static const char *say_unknown(const Request *request, Slice name)
{
    Arena *arena = request->arena;
    const IsaOp *op = isa_longest_op(name);
    if (op)
        return string_format(
            arena, "no form of %s has the modifiers of %.*s; `ptx-tidy explain %s` lists its forms",
            isa_text(op->name), SLICE_ARGS(name), isa_text(op->name));
    Strings known = {0};
    for (RuleId id = 0; id < RULE_COUNT; id++)
        VECTOR_PUSH(arena, &known, rule_get(id)->name);
    VECTOR_EACH (const IsaOp, each, &isa.ops)
        VECTOR_PUSH(arena, &known, isa_text(each->name));
    VECTOR_EACH (const IsaSpecial, each, &isa.specials)
        VECTOR_PUSH(arena, &known, isa_text(each->name));
    Terms directives = manual_directives(arena);
    VECTOR_EACH (const Term, each, &directives)
        VECTOR_PUSH(arena, &known, each->name);
    return options_unknown(arena, "rule or instruction", name, &known,
                           "`ptx-tidy rules` and `ptx-tidy explain instructions` list them");
}

static bool write_topic(Text *out, const Arguments *arguments, Slice name)
{
    const Catalog *catalog = arguments->request.options.catalog;
    RuleId rule = rule_find(name);
    Slice rest = name;
    const IsaSpecial *special = isa_find_special(slice_split(&rest, '.'));
    if (rule != RULE_COUNT)
        write_page(out, rule_get(rule),
                   (Style){.has_colour = console_has_colour(stdout, arguments->colour)});
    else if (special)
        manual_write_special(out, catalog, special);
    else if (slice_is(name, "instructions"))
        manual_write_index(out);
    else if (slice_is(name, "directives"))
        manual_write_directive_index(out);
    else
        return manual_write_instruction(out, catalog, name) || manual_write_float(out, name) ||
               manual_write_dotted(out, slice_after(name, slice_starts_with(name, ".")));
    return true;
}

ExitStatus command_explain(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    Arena *arena = request->arena;
    if (request->operands.count == 0)
        return console_fail(arena,
                            "explain needs one name, such as operand-width, ld.global or %%tid");
    // A statement may be quoted or not.
    Text words = {.arena = arena};
    VECTOR_EACH (const char *const, word, &request->operands)
        text_format(&words, "%s ", *word);
    const char *topic = slice_copy(arena, slice_trim(text_slice(&words)));
    Slice name = {topic, strcspn(topic, " \t;")};
    const char *operands = topic + name.length + strspn(topic + name.length, " \t;");
    Text page = {.arena = arena};
    const char *problem = NULL;
    if (*operands && !isa_longest_op(name))
        problem = "explain needs one name, or an instruction and its operands";
    else if (*operands && manual_forms(arena, request->options.catalog, name).count)
        problem = manual_write_operands(&page, name, operands);
    else if (!write_topic(&page, arguments, name))
        problem = say_unknown(request, name);
    if (problem)
        return console_fail(arena, "%s", problem);
    console_write(stdout, text_slice(&page));
    return EXIT_CLEAN;
}

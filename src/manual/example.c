// Makes up a statement for a spelling. Candidates are parsed and matched like a user's, so the one
// that is shown is known to pass.
#include <inttypes.h>

#include "manual/details.h"
#include "match/match.h"
#include "syntax/parse.h"

// Rules may refuse an operand's plainest value, so several are tried.
enum { VARIANTS = 4 };

// In the order of preference.
static const struct {
    char stem[4];
    Scalar type;
} REGISTERS[] = {{"%r", SCALAR_B32},  {"%rd", SCALAR_B64}, {"%h", SCALAR_B16}, {"%c", SCALAR_B8},
                 {"%q", SCALAR_B128}, {"%p", SCALAR_PRED}, {"%f", SCALAR_F32}, {"%fd", SCALAR_F64}};

static const char LABEL[] = "done";

typedef struct {
    Text text;
    unsigned variant;
    unsigned counts[COUNT_OF(REGISTERS)];
    bool has_label, has_failed;
} Writer;

static void write_register(Writer *writer, ScalarSet allowed, Scalar preferred)
{
    if (allowed >> preferred & 1)
        allowed = 1U << preferred;
    for (size_t i = 0; i < COUNT_OF(REGISTERS); i++) {
        if (allowed >> REGISTERS[i].type & 1) {
            text_format(&writer->text, "%s%u", REGISTERS[i].stem, writer->counts[i]++);
            return;
        }
    }
    writer->has_failed = true;
}

static void write_immediate(Writer *writer, IsaRange intervals)
{
    int64_t value = writer->variant;
    if (intervals.count) {
        const IsaInterval *interval =
            &isa.intervals.items[intervals.first + writer->variant % intervals.count];
        value = MIN(interval->low + interval->step * (writer->variant / intervals.count),
                    interval->high);
    }
    text_format(&writer->text, "%" PRId64, value);
}

static void write_operand(Writer *writer, const Expectation *expected);

static void write_items(Writer *writer, const Expectation *expected, const char *brackets)
{
    bool is_vector = expected->shape == ISA_SHAPE_VECTOR;
    uint32_t count = is_vector ? MAX(expected->count, 1) : expected->item_count;
    text_append_char(&writer->text, brackets[0]);
    for (uint32_t i = 0; i < count; i++) {
        text_append_string(&writer->text, i ? ", " : "");
        write_operand(writer, &expected->items[is_vector ? 0 : i]);
    }
    text_append_char(&writer->text, brackets[1]);
}

// Of a choice, the first alternative that needs no declaration outside the body.
static const Expectation *plainest(const Expectation *choice)
{
    for (uint32_t i = 0; i < choice->item_count; i++)
        if (choice->items[i].shape != ISA_SHAPE_OPAQUE &&
            choice->items[i].shape != ISA_SHAPE_VARIABLE)
            return &choice->items[i];
    return NULL;
}

static void write_operand(Writer *writer, const Expectation *expected)
{
    const IsaWord *word = isa_word(expected->word);
    if (expected->shape == ISA_SHAPE_CHOICE && plainest(expected)) {
        write_operand(writer, plainest(expected));
    } else if (expected->registers) {
        bool is_real = word->kind == KIND_FLOAT && word->bits >= 32;
        write_register(writer, expected->registers,
                       scalar_of(is_real ? KIND_FLOAT : KIND_UNTYPED, word->bits));
    } else if (expected->shape == ISA_SHAPE_IMMEDIATE) {
        write_immediate(writer, expected->kind->intervals);
    } else if (expected->shape == ISA_SHAPE_ADDRESS) {
        text_append_char(&writer->text, '[');
        write_register(writer, 1U << (word->space == SPACE_SHARED ? SCALAR_B32 : SCALAR_B64),
                       SCALAR_NONE);
        text_append_char(&writer->text, ']');
    } else if (expected->shape == ISA_SHAPE_VECTOR || expected->shape == ISA_SHAPE_GROUP) {
        write_items(writer, expected, "{}");
    } else if (expected->shape == ISA_SHAPE_TUPLE) {
        write_items(writer, expected, "[]");
    } else if (expected->shape == ISA_SHAPE_LABEL) {
        text_append_string(&writer->text, LABEL);
        writer->has_label = true;
    } else {
        writer->has_failed = true;
    }
}

static void write_statement(Writer *writer, const Spelling *spelling, const Signature *signature)
{
    text_append_string(&writer->text, spelling->text);
    for (uint32_t i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        text_append_string(&writer->text, !i ? " " : parameter->flags & OPERAND_PIPED ? "|" : ", ");
        // With .shared::cluster, for one, a result may only be discarded.
        if (writer->variant == VARIANTS - 1 &&
            expectation_find(&parameter->expected, ISA_SHAPE_SINK))
            text_append_char(&writer->text, '_');
        else
            write_operand(writer, &parameter->expected);
    }
    text_append_char(&writer->text, ';');
}

static void bind_names(Arena *arena, Operand *operands)
{
    LIST_EACH (Operand, operand, operands) {
        bind_names(arena, operand->items);
        if (!operand->name)
            continue;
        operand->symbol = ARENA_NEW(arena, Symbol);
        *operand->symbol = (Symbol){.kind = SYMBOL_LABEL, .name = operand->name};
        for (size_t i = 0; operand->name->stem && i < COUNT_OF(REGISTERS); i++)
            if (string_equals(operand->name->stem->text, REGISTERS[i].stem))
                *operand->symbol =
                    (Symbol){SYMBOL_REGISTER, REGISTERS[i].type, SPACE_REG, .name = operand->name};
    }
}

// The lowest version with which the target takes the statement, or 0.
static PtxVersion lowest_version(Arena *arena, const Catalog *catalog, const Target *target,
                                 const Instruction *instruction)
{
    enum { FIRST_WITH_ADDRESS_SIZE = 23 };
    PtxVersion lowest = 0;
    for (uint32_t i = catalog->versions.count; i-- > 0;) {
        Dialect dialect = {catalog, .version = catalog->versions.items[i], .target = target,
                           .gpu = target, .address_size = 64};
        if (dialect.version < MAX(target->first_version, FIRST_WITH_ADDRESS_SIZE))
            break;
        Arena *scratch = arena_create_child(arena);
        bool is_taken = matcher_find(matcher_create(scratch, NULL, &dialect), instruction, true);
        arena_destroy(scratch);
        if (is_taken)
            lowest = dialect.version;
        else if (lowest)
            break;
    }
    return lowest;
}

// Takes the oldest target that today's toolkit still has, unless only a dropped one will do.
static bool choose_target(Example *example, Arena *arena, const Catalog *catalog,
                          const char *statement)
{
    Node *node = syntax_parse_statements(arena, &(Names){.arena = arena}, slice_of(statement));
    if (!node)
        return false;
    bind_names(arena, node->instruction.operands);
    VECTOR_EACH (const Target *const, target, &catalog->targets) {
        PtxVersion version = (*target)->is_undocumented
                                 ? 0
                                 : lowest_version(arena, catalog, *target, &node->instruction);
        if (version && (!example->target || !(*target)->dropped))
            *example = (Example){version, *target};
        if (version && !(*target)->dropped)
            break;
    }
    return example->target;
}

static void add_lines(Example *example, Arena *arena, Writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(REGISTERS); i++)
        if (writer->counts[i])
            VECTOR_PUSH(arena, &example->lines,
                        string_format(arena, ".reg .%s %s<%u>;", scalar_name(REGISTERS[i].type),
                                      REGISTERS[i].stem, writer->counts[i]));
    VECTOR_PUSH(arena, &example->lines, text_string(&writer->text));
    if (writer->has_label)
        VECTOR_PUSH(arena, &example->lines, string_format(arena, "%s:", LABEL));
}

Example example_create(const Spelling *spelling, const Catalog *catalog)
{
    Arena *arena = spelling->asked.arena;
    Example example = {0};
    VECTOR_EACH (const Signature, signature, &spelling->signatures) {
        for (unsigned variant = 0; variant < VARIANTS; variant++) {
            Writer writer = {.text = {.arena = arena}, .variant = variant};
            write_statement(&writer, spelling, signature);
            if (!writer.has_failed &&
                choose_target(&example, arena, catalog, text_string(&writer.text))) {
                add_lines(&example, arena, &writer);
                return example;
            }
        }
    }
    return example;
}

// The parser's shortcuts give the grammar's tree and findings, on plain text and on every text that
// is one byte away from it.
#include <inttypes.h>

#include "syntax/parse.h"
#include "tests/suite.h"

static const char *const STATEMENTS[] = {
    "add.s32 %r1, %r2, -17;",
    "@!%p1 bra $L__BB0_2;\n$L__BB0_2:\nret;",
    "done:\n@p ld.shared::cta.v2.f32 {%f1, x}, [%rd1+8];",
    "shfl.sync.idx.b32 %r1|%p1, %r2, 0x1f, 0f3F800000, 0d3FF0000000000000;",
    ".loc 1 20 3\n.loc 2 0 5, function_name $L__s0, inlined_at 1 20 3\nret;",
    "{ // call\n.reg .b32 t;\n.param .align 8 .b8 param0[16];\n}",
    "call.uni (retval0),\n_Z1f,\n(\nparam0,\n4\n);",
    "call f, (a);",
};

static const char *const DATA[] = {
    ".b8 0\n.b8 9\n.b8 25\n.b8 255\n.b8 199\n.b8 7",
    ".b8 95,90,7,100,199,255,10,115,116,100,51,95,95,52,112,0\n.b8 1",
    "$L__s0:\n.b64 $L__tmp1\n.b32 4294967295,12\n.b32 .debug_abbrev\n.b8 1",
};

static const char STRANGERS[] = "0169a_$%.,;:+-|@!/()[]{} \n\r\xff";

static void print_span(Text *out, Span span)
{
    text_format(out, " %u-%u", span.start, span.end);
}

static void print_name(Text *out, const Name *name, Span span)
{
    text_format(out, " %s", name ? name->text : "-");
    print_span(out, span);
}

static void print_number(Text *out, Number number)
{
    text_format(out, " %" PRIu64, number.value);
    print_span(out, number.span);
}

static void print_operands(Text *out, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        text_format(out, " (%d %d %u %" PRId64 " %s", operand->kind, operand->flags,
                    operand->item_count, operand->integer,
                    operand->selector ? operand->selector->text : "-");
        print_name(out, operand->name, operand->span);
        print_operands(out, operand->items);
        text_append_char(out, ')');
    }
}

static void print_instruction(Text *out, const Instruction *instruction)
{
    text_format(out, " %u %u", instruction->attached_length, instruction->operand_count);
    print_span(out, instruction->span);
    print_operands(out, instruction->guard);
    print_name(out, instruction->opcode, instruction->opcode_span);
    print_operands(out, instruction->operands);
}

static void print_variable(Text *out, const Variable *variable)
{
    text_format(out, " %d %d", variable->space, variable->type);
    print_span(out, variable->span);
    print_span(out, variable->space_span);
    print_span(out, variable->type_span);
    print_number(out, variable->alignment);
    print_name(out, variable->name.name, variable->name.span);
    VECTOR_EACH (const Number, dimension, &variable->dimensions)
        print_number(out, *dimension);
}

static void print_point(Text *out, SourcePoint point, Span span)
{
    text_format(out, " %u:%u:%u", point.file, point.line, point.column);
    print_span(out, span);
}

static void print_node(void *out, Node *node)
{
    text_format(out, "\n%d", node->kind);
    print_span(out, node->span);
    if (node->kind == NODE_FUNCTION) {
        LIST_EACH (Node, statement, node->function->body)
            print_node(out, statement);
    } else if (node->kind == NODE_INSTRUCTION) {
        print_instruction(out, &node->instruction);
    } else if (node->kind == NODE_VARIABLES) {
        print_variable(out, node->variables);
    } else if (node->kind == NODE_LOC) {
        print_point(out, node->mark.point, node->mark.point_span);
        print_point(out, node->mark.caller, node->mark.caller_span);
        print_name(out, node->mark.function_name.name, node->mark.function_name.span);
    } else if (node->kind == NODE_LABEL || node->kind == NODE_SECTION) {
        print_name(out, node->name.name, node->name.span);
        VECTOR_EACH (const Identifier, label, &node->names)
            print_name(out, label->name, label->span);
    }
}

static const char *describe_parse(Arena *arena, const char *module, bool uses_grammar_only)
{
    Text out = {.arena = arena};
    Source *source = source_from_text(arena, "a.ptx", slice_of(module));
    Diagnostics diagnostics = {arena, source};
    syntax_parse_module(&(ParseRequest){.source = source,
                                        .span = {0, source->size},
                                        .names = &(Names){.arena = arena},
                                        .tree = arena_create_child(arena),
                                        .diagnostics = &diagnostics,
                                        .visit = print_node,
                                        .context = &out,
                                        .uses_grammar_only = uses_grammar_only});
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics.found) {
        text_format(&out, "\nfinding: %s", (*diagnostic)->message);
        print_span(&out, (*diagnostic)->location.span);
    }
    return text_string(&out);
}

// Returns whether the text has a fault.
static bool compare(const char *head, Slice before, Slice middle, const char *after)
{
    Arena *arena = arena_create_child(test_arena);
    const char *module = string_format(arena, ".version 9.0\n.target sm_90\n%s {\n%.*s%.*s%s\n}\n",
                                       head, SLICE_ARGS(before), SLICE_ARGS(middle), after);
    const char *expected = describe_parse(arena, module, true);
    const char *found = describe_parse(arena, module, false);
    if (!string_equals(found, expected))
        ck_abort_msg("%s\nThe grammar gives:%s\nThe shortcuts give:%s", module, expected, found);
    bool has_fault = strstr(expected, "finding:");
    arena_destroy(arena);
    return has_fault;
}

static void compare_neighbours(const char *head, const char *text)
{
    ck_assert(!compare(head, slice_of(text), slice_of(""), ""));
    unsigned faulty = 0;
    for (size_t i = 0; text[i]; i++) {
        Slice before = {text, i};
        faulty += compare(head, before, slice_of(""), text + i + 1);
        for (const char *stranger = STRANGERS; *stranger; stranger++) {
            faulty += compare(head, before, (Slice){stranger, 1}, text + i);
            faulty += compare(head, before, (Slice){stranger, 1}, text + i + 1);
        }
    }
    ck_assert_uint_gt(faulty, 0);
}

START_TEST(statements_parse_alike)
{
    compare_neighbours(".entry k()", STATEMENTS[_i]);
}
END_TEST

START_TEST(section_data_parses_alike)
{
    compare_neighbours(".section .debug_info", DATA[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, statements_parse_alike, 0, COUNT_OF(STATEMENTS));
    tcase_add_loop_test(tests, section_data_parses_alike, 0, COUNT_OF(DATA));
}

// Checks a function's body in one pass. A block's labels are declared when it opens, since a branch
// may come first. Each instruction has its names resolved, and then goes to match/.
#include "check/body.h"

#include <assert.h>

#include "check/call.h"
#include "check/checker.h"
#include "check/function.h"
#include "check/linkage.h"
#include "check/pragma.h"
#include "check/reference.h"
#include "check/variable.h"
#include "syntax/prefetch.h"

// The labels of one { } block, which are bound when it opens.
typedef struct {
    VECTOR(Symbol *) labels;
    uint32_t parent;
} Block;

typedef struct {
    VECTOR(Block) blocks; // in the order in which they open
    uint32_t opened;
} Outline;

static Symbol *symbol_of(Arena *arena, Node *node, SymbolKind kind)
{
    Symbol *symbol = ARENA_NEW(arena, Symbol);
    symbol->kind = kind;
    symbol->name = node->name.name;
    symbol->span = node->name.span;
    symbol->node = node;
    return symbol;
}

static Outline outline_body(Arena *arena, const Function *function)
{
    Outline outline = {0};
    uint32_t open = 0;
    VECTOR_PUSH(arena, &outline.blocks, (Block){0});
    VECTOR_EACH (Node *const, entry, &function->outline) {
        Node *node = *entry;
        __builtin_prefetch(*MIN(entry + 8, VECTOR_LAST(&function->outline)));
        if (node->kind == NODE_LABEL) {
            VECTOR_PUSH(arena, &outline.blocks.items[open].labels,
                        symbol_of(arena, node, SYMBOL_LABEL));
        } else if (node->kind == NODE_OPEN_SCOPE) {
            VECTOR_PUSH(arena, &outline.blocks, (Block){.parent = open});
            open = outline.blocks.count - 1;
        } else {
            open = outline.blocks.items[open].parent;
        }
    }
    return outline;
}

static void open_block(Checker *checker, Outline *outline)
{
    assert(outline->opened < outline->blocks.count);
    Scopes *scopes = &checker->scopes;
    const Block *block = &outline->blocks.items[outline->opened++];
    scopes_open(scopes);
    VECTOR_EACH (Symbol *, label, &block->labels) {
        // Above the label its name is still the special register's, used before or not.
        if (*(*label)->name->text == '%')
            checker_admit_special(checker, (*label)->name);
        // A second one of that name is reported where it stands.
        const Symbol *bound = scopes_binding(scopes, (*label)->name)->label;
        if (!bound || bound->depth < scopes->depth)
            scopes_declare(scopes, *label);
    }
}

static void check_label(Checker *checker, Identifier name)
{
    const Binding *binding = scopes_binding(&checker->scopes, name.name);
    if (!binding->single && binding->label->span.start == name.span.start)
        return;
    Symbol label = {.kind = SYMBOL_LABEL, .name = name.name, .span = name.span};
    const Symbol *earlier = scopes_find_clash(&checker->scopes, &label);
    if (earlier && earlier->kind != SYMBOL_BROKEN)
        checker_report_duplicate(checker, &label, earlier);
}

static void declare_formals(Checker *checker, const Formals *formals, const Variable *variable)
{
    VECTOR_EACH (const Symbol, formal, formals) {
        Symbol *symbol = arena_copy(checker->tree, formal, sizeof *formal);
        symbol->variable = variable;
        variable = variable->next;
        if (symbol->name)
            checker_declare(checker, symbol);
    }
}

static Symbol *declare_list(Checker *checker, Node *node, SymbolKind kind)
{
    Symbol *symbol = symbol_of(checker->tree, node, kind);
    checker_declare(checker, symbol);
    return symbol;
}

static void refer_to_label(Checker *checker, const Symbol *label)
{
    if (label->node && !label->node->is_referenced) {
        label->node->is_referenced = true;
        checker->function->junction_count++;
    }
}

static void check_branch_targets(Checker *checker, Node *list)
{
    checker->function->junction_count++;
    feature_require(checker, list->name.span, ".branchtargets", 60, 30);
    const Symbol **labels = ARENA_NEW_ARRAY(checker->tree, const Symbol *, list->names.count);
    declare_list(checker, list, SYMBOL_BRANCH_TARGETS)->labels = labels;
    VECTOR_EACH (const Identifier, name, &list->names) {
        const Symbol *symbol = *labels++ = checker_resolve(checker, *name);
        if (symbol && symbol->kind == SYMBOL_LABEL)
            refer_to_label(checker, symbol);
        else if (symbol && symbol->kind != SYMBOL_BROKEN && symbol->node != list)
            diag_report(checker->diagnostics, RULE_INVALID_DIRECTIVE, name->span,
                        ".branchtargets lists labels, but %s is %s", name->name->text,
                        symbol_noun(checker->tree, symbol));
    }
}

// Returns whether any of them is something other than a register or a label.
static bool resolve(Checker *checker, const Instruction *instruction, Operand *operands)
{
    bool has_other = false;
    LIST_EACH (Operand, operand, operands) {
        if (operand->name) {
            Symbol *symbol = scopes_find(&checker->scopes, operand->name, operand->span.start);
            if (!symbol && !operand_is_event_label(instruction, operand))
                symbol = checker_resolve(checker, reference_name(checker, operand));
            operand->symbol = symbol;
            name_prefetch_successors(operand->name);
            if (symbol && symbol->kind == SYMBOL_LABEL)
                refer_to_label(checker, symbol);
            else
                has_other |= symbol && symbol->kind != SYMBOL_REGISTER;
        }
        if (operand->items)
            has_other |= resolve(checker, instruction, operand->items);
    }
    return has_other;
}

static void check_instruction(Checker *checker, Instruction *instruction)
{
    checker->function->instruction_count++;
    if (instruction->guard)
        resolve(checker, instruction, instruction->guard);
    bool has_references = resolve(checker, instruction, instruction->operands);
    Diagnostic *mismatch =
        matcher_check(checker_matcher(checker), instruction, checker->function->is_kernel);
    const CheckHooks *hooks = &checker->options->hooks;
    if (mismatch)
        mistyped_note(checker, mismatch);
    if (mismatch && hooks->on_mismatch)
        hooks->on_mismatch(hooks->context, checker, instruction, mismatch);
    const Match *match = instruction->match;
    if (!match)
        return;
    checker->function->junction_count += (match->effects & JUMP_EFFECTS) != 0;
    if (match_does(match, ISA_EFFECT_CALLS))
        call_check(checker, instruction);
    else if (has_references)
        references_check(checker, instruction);
    if (match->effects & PROGRAM_EFFECTS)
        program_note_effects(checker, instruction);
}

static void check_directive(Checker *checker, Node *node)
{
    switch (node->kind) {
    case NODE_LABEL:
        check_label(checker, node->name);
        break;
    case NODE_LOC:
        debug_check_mark(checker, node);
        break;
    case NODE_VARIABLES:
        variables_check(checker, node->variables);
        break;
    case NODE_PRAGMA:
        pragmas_check(checker, &node->names, PRAGMA_IN_BODY);
        break;
    case NODE_BRANCH_TARGETS:
        check_branch_targets(checker, node);
        break;
    case NODE_CALL_TARGETS:
        declare_list(checker, node, SYMBOL_CALL_TARGETS)->callees =
            call_check_targets(checker, node);
        break;
    case NODE_CALL_PROTOTYPE:
        declare_list(checker, node, SYMBOL_PROTOTYPE)->callees =
            call_check_prototype(checker, node);
        break;
    case NODE_FUNCTION:
        function_declare(checker, node->function);
        break;
    case NODE_ALIAS:
        linkage_check_alias(checker, node);
        break;
    case NODE_TARGET:
        header_change_target(checker, node);
        break;
    default:
        break;
    }
}

void body_check(Checker *checker, Function *function)
{
    assert(!checker->function && !checker->scopes.depth);
    const Interface *interface = checker->owner->interface;
    Outline outline = outline_body(checker->tree, function);
    checker->function = function;
    open_block(checker, &outline);
    declare_formals(checker, &interface->results, function->prototype.results);
    declare_formals(checker, &interface->parameters, function->prototype.parameters);
    LIST_EACH (Node, node, function->body) {
        tree_prefetch_beyond(node);
        checker->statement = node->span;
        if (node->kind == NODE_INSTRUCTION)
            check_instruction(checker, &node->instruction);
        else if (node->kind == NODE_OPEN_SCOPE)
            open_block(checker, &outline);
        else if (node->kind == NODE_CLOSE_SCOPE)
            scopes_close(&checker->scopes);
        else
            check_directive(checker, node);
    }
    debug_end_function(checker);
    mistyped_end_function(checker);
    const CheckHooks *hooks = &checker->options->hooks;
    if (hooks->on_function)
        hooks->on_function(hooks->context, checker, function);
    scopes_close(&checker->scopes);
    checker->function = NULL;
}

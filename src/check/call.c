// Checks the operands of a call against the function, prototype or list of targets that it names.
// The tables cannot do that, since it depends on the callee's declaration.
#include "check/call.h"

#include <assert.h>
#include <inttypes.h>

#include "check/checker.h"
#include "check/prototype.h"

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_CALL, span, __VA_ARGS__)

// call (results), target, (arguments), callees; Only `target` is always there.
typedef struct {
    Operand *results, *target, *arguments, *callees;
} Call;

static Operand *take_list(Operand **rest)
{
    Operand *list = *rest;
    if (!list || list->kind != OPERAND_LIST)
        return NULL;
    *rest = list->next;
    return list;
}

static Call split(Instruction *instruction)
{
    Operand *rest = instruction->operands;
    Call call = {.results = take_list(&rest)};
    call.target = rest;
    rest = rest ? rest->next : NULL;
    call.arguments = take_list(&rest);
    call.callees = rest;
    return call;
}

static bool is_uncertain(const Operand *operand)
{
    return !operand->symbol || operand->symbol->kind == SYMBOL_BROKEN;
}

static bool types_agree(const Symbol *actual, const Symbol *formal)
{
    if (actual->rank != formal->rank ||
        (actual->size != formal->size && !symbol_is_unsized(formal)))
        return false;
    TypeKind a = scalar_kind(actual->type), b = scalar_kind(formal->type);
    if (a == KIND_PREDICATE || b == KIND_PREDICATE)
        return a == b;
    if (actual->is_array || actual->vector_length || formal->vector_length ||
        actual->type == SCALAR_F16X2 || formal->type == SCALAR_F16X2)
        return true;
    return a == KIND_UNTYPED || b == KIND_UNTYPED || kind_is_integer(a) == kind_is_integer(b);
}

static bool constant_agrees(const Operand *constant, const Symbol *formal)
{
    TypeKind kind = scalar_kind(formal->type);
    if (formal->is_array)
        return false;
    return constant->kind == OPERAND_INTEGER ? kind != KIND_FLOAT
                                             : kind == KIND_FLOAT || kind == KIND_UNTYPED;
}

static void offer_alignment(Checker *checker, Diagnostic *diagnostic, const Variable *variable,
                            uint64_t alignment)
{
    if (!variable)
        return;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "align %s to %" PRIu64 " bytes",
                        variable->name.name->text, alignment);
    if (is_present(variable->alignment.span))
        fix_replace(fix, variable->alignment.span,
                    string_format(checker->tree, "%" PRIu64, alignment));
    else
        fix_replace(fix, span_at(variable->space_span.end),
                    string_format(checker->tree, " .align %" PRIu64, alignment));
}

static bool check_passable(Checker *checker, const Operand *operand)
{
    const Symbol *actual = operand->symbol;
    const char *name = operand->name->text;
    bool is_parameter = actual->kind == SYMBOL_VARIABLE && actual->space == SPACE_PARAM;
    if (actual->kind == SYMBOL_REGISTER || (is_parameter && !actual->is_formal))
        return true;
    if (is_parameter)
        diag_help(REPORT(checker, operand->span,
                         "%s belongs to this function's own signature, so a call cannot use it",
                         name),
                  "copy it through a register, or a .param variable declared in the body");
    else
        diag_help(REPORT(checker, operand->span,
                         "a call takes registers, constants and .param variables, but %s is %s",
                         name, symbol_noun(checker->tree, actual)),
                  "move it into a register first");
    return false;
}

static void check_against(Checker *checker, const Operand *operand, const Symbol *formal,
                          const Interface *callee, uint32_t index)
{
    Arena *arena = checker->tree;
    const Symbol *actual = operand->symbol;
    const char *found = NULL, *needed = NULL;
    bool is_misaligned = false;
    if (operand->kind == OPERAND_SINK) {
        found = formal->is_result ? NULL : "_ has no value";
    } else if (operand->kind != OPERAND_NAME) {
        if (formal->is_result)
            found = "a constant cannot receive it";
        else if (!constant_agrees(operand, formal))
            found =
                operand->kind == OPERAND_INTEGER ? "this is an integer" : "this is floating-point";
    } else if (is_uncertain(operand) || !check_passable(checker, operand)) {
        return;
    } else if (!types_agree(actual, formal)) {
        found =
            string_format(arena, "%s is %s", operand->name->text, symbol_type_text(arena, actual));
    } else if (actual->alignment != formal->alignment) {
        is_misaligned = true;
        found = string_format(arena, "%s is aligned to %" PRIu64, operand->name->text,
                              actual->alignment);
        needed = string_format(arena, "aligned to exactly %" PRIu64 " bytes", formal->alignment);
    }
    if (!found)
        return;
    Diagnostic *diagnostic =
        REPORT(checker, operand->span, "%s %u of %s is %s, but %s",
               formal->is_result ? "result" : "parameter", index + 1, callee->name.name->text,
               needed ? needed : symbol_type_text(arena, formal), found);
    diag_note_at(diagnostic, formal->span, "it is declared here");
    if (is_misaligned)
        offer_alignment(checker, diagnostic, actual->variable, formal->alignment);
}

static void report_count(Checker *checker, const Call *call, const Interface *callee,
                         bool are_results)
{
    const Operand *list = are_results ? call->results : call->arguments;
    const Formals *formals = are_results ? &callee->results : &callee->parameters;
    const char *noun = are_results ? "result" : "parameter";
    Diagnostic *diagnostic =
        REPORT(checker, (list ? list : call->target)->span, "%s has %u %s%s, but the call %s %u",
               callee->name.name->text, formals->count, noun, plural(formals->count),
               are_results ? "receives" : "passes", list ? list->item_count : 0);
    diag_note_at(diagnostic, callee->name.span, "it is declared here");
    uint32_t given = list ? list->item_count : 0;
    if (given < formals->count) {
        const Symbol *missing = &formals->items[given];
        diag_help(diagnostic, "add an operand for the %s %s, which is %s", noun,
                  missing->name->text, symbol_type_text(checker->tree, missing));
    }
}

static void check_list(Checker *checker, const Call *call, const Interface *callee,
                       bool are_results)
{
    const Operand *list = are_results ? call->results : call->arguments;
    const Formals *formals = are_results ? &callee->results : &callee->parameters;
    uint32_t given = list ? list->item_count : 0;
    bool omits_open_array =
        !call->callees && given + 1 == formals->count && symbol_is_unsized(VECTOR_LAST(formals));
    if (given != formals->count && !omits_open_array) {
        report_count(checker, call, callee, are_results);
        return;
    }
    uint32_t index = 0;
    LIST_EACH (const Operand, operand, list ? list->items : NULL) {
        check_against(checker, operand, &formals->items[index], callee, index);
        index++;
    }
}

static void check_operands(Checker *checker, const Call *call, const Callees *callees)
{
    uint32_t faults = checker->diagnostics->found.count;
    for (uint32_t i = 0; i <= callees->others.count && faults == checker->diagnostics->found.count;
         i++) {
        const Interface *callee = i ? callees->others.items[i - 1] : callees->first;
        if (!callee || callee->is_broken)
            continue;
        check_list(checker, call, callee, true);
        check_list(checker, call, callee, false);
    }
}

static void check_direct(Checker *checker, const Call *call)
{
    const Symbol *function = call->target->symbol;
    Global *global = function->global;
    if (global->symbol.is_kernel) {
        diag_help(REPORT(checker, call->target->span, "call needs a .func, but %s is a kernel",
                         function->name->text),
                  "move the shared code into a .func that both call");
        return;
    }
    program_use(checker, global);
    if (global->last_caller != checker->owner)
        VECTOR_PUSH(checker->arena, &checker->owner->callees, global);
    global->last_caller = checker->owner;
    if (!is_present(global->first_call))
        global->first_call = call->target->span;
    if (!call->callees) {
        check_operands(checker, call, function->callees);
        return;
    }
    const Operand *before = call->arguments ? call->arguments : call->target;
    Diagnostic *diagnostic =
        REPORT(checker, call->callees->span,
               "a direct call of %s takes no prototype or list of targets", function->name->text);
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "remove %s", call->callees->name->text),
                (Span){before->span.end, call->callees->span.end}, "");
}

static bool check_pointer(Checker *checker, const Operand *pointer)
{
    const Symbol *symbol = pointer->symbol;
    bool is_register = symbol->kind == SYMBOL_REGISTER;
    if (is_register && !symbol->vector_length && scalar_kind(symbol->type) != KIND_FLOAT &&
        (scalar_bits(symbol->type) == 32 || scalar_bits(symbol->type) == 64))
        return true;
    REPORT(checker, pointer->span,
           "call needs a function, or its address in an integer register, but %s is %s",
           pointer->name->text,
           is_register ? symbol_type_text(checker->tree, symbol)
                       : symbol_noun(checker->tree, symbol));
    return false;
}

static void check_indirect(Checker *checker, const Call *call)
{
    if (!check_pointer(checker, call->target))
        return;
    if (!call->callees) {
        diag_help(REPORT(checker, call->target->span,
                         "a call through the register %s needs a prototype or a list of targets as "
                         "its last operand",
                         call->target->name->text),
                  "declare one above it, as in `proto: .callprototype _ (.param .b32 _);`");
        return;
    }
    if (is_uncertain(call->callees))
        return;
    const Symbol *symbol = call->callees->symbol;
    if (!symbol->callees || symbol->kind == SYMBOL_FUNCTION) {
        REPORT(checker, call->callees->span,
               "an indirect call ends with a .callprototype, a .calltargets list or an array of "
               "functions, but %s is %s",
               call->callees->name->text, symbol_noun(checker->tree, symbol));
        return;
    }
    const Interface *first = symbol->callees->first;
    checker->owner->usage.indirect_call = call->target->span;
    if (symbol->kind == SYMBOL_PROTOTYPE && first && !first->is_broken) {
        VECTOR_PUSH(checker->arena, &checker->owner->prototypes, first);
        if (!checker->owner->narrow_formal)
            checker->owner->narrow_formal = interface_narrow_formal(first);
        if (first->results.count > 1)
            program_disable_abi(checker, first->name.span, "this prototype has several results");
    }
    check_operands(checker, call, symbol->callees);
}

static void flag_items(Operand *list, uint8_t flag)
{
    LIST_EACH (Operand, item, list ? list->items : NULL)
        item->flags |= flag;
}

void call_check(Checker *checker, Instruction *instruction)
{
    assert(match_does(instruction->match, ISA_EFFECT_CALLS));
    Call call = split(instruction);
    if (!call.target || call.target->kind != OPERAND_NAME) {
        REPORT(checker, instruction->opcode_span, "call needs the function to call");
        return;
    }
    flag_items(call.results, OPERAND_WRITTEN);
    flag_items(call.arguments, OPERAND_READ);
    call.target->flags |= OPERAND_READ;
    if (is_uncertain(call.target))
        return;
    if (call.target->symbol->kind == SYMBOL_FUNCTION)
        check_direct(checker, &call);
    else
        check_indirect(checker, &call);
}

const Callees *call_check_targets(Checker *checker, const Node *list)
{
    Callees *callees = ARENA_NEW(checker->tree, Callees);
    feature_require(checker, list->name.span, ".calltargets", 21, 20);
    VECTOR_EACH (const Identifier, name, &list->names) {
        const Symbol *symbol = checker_resolve(checker, *name);
        if (symbol && symbol->kind == SYMBOL_FUNCTION)
            callees_add(checker, callees, symbol);
        else if (symbol && symbol->kind != SYMBOL_BROKEN)
            REPORT(checker, name->span, ".calltargets lists functions, but %s is %s",
                   name->name->text, symbol_noun(checker->tree, symbol));
    }
    return callees;
}

const Callees *call_check_prototype(Checker *checker, const Node *prototype)
{
    Callees *callees = ARENA_NEW(checker->tree, Callees);
    if (feature_require(checker, prototype->name.span, ".callprototype", 21, 20))
        callees->first =
            prototype_check(checker, prototype->prototype, prototype->name, INTERFACE_PROTOTYPE);
    return callees;
}

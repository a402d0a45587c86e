#include "machine/lower.h"

#include "machine/builder.h"
#include "match/signature.h"

// What the tables say of one spelling, worked out once.
typedef struct {
    const IsaConduct *conduct; // NULL if it has no `performs` line
    IsaAction action;
    IsaCalculation calculation;
    IsaContext context;
} Recipe;

struct Lowerer {
    ModuleBuilder shared;
    Map recipes; // by Match
};

typedef struct {
    Lowerer *lowerer;
    Builder builder;
    Args args;  // of the instruction at hand
    Map labels; // from a label's place in the text to its step
} Lowering;

Lowerer *lowerer_create(Arena *arena, Module *module)
{
    Lowerer *lowerer = ARENA_NEW(arena, Lowerer);
    lowerer->shared = (ModuleBuilder){arena, module};
    return lowerer;
}

static const IsaWord *type_of(const Expectation *expected)
{
    while (expected->shape == ISA_SHAPE_CHOICE || expected->shape == ISA_SHAPE_VECTOR)
        expected = expected->items;
    return isa_word(expected->word);
}

// Takes the types from the first input that has one, and from the first result.
static IsaCalculation calculation_of(const Match *match, IsaOperation operation)
{
    IsaCalculation how = {(uint8_t)operation};
    for (uint32_t i = 0; i < match->signature->count; i++) {
        const Parameter *parameter = &match->signature->parameters[i];
        const IsaWord *type = type_of(&parameter->expected);
        if (parameter->flags & OPERAND_WRITTEN && !how.result_bits) {
            how.result_bits = (uint8_t)MIN(type->bits, 64);
        } else if (parameter->flags & OPERAND_READ && !how.input_bits) {
            how.input_bits = (uint8_t)MIN(type->bits, 64);
            how.kind = type->kind;
        }
    }
    how.input_bits = how.input_bits ? how.input_bits : 64;
    how.result_bits = how.result_bits ? how.result_bits : how.input_bits;
    return how;
}

static IsaAction default_action(const Match *match)
{
    const IsaEffects concurrent = EFFECT(USES_MBARRIER) | EFFECT(STARTS_WORK) |
                                  EFFECT(MEETS_MEMBERS) | EFFECT(READS_THROUGH_PROXY);
    if (match->operation)
        return ACTION_CALCULATES;
    return match->effects & concurrent ? (IsaAction)ACTION_IS_UNKNOWN : ACTION_NO_ACTION;
}

static const Recipe *recipe_of(Lowerer *lowerer, const Match *match)
{
    void **slot = map_slot(lowerer->shared.arena, &lowerer->recipes, (uintptr_t)match);
    if (*slot)
        return *slot;
    Recipe *recipe = *slot = ARENA_NEW(lowerer->shared.arena, Recipe);
    recipe->context.binding = &match->binding;
    const IsaConduct *conduct = isa_conduct(match->form->conducts, &recipe->context);
    recipe->conduct = conduct;
    recipe->action = conduct ? conduct->action : default_action(match);
    recipe->calculation = calculation_of(match, conduct ? conduct->operation : match->operation);
    return recipe;
}

static void add_input(Lowering *lowering, const Operand *operand, const Parameter *parameter)
{
    builder_add_operand(&lowering->builder, &lowering->args, operand,
                        type_of(&parameter->expected)->bits);
    const Expectation *address = expectation_find(&parameter->expected, ISA_SHAPE_ADDRESS);
    if (address) {
        VECTOR_LAST(&lowering->args)->is_address = true;
        VECTOR_LAST(&lowering->args)->space = isa_word(address->word)->space;
    }
}

static void add_operands(Lowering *lowering, const Instruction *instruction, unsigned role)
{
    const Parameter *parameter = instruction->match->signature->parameters;
    LIST_EACH (const Operand, operand, instruction->operands) {
        if (parameter->flags & role)
            add_input(lowering, operand, parameter);
        parameter++;
    }
}

// An argument of a `performs` line is an operand, or else a number that the modifiers decide.
static void add_argument(Lowering *lowering, const Instruction *instruction, const Recipe *recipe,
                         IsaExprId id)
{
    const IsaExpr *expr = isa_expr(id);
    Arg arg = {0};
    if (expr->op == ISA_OPERAND) {
        const Parameter *parameter = instruction->match->signature->parameters;
        LIST_EACH (const Operand, operand, instruction->operands) {
            if (parameter->operand->id == expr->value) {
                add_input(lowering, operand, parameter);
                return;
            }
            parameter++;
        }
    } else if (!(expr->op == ISA_NUMBER && expr->is_word)) {
        arg = arg_constant((uint64_t)isa_evaluate(id, &recipe->context));
    }
    VECTOR_PUSH(lowering->builder.scratch, &lowering->args, arg);
}

static IsaCalculation unsigned_calculation(IsaOperation operation, unsigned from, unsigned to)
{
    return (IsaCalculation){(uint8_t)operation, KIND_UNSIGNED, (uint8_t)from, (uint8_t)to};
}

// Of 128 bits the machine keeps the low 64.
static void pack(Builder *builder, Arg whole, const Arg *parts, unsigned count, unsigned bits)
{
    Arg sum = arg_constant(0);
    for (unsigned i = 0; i < count && i * bits < whole.bits; i++) {
        Arg part = builder_temporary(builder, whole.bits);
        Arg args[] = {builder_temporary(builder, whole.bits), part, sum, arg_constant(i * bits),
                      arg_constant(bits)};
        builder_calculate(builder, unsigned_calculation(ISA_CONVERTS, bits, whole.bits), part,
                          parts[i], (Arg){0});
        builder_emit(builder, ACTION_CALCULATES, args, 1, 4)->calculation =
            unsigned_calculation(ISA_INSERTS, whole.bits, whole.bits);
        sum = args[0];
    }
    builder_calculate(builder, unsigned_calculation(ISA_COPIES, whole.bits, whole.bits), whole, sum,
                      (Arg){0});
}

static void unpack(Builder *builder, const Arg *parts, unsigned count, unsigned bits, Arg whole)
{
    for (unsigned i = 0; i < count; i++) {
        IsaCalculation how = unsigned_calculation(i ? ISA_SHIFTS_RIGHT : ISA_CONVERTS, 64, bits);
        how.input_bits = (uint8_t)MIN(count * bits, 64);
        if (parts[i].kind && i * bits < 64)
            builder_calculate(builder, how, parts[i], whole, i ? arg_constant(i * bits) : (Arg){0});
        else if (parts[i].kind)
            builder_emit(builder, ACTION_NO_ACTION, (Arg[]){parts[i], whole}, 1, 1);
    }
}

static void emit_copies(Builder *builder, const Match *match, const Arg *args, unsigned results,
                        unsigned inputs)
{
    unsigned bits = MAX(match->value_size * 8 / MAX(results, inputs), 1);
    uint32_t first = builder->routine->steps.count;
    if (results == inputs) {
        IsaCalculation how = unsigned_calculation(ISA_COPIES, MIN(bits, 64), MIN(bits, 64));
        for (unsigned i = 0; i < results; i++)
            if (args[i].kind)
                builder_calculate(builder, how, args[i], args[results + i], (Arg){0});
    } else if (results == 1) {
        pack(builder, args[0], args + 1, inputs, bits);
    } else {
        unpack(builder, args, results, bits, args[results]);
    }
    for (uint32_t i = first; i < builder->routine->steps.count; i++)
        builder->routine->steps.items[i].effects = EFFECT(MOVES_BITS);
}

// The second result of a comparison is that of the opposite one.
static void emit_comparisons(Builder *builder, IsaCalculation how, Arg *args, unsigned results,
                             unsigned inputs)
{
    Arg *all = args + results - 1;
    Arg first = args[0];
    if (results > 1 && all[0].kind) {
        all[3].number ^= ISA_ANY_ORDER;
        builder_emit(builder, ACTION_CALCULATES, all, 1, inputs)->calculation = how;
        all[3].number ^= ISA_ANY_ORDER;
    }
    all[0] = first;
    if (first.kind)
        builder_emit(builder, ACTION_CALCULATES, all, 1, inputs)->calculation = how;
}

// Local and parameter addresses are generic ones already, and global ones need no window.
static void emit_address_conversion(Builder *builder, const Match *match, IsaCalculation how,
                                    const Arg *args)
{
    how.operation = how.operation == ISA_MAKES_GENERIC ? ISA_ADDS : ISA_SUBTRACTS;
    uint64_t window = match_space(match) == SPACE_SHARED ? SHARED_WINDOW : 0;
    builder_calculate(builder, how, args[0], args[1], arg_constant(window));
}

static void emit_calculation(Builder *builder, const Match *match, IsaCalculation how, Arg *args,
                             unsigned results, unsigned inputs)
{
    if (how.operation == ISA_COPIES) {
        emit_copies(builder, match, args, results, inputs);
    } else if (how.operation == ISA_COMPARES || how.operation == ISA_COMPARES_FLOATS) {
        emit_comparisons(builder, how, args, results, inputs);
    } else if (how.operation == ISA_MAKES_GENERIC || how.operation == ISA_LEAVES_GENERIC) {
        emit_address_conversion(builder, match, how, args);
    } else if (results != 1 || inputs > ISA_MAX_INPUTS) {
        builder_emit(builder, ACTION_NO_ACTION, args, results, inputs);
    } else if (args[0].kind) {
        builder_emit(builder, ACTION_CALCULATES, args, 1, inputs)->calculation = how;
        // A conversion may fill a register that is wider than its type.
        IsaCalculation widen = {ISA_CONVERTS,
                                type_of(&match->signature->parameters->expected)->kind,
                                how.result_bits, args[0].bits};
        if (how.operation == ISA_CONVERTS && args[0].bits > how.result_bits)
            builder_calculate(builder, widen, args[0], args[0], (Arg){0});
    }
}

// The results, then the callee and its arguments.
static void emit_call(Lowering *lowering, const Instruction *instruction)
{
    const Operand *operand = instruction->operands;
    if (operand && operand->kind == OPERAND_LIST) {
        builder_add_operand(&lowering->builder, &lowering->args, operand, 64);
        operand = operand->next;
    }
    uint32_t results = lowering->args.count;
    if (operand)
        builder_add_operand(&lowering->builder, &lowering->args, operand, 64);
    if (operand && operand->next && operand->next->kind == OPERAND_LIST)
        builder_add_operand(&lowering->builder, &lowering->args, operand->next, 64);
    builder_emit(&lowering->builder, ACTION_CALLS, lowering->args.items, results,
                 lowering->args.count - results);
}

static void add_branch_targets(Lowering *lowering, const Instruction *instruction)
{
    const Symbol *list = instruction->operands->next->symbol;
    lowering->args.count--;
    for (uint32_t i = 0; list && list->labels && i < list->node->names.count; i++) {
        Arg label = {ARG_LABEL, .index = list->labels[i] ? list->labels[i]->span.start : 0};
        VECTOR_PUSH(lowering->builder.scratch, &lowering->args, label);
    }
}

static void lower_instruction(Lowering *lowering, const Instruction *instruction)
{
    Builder *builder = &lowering->builder;
    const Match *match = instruction->match;
    const Recipe *recipe = recipe_of(lowering->lowerer, match);
    Args *args = &lowering->args;
    args->count = 0;
    builder->model = (Step){.span = instruction->opcode_span};
    if (instruction->guard) {
        Operand plain = *instruction->guard;
        plain.flags = 0;
        builder_add_operand(builder, args, &plain, 1);
        builder->model.guard = args->items[--args->count].index;
        builder->model.has_guard = true;
        builder->model.is_guard_inverted = instruction->guard->flags & OPERAND_INVERTED;
    }
    builder->model.effects = match->effects;
    if (recipe->action == ACTION_CALLS) {
        emit_call(lowering, instruction);
        return;
    }

    add_operands(lowering, instruction, OPERAND_WRITTEN);
    uint32_t results = args->count;
    if (!recipe->conduct)
        add_operands(lowering, instruction, OPERAND_READ);
    for (uint32_t i = 0; recipe->conduct && i < recipe->conduct->arguments.count; i++)
        add_argument(lowering, instruction, recipe, isa_conduct_argument(recipe->conduct, i));
    if (recipe->action == ACTION_JUMPS_BY_INDEX)
        add_branch_targets(lowering, instruction);
    if (recipe->action == ACTION_TESTS_WINDOW || recipe->action == ACTION_MAPS_ADDRESS ||
        recipe->action == ACTION_GIVES_OWNER)
        args->items[results].space = (uint8_t)match_space(match);

    uint32_t inputs = args->count - results;
    if (recipe->action == ACTION_CALCULATES)
        emit_calculation(builder, match, recipe->calculation, args->items, results, inputs);
    else if (recipe->action || results)
        builder_emit(builder, recipe->action, args->items, results, inputs)->calculation =
            recipe->calculation;
}

static void resolve_labels(Lowering *lowering)
{
    Routine *routine = lowering->builder.routine;
    VECTOR_EACH (Step, step, &routine->steps) {
        if (step->action != ACTION_JUMPS && step->action != ACTION_JUMPS_BY_INDEX)
            continue;
        STEP_EACH_INPUT (arg, step) {
            const uint32_t *target =
                arg->kind == ARG_LABEL ? map_find(&lowering->labels, arg->index) : NULL;
            routine->has_gaps |= arg->kind == ARG_LABEL && !target;
            if (target)
                arg->index = *target;
        }
    }
}

static void lower_formals(Builder *builder, Checker *checker, const Variable *list, Args *formals)
{
    LIST_EACH (const Variable, variable, list) {
        const Symbol *symbol =
            variable->name.name ? checker_lookup(checker, variable->name.name) : NULL;
        Arg arg = symbol && symbol->is_formal ? builder_formal(builder, symbol) : (Arg){0};
        VECTOR_PUSH(builder->shared->arena, formals, arg);
    }
}

static Shape shape_of(const Numbers *values)
{
    uint32_t sizes[3] = {1, 1, 1};
    for (uint32_t i = 0; i < MIN(values->count, 3); i++)
        sizes[i] = (uint32_t)MIN(values->items[i].value, UINT16_MAX);
    return (Shape){sizes[0], sizes[1], sizes[2]};
}

static void read_tunings(Routine *routine, const Tuning *tunings)
{
    LIST_EACH (const Tuning, tuning, tunings) {
        Shape shape = shape_of(&tuning->values);
        if (tuning->kind == TUNING_REQNTID)
            routine->required_block = shape;
        else if (tuning->kind == TUNING_MAXNTID)
            routine->largest_block = shape;
        else if (tuning->kind == TUNING_REQNCTAPERCLUSTER)
            routine->required_cluster = shape;
        else if (tuning->kind == TUNING_MAXNREG)
            routine->most_registers = shape.x;
        else if (tuning->kind == TUNING_MINNCTAPERSM)
            routine->least_blocks = shape.x;
    }
}

static void lower_body(Lowering *lowering, const Function *function)
{
    Builder *builder = &lowering->builder;
    Routine *routine = builder->routine;
    LIST_EACH (const Node, node, function->body) {
        if (node->kind == NODE_LABEL && node->is_referenced)
            *MAP_OBTAIN(builder->scratch, &lowering->labels, node->name.span.start, uint32_t) =
                routine->steps.count;
        else if (node->kind == NODE_INSTRUCTION && node->instruction.match)
            lower_instruction(lowering, &node->instruction);
        else if (node->kind == NODE_INSTRUCTION || node->kind == NODE_BROKEN)
            routine->has_gaps = true;
    }
    builder->model = (Step){.span = {function->body_span.end - 1, function->body_span.end}};
    builder_emit(builder, ACTION_RETURNS, lowering->args.items, 0, 0);
    resolve_labels(lowering);
    VECTOR_EACH (const Step, step, &routine->steps)
        routine->traits |= step_traits(step);
}

Routine *lower_function(Lowerer *lowerer, Checker *checker, const Function *function)
{
    Routine *routine = builder_routine(&lowerer->shared, function->name.name, function->name.span);
    if (routine->has_body) {
        routine->has_gaps = true;
        return routine;
    }
    routine->span = function->name.span;
    routine->is_kernel = function->is_kernel;
    routine->has_body = true;
    routine->has_gaps = function->is_signature_broken || function->is_body_broken;
    read_tunings(routine, function->prototype.tunings);

    Lowering lowering = {lowerer, {&lowerer->shared, checker_scratch(checker), routine}};
    VECTOR_RESERVE(lowering.builder.scratch, &lowering.args, 1);
    lower_formals(&lowering.builder, checker, function->prototype.results, &routine->results);
    lower_formals(&lowering.builder, checker, function->prototype.parameters, &routine->parameters);
    lower_body(&lowering, function);
    VECTOR_UNSHARE(lowerer->shared.arena, &routine->steps);
    return routine;
}

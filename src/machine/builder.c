#include "machine/builder.h"

#include "syntax/ast.h"

Routine *builder_routine(ModuleBuilder *shared, const Name *name, Span span)
{
    void **slot = map_slot(shared->arena, &shared->routines, (uintptr_t)name);
    if (!*slot) {
        Routine *routine = *slot = ARENA_NEW(shared->arena, Routine);
        *routine = (Routine){name->text, span, shared->module->routines.count};
        VECTOR_PUSH(shared->arena, &shared->module->routines, routine);
    }
    return *slot;
}

static Arg register_arg(uint32_t index, unsigned bits)
{
    return (Arg){ARG_REGISTER, (uint8_t)MIN(MAX(bits, 1), 64), .index = index};
}

Arg builder_temporary(Builder *builder, unsigned bits)
{
    return register_arg(builder->routine->register_count++, bits);
}

Step *builder_emit(Builder *builder, IsaAction action, const Arg *args, unsigned results,
                   unsigned inputs)
{
    Step step = builder->model;
    step.action = (uint8_t)action;
    step.result_count = (uint16_t)results;
    step.input_count = (uint16_t)inputs;
    step.args = arena_copy(builder->shared->arena, args, (results + inputs) * sizeof *args);
    builder->routine->has_gaps |= results > UINT16_MAX || inputs > UINT16_MAX;
    VECTOR_PUSH(builder->scratch, &builder->routine->steps, step);
    return VECTOR_LAST(&builder->routine->steps);
}

void builder_calculate(Builder *builder, IsaCalculation how, Arg result, Arg a, Arg b)
{
    Step *step = builder_emit(builder, ACTION_CALCULATES, (Arg[]){result, a, b}, 1, b.kind ? 2 : 1);
    step->calculation = how;
    step->effects = 0;
}

// The first of the registers that one member of a declaration has.
static uint32_t find_register(Builder *builder, const Symbol *symbol, uint32_t member)
{
    uint64_t key = (uint64_t)member << 32 | symbol->span.start;
    uint32_t *place = MAP_OBTAIN(builder->scratch, &builder->places, key, uint32_t);
    if (!*place) {
        *place = builder->routine->register_count + 1;
        builder->routine->register_count += MAX(symbol->vector_length, 1);
    }
    return *place - 1;
}

static uint32_t register_of(Builder *builder, const Operand *operand)
{
    ModuleBuilder *shared = builder->shared;
    const Symbol *symbol = operand->symbol;
    VECTOR_RESERVE(shared->arena, &shared->recent, (size_t)operand->name->id + 1);
    RecentName *recent = &shared->recent.items[operand->name->id];
    uint32_t routine = builder->routine->index + 1;
    if (recent->routine != routine || recent->declaration != symbol->span.start) {
        uint32_t member = symbol->is_range ? operand->name->number : 0;
        *recent = (RecentName){routine, symbol->span.start, find_register(builder, symbol, member)};
    }
    return recent->reg;
}

static uint32_t align_up(uint64_t offset, uint64_t alignment)
{
    return (uint32_t)((offset + MAX(alignment, 1) - 1) / MAX(alignment, 1) * MAX(alignment, 1));
}

static uint32_t add_kernel_parameter(Builder *builder, const Symbol *symbol)
{
    Routine *routine = builder->routine;
    uint32_t end = 0;
    if (routine->kernel_parameters.count)
        end = VECTOR_LAST(&routine->kernel_parameters)->offset +
              VECTOR_LAST(&routine->kernel_parameters)->size;
    KernelParameter parameter = {symbol->name->text, align_up(end, symbol->alignment),
                                 (uint32_t)symbol->size};
    VECTOR_PUSH(builder->shared->arena, &routine->kernel_parameters, parameter);
    return parameter.offset;
}

static uint32_t add_to_frame(Routine *routine, const Symbol *symbol)
{
    enum { LARGEST_FRAME = 1 << 20 };
    uint32_t offset = align_up(routine->frame_size, symbol->alignment);
    if (offset + symbol->size > LARGEST_FRAME)
        routine->has_gaps = true;
    else
        routine->frame_size = offset + (uint32_t)symbol->size;
    return offset;
}

static Arg private_variable(Builder *builder, const Symbol *symbol, uint32_t member)
{
    bool is_kernels = builder->routine->is_kernel && symbol->is_formal;
    uint64_t key = (uint64_t)member << 32 | symbol->span.start;
    uint32_t *place = MAP_OBTAIN(builder->scratch, &builder->places, key, uint32_t);
    if (!*place)
        *place = 1 + (is_kernels ? add_kernel_parameter(builder, symbol)
                                 : add_to_frame(builder->routine, symbol));
    if (is_kernels)
        return arg_constant(PARAMETER_WINDOW + *place - 1);
    return (Arg){ARG_FRAME, .index = (uint32_t)symbol->size, .number = *place - 1};
}

Arg builder_formal(Builder *builder, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_REGISTER)
        return register_arg(find_register(builder, symbol, 0), scalar_bits(symbol->type));
    return private_variable(builder, symbol, 0);
}

static void list_once(Builder *builder, Indices *list, uint32_t index)
{
    if (map_add(builder->scratch, &builder->named, key_with_number((uintptr_t)list, index)))
        VECTOR_PUSH(builder->shared->arena, list, index);
}

static Arg storage_arg(Builder *builder, const Symbol *symbol)
{
    ModuleBuilder *shared = builder->shared;
    const void *identity = symbol->global ? (const void *)symbol->global : symbol->name;
    uint32_t *place = MAP_OBTAIN(shared->arena, &shared->storage, (uintptr_t)identity, uint32_t);
    if (!*place) {
        Storage storage = {symbol->name->text, symbol->span,      symbol->space,
                           symbol->size,       symbol->alignment, symbol_is_unsized(symbol)};
        VECTOR_PUSH(shared->arena, &shared->module->storage, storage);
        *place = shared->module->storage.count;
    }
    list_once(builder, &builder->routine->storage, *place - 1);
    builder->routine->traits |= symbol->space == SPACE_SHARED ? NAMES_SHARED : 0;
    return (Arg){ARG_VARIABLE, .index = *place - 1};
}

// The position of x, y, z or w, or of r, g, b or a. Other selectors pick bytes for video work.
static unsigned component_of(const Name *selector)
{
    static const char COMPONENTS[] = "xyzwrgba";
    const char *found = selector ? strchr(COMPONENTS, selector->text[0]) : NULL;
    return found && selector->length == 1 ? (unsigned)(found - COMPONENTS) % 4 : 0;
}

static Arg read_special(Builder *builder, const IsaSpecial *special, unsigned component)
{
    const IsaContext context = {0};
    const IsaConduct *conduct = isa_conduct(special->conducts, &context);
    IsaAction action = conduct ? conduct->action : ACTION_NO_ACTION;
    Arg args[] = {builder_temporary(builder, isa_word(special->type)->bits),
                  arg_constant(component)};
    if (conduct && conduct->arguments.count)
        args[1].number = (uint64_t)isa_evaluate(isa_conduct_argument(conduct, 0), &context);
    builder_emit(builder, action, args, 1, 1)->effects = 0;
    return args[0];
}

static Arg name_arg(Builder *builder, const Operand *operand, unsigned component)
{
    const Symbol *symbol = operand->symbol;
    switch (symbol ? symbol->kind : SYMBOL_BROKEN) {
    case SYMBOL_REGISTER:
        return register_arg(register_of(builder, operand) + (symbol->vector_length ? component : 0),
                            scalar_bits(symbol->type));
    case SYMBOL_SPECIAL:
        return read_special(builder, symbol->special, component);
    case SYMBOL_VARIABLE:
        if (symbol->space == SPACE_LOCAL || symbol->space == SPACE_PARAM)
            return private_variable(builder, symbol, symbol->is_range ? operand->name->number : 0);
        return storage_arg(builder, symbol);
    case SYMBOL_FUNCTION: {
        uint32_t index = builder_routine(builder->shared, symbol->name, symbol->span)->index;
        list_once(builder, &builder->routine->callees, index);
        return arg_constant(FUNCTION_WINDOW + index);
    }
    case SYMBOL_LABEL:
        return (Arg){ARG_LABEL, .index = symbol->span.start};
    case SYMBOL_BROKEN:
        builder->routine->has_gaps = true;
        return (Arg){0};
    default:
        return (Arg){0};
    }
}

static uint64_t float_bits(double real, unsigned bits)
{
    float narrow = (float)real;
    uint32_t single;
    uint64_t twice;
    memcpy(&single, &narrow, sizeof single);
    memcpy(&twice, &real, sizeof twice);
    return bits == 64 ? twice : single;
}

static Arg scalar_arg(Builder *builder, const Operand *operand, unsigned bits);

// table[index]
static Arg element_arg(Builder *builder, const Operand *operand)
{
    Arg args[] = {builder_temporary(builder, 64), scalar_arg(builder, operand->items, 32),
                  arg_constant(operand->symbol ? operand->symbol->element_size : 0),
                  name_arg(builder, operand, 0)};
    Step *step = builder_emit(builder, ACTION_CALCULATES, args, 1, 3);
    step->calculation = (IsaCalculation){ISA_MULTIPLIES, KIND_SIGNED, 32, 64};
    step->effects = 0;
    return args[0];
}

static Arg scalar_arg(Builder *builder, const Operand *operand, unsigned bits)
{
    Arg arg = {0};
    switch (operand->kind) {
    case OPERAND_NAME:
        arg = name_arg(builder, operand, component_of(operand->selector));
        break;
    case OPERAND_OFFSET:
        arg = name_arg(builder, operand, 0);
        arg.number += (uint64_t)operand->integer;
        break;
    case OPERAND_ELEMENT:
        return element_arg(builder, operand);
    case OPERAND_ADDRESS:
        arg = scalar_arg(builder, operand->items, 64);
        arg.is_address = true;
        return arg;
    case OPERAND_INTEGER:
        return arg_constant(bits == 1 ? operand->integer != 0 : (uint64_t)operand->integer);
    case OPERAND_SINGLE:
    case OPERAND_DOUBLE:
        return arg_constant(float_bits(operand->real, bits));
    default:
        return arg;
    }
    if (operand->flags & OPERAND_INVERTED) {
        Arg inverse = builder_temporary(builder, 1);
        IsaCalculation invert = {ISA_XORS, KIND_PREDICATE, 1, 1};
        builder_calculate(builder, invert, inverse, arg, arg_constant(1));
        return inverse;
    }
    return arg;
}

void builder_add_operand(Builder *builder, Args *args, const Operand *operand, unsigned bits)
{
    const Symbol *symbol = operand->kind == OPERAND_NAME ? operand->symbol : NULL;
    if (operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_LIST) {
        LIST_EACH (const Operand, item, operand->items)
            builder_add_operand(builder, args, item, bits);
    } else if (symbol && symbol->vector_length && !operand->selector &&
               symbol->kind != SYMBOL_VARIABLE) {
        for (unsigned i = 0; i < symbol->vector_length; i++) {
            Arg arg = name_arg(builder, operand, i);
            VECTOR_PUSH(builder->scratch, args, arg);
        }
    } else {
        Arg arg = scalar_arg(builder, operand, bits);
        VECTOR_PUSH(builder->scratch, args, arg);
    }
}

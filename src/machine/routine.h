// The functions of a module in the form that the machine runs. The parser frees each syntax tree
// when its function ends, but a kernel may call what is defined after it, so these outlive it.
#ifndef PTXTIDY_MACHINE_ROUTINE_H
#define PTXTIDY_MACHINE_ROUTINE_H

#include "base/source.h"
#include "isa/calculate.h"
#include "isa/isa.h"
#include "machine/launch.h"

// Actions that the machine adds to those of the tables.
enum {
    ACTION_USES_ACCUMULATOR = ISA_ACTION_COUNT, // reads what a product in flight may still write
    ACTION_IS_UNKNOWN,                          // may have done any synchronisation
    ACTION_COUNT,
};

// One flat range of numbers stands for the generic address space. It fits in 32 bits, since some
// modules have no wider addresses. What lies outside these windows is global memory.
enum {
    WINDOW_SIZE = 0x10000000,
    SHARED_WINDOW = 0x40000000, // twice as large, for MAPPED_ADDRESS
    LOCAL_WINDOW = 0x60000000,
    PARAMETER_WINDOW = 0x70000000,
    FUNCTION_WINDOW = 0x30000000,
};

typedef enum {
    ARG_ABSENT,
    ARG_REGISTER, // `index`, plus the offset `number` if it is an address
    ARG_CONSTANT, // `number`
    ARG_VARIABLE, // the address of the module's variable `index`, plus `number`
    ARG_FRAME,    // the address `number` bytes into the frame; `index` is the variable's size
    ARG_LABEL,    // `index` is a step's until there is a graph, and then a block's
} ArgKind;

typedef struct {
    uint8_t kind; // ArgKind
    uint8_t bits; // of a register
    bool is_address;
    uint8_t space; // Space, of an address
    uint32_t index;
    uint64_t number;
} Arg;

// One action. Most instructions are one step; those that pack, unpack or read a special register
// are several.
typedef struct {
    uint8_t action; // IsaAction, or one of those above
    bool has_guard, is_guard_inverted;
    bool is_poll; // a load whose value decides whether its loop goes round again
    IsaCalculation calculation;
    uint16_t result_count, input_count;
    uint32_t guard; // a register
    Arg *args;      // the results, then the inputs
    Span span;      // of the opcode
    IsaEffects effects;
    uint32_t block;       // in the routine's graph
    uint32_t only_user;   // of a load: where the one store stands that takes all it loads, or 0
    uint32_t accumulator; // names the registers of a product, or those that a step uses
} Step;

static inline const Arg *step_input(const Step *step, unsigned position)
{
    static const Arg absent;
    return position < step->input_count ? &step->args[step->result_count + position] : &absent;
}

// An input that the tables compute from the modifiers.
static inline uint32_t step_constant(const Step *step, unsigned position)
{
    return (uint32_t)step_input(step, position)->number;
}

#define STEP_EACH_RESULT(arg, step)                                                                \
    for (Arg *arg = (step)->args; arg < (step)->args + (step)->result_count; arg++)
#define STEP_EACH_INPUT(arg, step)                                                                 \
    for (Arg *arg = (step)->args + (step)->result_count;                                           \
         arg < (step)->args + (step)->result_count + (step)->input_count; arg++)

// A variable in shared, global or constant memory.
typedef struct {
    const char *name;
    Span span;
    Space space;
    uint64_t size, alignment;
    bool is_dynamic; // shared memory whose size the launch gives
} Storage;

typedef struct {
    const char *name;
    uint32_t offset, size;
} KernelParameter;

// What a routine, or a part of one, does.
enum {
    READS_THREAD_X = 1 << 0,
    READS_THREAD_Y = 1 << 1,
    READS_THREAD_Z = 1 << 2,
    SYNCS_WARP = 1 << 3,
    SYNCS_BLOCK = 1 << 4,
    SYNCS_BY_COUNT = 1 << 5, // it matters how many threads take part, and how often
    NAMES_SHARED = 1 << 6,
    USES_CLUSTER = 1 << 7,
    USES_MBARRIERS = 1 << 8,
    WORKS_ASYNC = 1 << 9,
    USES_WARPGROUPS = 1 << 10,
    READS_BLOCK_SHAPE = 1 << 11,
    MAY_POLL = 1 << 12, // a flag or a lock

    ANY_SYNC = SYNCS_WARP | SYNCS_BLOCK | SYNCS_BY_COUNT,
};

static inline unsigned step_traits(const Step *step)
{
    unsigned action = step->action;
    unsigned traits = step->effects & EFFECT(STARTS_WORK) ? WORKS_ASYNC : 0;
    if (action >= ACTION_SYNCS_WARP && action <= ACTION_PICKS_LANE)
        return SYNCS_WARP;
    if (action == ACTION_SYNCS_BLOCK && !step_input(step, 1)->kind)
        return SYNCS_BLOCK;
    if (action == ACTION_INITIALISES_MBARRIER)
        traits |= USES_MBARRIERS | WORKS_ASYNC;
    if (action == ACTION_MAPS_ADDRESS || action == ACTION_AWAITS_CLUSTER ||
        (action >= ACTION_GIVES_CLUSTER_POSITION && action <= ACTION_GIVES_CLUSTER_SIZE) ||
        step->effects & EFFECT(USES_CTA_PAIR))
        traits |= USES_CLUSTER;
    if (action >= ACTION_COPIES_BULK && action <= ACTION_TESTS_PARITY && action != ACTION_FENCES &&
        action != ACTION_COMMITS && action != ACTION_AWAITS)
        traits |= SYNCS_BY_COUNT;
    if (action == ACTION_TAKES_REGISTERS || action == ACTION_MULTIPLIES_TO_REGISTERS ||
        action == ACTION_ALLOCATES_COLUMNS)
        traits |= USES_WARPGROUPS;
    if (step->is_poll || (action == ACTION_LOADS && step_constant(step, 2) > 1) ||
        step->calculation.operation == ISA_REPLACES ||
        step->calculation.operation == ISA_REPLACES_IF_EQUAL)
        traits |= MAY_POLL;
    if (action == ACTION_GIVES_BLOCK_SHAPE)
        traits |= READS_BLOCK_SHAPE;
    if (action == ACTION_GIVES_THREAD_INDEX)
        traits |= READS_THREAD_X << MIN(step_constant(step, 0), 2);
    if (action == ACTION_GIVES_LANE || action == ACTION_GIVES_LANE_MASK)
        traits |= READS_THREAD_X;
    return traits;
}

typedef VECTOR(Arg) Args;
typedef VECTOR(uint32_t) Indices;

typedef struct {
    const char *name;
    Span span;
    uint32_t index; // in the module
    bool is_kernel, has_body, never_returns;
    bool has_gaps;    // an error or a newer instruction hides what some statement does
    bool is_harmless; // it has no body here, but is known not to synchronise
    unsigned traits;  // once the module is complete, also those of all that it can call

    VECTOR(Step) steps;
    uint32_t register_count, frame_size;
    Args results, parameters; // of a function: registers or parts of its frame
    Indices callees;          // also those whose address it takes
    Indices storage;          // that it names

    // Of a kernel. What its directives do not give is 0.
    VECTOR(KernelParameter) kernel_parameters;
    Shape required_block, largest_block, required_cluster;
    uint32_t most_registers, least_blocks;
} Routine;

typedef struct {
    const Source *source;
    VECTOR(Routine *) routines;
    VECTOR(Storage) storage;
    bool is_debug;    // built with -G, which keeps every variable in local memory
    bool is_lockstep; // the lanes of a warp run in step, as they did before sm_70
} Module;

#endif

// Stores to shared memory that the async proxy reads with no fence in between.
#include "check/edits.h"
#include "flow/dataflow.h"
#include "lint/families.h"

// Each array has a fact: a store to it is not fenced yet. One more stands for all shared memory.
enum { MAX_ARRAYS = 63, ANY_ARRAY = MAX_ARRAYS };

// What some path from a store comes to. Such a fence may be meant for that store.
enum {
    READ_AHEAD = 1 << 0,
    FENCE_BEFORE_A_READ = 1 << 1,
    FENCE_BEFORE_ANY_READ = 1 << 2,
};

typedef struct {
    const Symbol *variable;
    uint64_t low, high;  // the offsets that stores touch lie between these
    const Step *store;   // the last one so far in the text
    const Step *barrier; // the first one after that
} Array;

typedef struct {
    const Lint *lint;
    Array arrays[MAX_ARRAYS + 1];
    unsigned count;
    uint8_t *ahead;  // for each store, by the index of its step: the FENCE_ facts
    Facts dismissed; // follow_stores() passes over the stores that have one of those facts
} Proxy;

typedef struct {
    const Operand *operand; // NULL if the step stores to no shared memory, or reads none
    unsigned array;         // ANY_ARRAY if it is not a known one of known size
    uint64_t low, high;
} Access;

static unsigned array_of(Proxy *proxy, const Symbol *variable)
{
    if (!variable || variable->space != SPACE_SHARED || !variable->size)
        return ANY_ARRAY;
    unsigned index = 0;
    while (index < proxy->count && proxy->arrays[index].variable != variable)
        index++;
    if (index == proxy->count && index < MAX_ARRAYS)
        proxy->arrays[proxy->count++] = (Array){.variable = variable, .low = UINT64_MAX};
    return index;
}

static Access access_at(Proxy *proxy, const Step *step, const Operand *operand,
                        const Parameter *parameter)
{
    Value address = flow_value(proxy->lint->flow, step, operand);
    Access access = {operand, array_of(proxy, address.variable), 0, UINT64_MAX};
    uint64_t size = address_extent(proxy->lint, step, parameter).size;
    if (address.space && address.known_bits == ALL_BITS && size) {
        access.low = address.number;
        access.high = address.number + size;
    }
    return access;
}

static Access store_of(Proxy *proxy, const Step *step)
{
    const Match *match = step->instruction->match;
    const Parameter *parameter = match->signature->parameters;
    const Operand *operand = step->instruction->operands;
    for (; operand && parameter->flags & OPERAND_WRITTEN; parameter++)
        operand = operand->next;
    bool is_shared =
        operand && (match_space(match) == SPACE_SHARED ||
                    flow_value(proxy->lint->flow, step, operand).space == SPACE_SHARED);
    return is_shared ? access_at(proxy, step, operand, parameter) : (Access){0};
}

static Facts look_ahead(void *context, const Step *step, Facts facts)
{
    (void)context;
    if (step_does(step, EFFECT(READS_THROUGH_PROXY)))
        return (facts | READ_AHEAD) & ~(Facts)FENCE_BEFORE_ANY_READ;
    return facts & READ_AHEAD ? facts | FENCE_BEFORE_A_READ | FENCE_BEFORE_ANY_READ : facts;
}

static void find_fences_ahead(Proxy *proxy)
{
    Flow *flow = proxy->lint->flow;
    Solution *solution = dataflow_solve(
        flow, &(Problem){.is_backward = true,
                         .relevant = EFFECT(READS_THROUGH_PROXY) | EFFECT(FENCES_PROXY),
                         .through = look_ahead});
    proxy->ahead = ARENA_NEW_ARRAY(flow->arena, uint8_t, flow->step_count);
    for (uint32_t i = flow->step_count; i-- > 0;)
        if (step_does(&flow->steps[i], EFFECT(WRITES_MEMORY)))
            proxy->ahead[i] = (uint8_t)dataflow_at(solution, &flow->steps[i]);
}

static Facts follow_stores(void *context, const Step *step, Facts facts)
{
    Proxy *proxy = context;
    if (!step_does(step, EFFECT(WRITES_MEMORY)))
        return 0;
    if (proxy->ahead[step - proxy->lint->flow->steps] & proxy->dismissed)
        return facts;
    Access store = store_of(proxy, step);
    return store.operand ? facts | (Facts)1 << store.array | (Facts)1 << ANY_ARRAY : facts;
}

// The arrays with a store that no fence has followed yet.
static Solution *solve_unfenced(const Proxy *proxy, Facts dismissed)
{
    Proxy *own = arena_copy(proxy->lint->arena, proxy, sizeof *proxy);
    own->dismissed = dismissed;
    return dataflow_solve(
        proxy->lint->flow,
        &(Problem){.relevant = EFFECT(WRITES_MEMORY) | EFFECT(FENCES_PROXY) | EFFECT(CALLS),
                   .through = follow_stores,
                   .context = own});
}

// Otherwise the store may fill another part of the array, for a later read: double buffering.
static bool surely_overlaps(const Proxy *proxy, const Access *read)
{
    const Array *array = &proxy->arrays[read->array];
    return read->array != ANY_ARRAY && read->high != UINT64_MAX &&
           (array->high != UINT64_MAX || (!read->low && read->high >= array->variable->size));
}

// The first operand that leads to an array with an unfenced store, or else to any shared memory.
static Access read_of(Proxy *proxy, const Step *step, Facts unfenced)
{
    const Operand *source = match_operand(step->instruction, "source");
    const Parameter *parameter = step->instruction->match->signature->parameters;
    Access found = {0};
    for (const Operand *operand = step->instruction->operands; operand; operand = operand->next) {
        if (!source || operand == source) {
            Access read = access_at(proxy, step, operand, parameter);
            const Array *array = &proxy->arrays[read.array];
            if (read.array == ANY_ARRAY)
                found = found.operand ? found : read;
            else if (unfenced >> read.array & 1 && read.low < array->high && array->low < read.high)
                return read;
        }
        parameter++;
    }
    return found;
}

static void report(const Proxy *proxy, const Step *step, const Access *read, bool lacks_fence)
{
    const Lint *lint = proxy->lint;
    const Array *array = &proxy->arrays[read->array];
    bool is_named = read->array != ANY_ARRAY;
    bool has_source = match_operand(step->instruction, "source");
    // A descriptor does not say where its tile ends, and a bulk load may be what filled that.
    bool is_certain =
        is_named && lacks_fence && (has_source || !(lint->flow->effects & EFFECT(USES_MBARRIER)));
    RuleId rule = is_certain ? RULE_MISSING_PROXY_FENCE : RULE_MAYBE_MISSING_PROXY_FENCE;
    if (!lint_wants(lint, rule) || !lint_can_run(lint, step))
        return;
    const char *fence = lint_opcode_that_does(lint->arena, EFFECT(FENCES_PROXY), 0);
    Diagnostic *diagnostic = diag_report(
        lint->diagnostics, rule, is_named ? read->operand->span : step->instruction->opcode_span,
        "%s reads %s through the async proxy, and may miss an earlier store: no %s lies between "
        "them",
        step_name(step), is_named ? array->variable->name->text : "shared memory", fence);
    if (array->store)
        diag_note_at(diagnostic, array->store->instruction->span, "this stores to it");
    const Step *next = array->barrier ? array->barrier : step;
    fix_insert_statement(diag_fix(diagnostic, FIX_UNSAFE, "fence the stores%s",
                                  array->barrier ? " before the barrier" : ""),
                         next->instruction->span.start, string_format(lint->arena, "%s;", fence));
}

static void measure_stores(Proxy *proxy)
{
    FLOW_EACH_STEP (step, proxy->lint->flow) {
        Access store = step_does(step, EFFECT(WRITES_MEMORY)) ? store_of(proxy, step) : (Access){0};
        Array *array = &proxy->arrays[store.array];
        if (store.operand) {
            array->low = MIN(array->low, store.low);
            array->high = MAX(array->high, store.high);
            array->store = proxy->arrays[ANY_ARRAY].store = step;
        }
    }
}

static void pass_store(Proxy *proxy, const Step *step)
{
    Access store = store_of(proxy, step);
    Array *arrays = proxy->arrays;
    if (store.operand) {
        arrays[store.array].store = arrays[ANY_ARRAY].store = step;
        arrays[store.array].barrier = arrays[ANY_ARRAY].barrier = NULL;
    }
}

static void pass_barrier(Proxy *proxy, const Step *step)
{
    for (Array *array = proxy->arrays; array <= proxy->arrays + ANY_ARRAY; array++)
        if (array->store && array->store < step && !array->barrier)
            array->barrier = step;
}

void proxy_check(const Lint *lint)
{
    const IsaEffects barrier = EFFECT(ORDERS_MEMORY) | EFFECT(NEEDS_WHOLE_WARP);
    Proxy proxy = {.lint = lint};
    measure_stores(&proxy);
    find_fences_ahead(&proxy);
    Solution *all = solve_unfenced(&proxy, 0);
    Solution *never_fenced = solve_unfenced(&proxy, FENCE_BEFORE_A_READ);
    Solution *fenced_late = solve_unfenced(&proxy, FENCE_BEFORE_ANY_READ);
    FLOW_EACH_STEP (step, lint->flow) {
        if (step_does(step, EFFECT(WRITES_MEMORY))) {
            pass_store(&proxy, step);
        } else if ((step->effects & (barrier | EFFECT(AWAITS_WORK))) == barrier) {
            pass_barrier(&proxy, step);
        } else if (step_does(step, EFFECT(READS_THROUGH_PROXY))) {
            Facts unfenced = dataflow_at(all, step);
            Access read = unfenced ? read_of(&proxy, step, unfenced) : (Access){0};
            Solution *sure = surely_overlaps(&proxy, &read) ? fenced_late : never_fenced;
            if (read.operand)
                report(&proxy, step, &read, dataflow_at(sure, step) >> read.array & 1);
        }
    }
}

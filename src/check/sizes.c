// Lays variables out as ptxas does, and reports parameters, constants and shared memory that exceed
// the target's limits.
#include "check/sizes.h"

#include <inttypes.h>

#include "check/checker.h"

enum {
    EARLIEST_PARAMETER_LIMIT = 256, // up to PTX 1.4
    SMALL_PARAMETER_LIMIT = 4352,
    LARGE_PARAMETER_LIMIT = 32764,
    LARGE_PARAMETERS_VERSION = 81,
    LARGE_PARAMETERS_SM = 70,
    MAX_LISTED = 5,
};

// Variables laid out one after another.
typedef struct {
    VECTOR(const Symbol *) parts;
    uint64_t limit, size, padding;
    const Symbol *first_over; // the part that crosses the limit, or NULL
} Layout;

static uint64_t add_saturating(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static void place(Arena *arena, Layout *layout, const Symbol *part, bool is_aligned)
{
    if (part->kind != SYMBOL_VARIABLE || scalar_kind(part->type) == KIND_OPAQUE || !part->size)
        return;
    uint64_t padding = is_aligned ? (0 - layout->size) & (part->alignment - 1) : 0;
    layout->padding += padding;
    layout->size = add_saturating(add_saturating(layout->size, padding), part->size);
    if (layout->size > layout->limit && !layout->first_over)
        layout->first_over = part;
    VECTOR_PUSH(arena, &layout->parts, part);
}

static int compare_by_size(const void *left, const void *right)
{
    const Symbol *a = *(const Symbol *const *)left, *b = *(const Symbol *const *)right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->span.start < b->span.start ? -1 : 1;
}

// Notes the sizes that add up, largest first.
static void list_parts(Diagnostic *diagnostic, Layout *layout)
{
    uint32_t count = layout->parts.count;
    VECTOR_SORT(&layout->parts, compare_by_size);
    uint64_t rest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Symbol *part = layout->parts.items[i];
        if (i < MAX_LISTED)
            diag_note_at(diagnostic, part->span, "%s takes %" PRIu64 " byte%s", part->name->text,
                         part->size, plural(part->size));
        else
            rest = add_saturating(rest, part->size);
    }
    if (rest)
        diag_note(diagnostic, "the other %u: %" PRIu64 " byte%s", count - MAX_LISTED, rest,
                  plural(rest));
    if (layout->padding)
        diag_note(diagnostic, "alignment adds %" PRIu64 " byte%s", layout->padding,
                  plural(layout->padding));
}

void sizes_check_parameters(Checker *checker, const Interface *kernel)
{
    const Dialect *dialect = &checker->dialect;
    bool has_large_target = dialect->target->architecture.number >= LARGE_PARAMETERS_SM;
    Layout layout = {.limit = SMALL_PARAMETER_LIMIT};
    if (dialect->version < 15)
        layout.limit = EARLIEST_PARAMETER_LIMIT;
    else if (dialect->version >= LARGE_PARAMETERS_VERSION && has_large_target)
        layout.limit = LARGE_PARAMETER_LIMIT;
    VECTOR_EACH (const Symbol, parameter, &kernel->parameters)
        place(checker->tree, &layout, parameter, true);
    if (!layout.first_over)
        return;
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_SIZE_LIMIT, layout.first_over->span,
                    "the parameters of %s take %" PRIu64 " bytes, but the limit is %" PRIu64,
                    kernel->name.name->text, layout.size, layout.limit);
    list_parts(diagnostic, &layout);
    if (layout.size > LARGE_PARAMETER_LIMIT) {
        diag_help(diagnostic, "keep the data in global memory, and pass its address");
        return;
    }
    diag_note(diagnostic, "from .version %u.%u and sm_%d on, the limit is %d",
              VERSION_ARGS(LARGE_PARAMETERS_VERSION), LARGE_PARAMETERS_SM, LARGE_PARAMETER_LIMIT);
    if (has_large_target)
        feature_offer_version(checker, diagnostic, LARGE_PARAMETERS_VERSION);
}

static void check_constants(Checker *checker)
{
    bool is_whole = !checker->options->is_relocatable;
    Layout layout = {.limit = checker->dialect.gpu->constant_limit};
    uint64_t defined = 0;
    VECTOR_EACH (Global *, global, &checker->program.globals) {
        if ((*global)->symbol.space == SPACE_CONST && (*global)->is_defined)
            defined = add_saturating(defined, (*global)->symbol.size);
        if ((*global)->symbol.space == SPACE_CONST && (is_whole || (*global)->is_defined))
            place(checker->arena, &layout, &(*global)->symbol, is_whole);
    }
    if (!layout.first_over)
        return;
    Diagnostic *diagnostic = diag_report(
        checker->diagnostics, RULE_SIZE_LIMIT, layout.first_over->span,
        "the module's .const variables take %" PRIu64 " bytes, but the limit is %" PRIu64,
        layout.size, layout.limit);
    list_parts(diagnostic, &layout);
    if (defined <= layout.limit)
        diag_note(diagnostic, "with -c, padding and .extern variables are left to the linker");
    diag_help(diagnostic, "move a table to .global, and read it with ld.global.nc");
}

// ptxas places the variables of functions first, then the module's, and the unused ones last.
static int placement_rank(const Global *global)
{
    return !global->last_user ? 2 : !global->is_local;
}

static int compare_by_placement(const void *left, const void *right)
{
    const Global *a = *(const Global *const *)left, *b = *(const Global *const *)right;
    if (placement_rank(a) != placement_rank(b))
        return placement_rank(a) - placement_rank(b);
    return a->symbol.span.start < b->symbol.span.start ? -1 : 1;
}

static void check_kernel_shared(Checker *checker, Global *kernel, Globals *reached)
{
    const Target *gpu = checker->dialect.gpu;
    Layout layout = {.limit = gpu->static_shared_limit};
    if (!program_reach_from(checker, kernel, reached))
        return;
    Globals shared = {0};
    VECTOR_EACH (Global *, global, reached)
        if ((*global)->symbol.space == SPACE_SHARED)
            VECTOR_PUSH(checker->tree, &shared, *global);
    VECTOR_SORT(&shared, compare_by_placement);
    VECTOR_EACH (Global *, global, &shared)
        place(checker->tree, &layout, &(*global)->symbol, true);
    if (layout.first_over) {
        Diagnostic *diagnostic = diag_report(
            checker->diagnostics, RULE_SIZE_LIMIT, kernel->symbol.span,
            "%s has %" PRIu64 " bytes of static shared memory, but the limit on %s is %" PRIu64,
            kernel->symbol.name->text, layout.size, gpu->name, layout.limit);
        list_parts(diagnostic, &layout);
        diag_note(diagnostic, "with -c, this is left to the linker");
        diag_help(diagnostic,
                  "a kernel can have more as dynamic shared memory: declare an "
                  ".extern .shared array without a length, and give its size at launch");
    }
    arena_reset(checker->tree);
}

static void check_shared(Checker *checker)
{
    const Globals *globals = &checker->program.globals;
    uint64_t most = 0;
    VECTOR_EACH (Global *, global, globals) {
        const Symbol *symbol = &(*global)->symbol;
        if (symbol->space == SPACE_SHARED && ((*global)->is_local || (*global)->last_user))
            most = add_saturating(most, add_saturating(symbol->size, symbol->alignment));
    }
    if (most <= checker->dialect.gpu->static_shared_limit)
        return;
    Globals reached = {0};
    VECTOR_EACH (Global *, global, globals) {
        if ((*global)->symbol.is_kernel)
            check_kernel_shared(checker, *global, &reached);
    }
}

void sizes_check_program(Checker *checker)
{
    check_constants(checker);
    if (!checker->options->is_relocatable && checker->header.has_target)
        check_shared(checker);
}

#include "host/cuda/inline/check.h"

#include "asm/scopes.h"
#include "host/cuda/inline/advice.h"
#include "host/cuda/inline/constraints.h"
#include "host/cuda/inline/instance.h"

typedef struct {
    const CudaRequest *request;
    const CudaRules *rules;
    AsmChecker checker;
    bool lacks_macros;
} Visitor;

CudaCache cuda_cache_create(Arena *arena)
{
    return (CudaCache){cuda_reader_create(arena), {arena}};
}

// Returns whether the block bears on others.
static bool check_block(Visitor *visitor, AsmBlock *block)
{
    block->on_flow = visitor->rules->on_flow;
    asm_check_block(&visitor->checker, block);
    VECTOR_EACH (AsmStatement *const, statement, &block->statements)
        constraints_offer_directions(cuda_statement(*statement));
    visitor->rules->on_block(block);
    asm_block_release(block);
    return block->bears_on_others;
}

static void check_unit(void *context, CUnit *syntax)
{
    Visitor *visitor = context;
    AsmResults *results = visitor->checker.results;
    CudaUnit unit = cuda_unit_create(visitor->request, syntax, results->diagnostics->arena);
    bool needs_all_blocks = false;
    VECTOR_EACH (CFunction *const, function, &syntax->functions)
        if ((*function)->has_asm && cuda_unit_reports_on(&unit, *function) &&
            cuda_unit_block(&unit, *function))
            needs_all_blocks |= check_block(visitor, cuda_unit_block(&unit, *function));
    if (needs_all_blocks && !syntax->is_macro_bodies) {
        cuda_unit_complete(&unit);
        asm_check_braces(&unit.base, syntax->lacks_headers || syntax->is_assumed ||
                                         unit_headers_mention(syntax, "asm", NULL));
    }
    // What stands around a macro's statements is known only where it is used.
    if (!syntax->is_macro_bodies) {
        visitor->rules->on_unit(&unit, results);
        asm_check_bare_names(&unit.base);
    }
    VECTOR_EACH (Diagnostic *const, diagnostic, &unit.base.found.found)
        advice_qualify(syntax, *diagnostic);
    results_add_all(results, &unit.base.found, syntax->targets);
    // These come last, so that what is wrong in any instance is told without a chain.
    instance_check_statements(&unit, &visitor->checker, visitor->rules->on_flow);
    instance_check_kernels(&unit, results, visitor->rules->on_flow);
    if (unit.instances.is_cut_short && visitor->request->base.explains_gaps)
        results_add(
            results,
            diag_report(&(Diagnostics){.arena = results->diagnostics->arena,
                                       .source = results->request->source},
                        RULE_NOT_CHECKED, span_at(0),
                        "templates are followed only in part: instantiating them passes a limit"),
            NULL);
    visitor->lacks_macros |= unit.lacks_macros;
}

static void add_gap(AsmResults *results, const Gap *gap)
{
    Location location = gap->location;
    if (gap->kind != GAP_LIMIT) {
        TallyKind kind = gap->kind == GAP_UNREAD_ASM ? TALLY_SKIPPED : TALLY_MISSING_INCLUDE;
        results_count(results, (Tally){results_key(results, location), kind}, location,
                      gap->message);
        return;
    }
    Diagnostics list = {.arena = results->diagnostics->arena, .source = results->request->source};
    results_add(results,
                location.source == list.source
                    ? diag_report(&list, RULE_SOURCE_LIMIT, location.span, "%s", gap->message)
                    : diag_report(&list, RULE_SOURCE_LIMIT, span_at(0), "in %s:%u, %s",
                                  location.source->path,
                                  source_line(location.source, location.span.start), gap->message),
                NULL);
}

static ReadRequest reading_for(const CudaRequest *request, void (*visit)(void *, CUnit *),
                               void *context)
{
    return (ReadRequest){.source = request->base.source,
                         .toolchain = request->toolchain,
                         .release = asm_release(&request->base.check),
                         .targets = request->base.targets.items,
                         .target_count = request->base.targets.count,
                         .visit = visit,
                         .context = context};
}

void cuda_check(CudaCache *cache, const CudaRequest *request, const CudaRules *rules,
                Diagnostics *diagnostics, AsmOutcome *outcome)
{
    Source *source = request->base.source;
    AsmResults results = results_create(&request->base, diagnostics, outcome);
    Visitor visitor = {request, rules, {&results, &cache->clean}};
    ReadRequest reading = reading_for(request, check_unit, &visitor);
    reading.explores = request->base.explores;
    reading.tries_old_toolkits = !request->base.check.release;
    reading.reads_headers = request->base.checks_headers || request->includer ||
                            (request->base.reaches_all && strstr(source->bytes, "__global__"));
    // A kernel's own statements may depend on what the headers declare.
    if (!reading.reads_headers &&
        (strstr(source->bytes, "__global__") || strstr(source->bytes, "<<<"))) {
        reading.reads_small_headers = request->reports_at_calls;
        reading.reads_headers = !request->reports_at_calls;
    }
    if (request->includer) {
        reading.source = request->includer;
        reading.header = source;
    }
    Gaps gaps = cuda_read(cache->reader, &reading, diagnostics->arena);
    VECTOR_EACH (const Gap, gap, &gaps)
        add_gap(&results, gap);

    // name.hpp or name.inl often holds the definitions for a name.h, which has their macros.
    if (visitor.lacks_macros && !request->includer &&
        (reading.source = cuda_find_companion(cache->reader, source))) {
        reading.header = source;
        reading.reads_headers = false;
        reading.keeps_files = true;
        cuda_read(cache->reader, &reading, diagnostics->arena);
    }
    asm_check_finish(&visitor.checker);
}

typedef struct {
    Arena *arena;
    Strings paths;
} Listing;

static void list_files(void *context, CUnit *unit)
{
    Listing *listing = context;
    for (uint32_t i = FIRST_HEADER; i < unit->files.count; i++)
        VECTOR_PUSH(listing->arena, &listing->paths,
                    string_copy(listing->arena, unit->files.items[i].real_path));
}

Strings cuda_list_headers(CudaCache *cache, const CudaRequest *request)
{
    Listing listing = {.arena = request->base.source->arena};
    ReadRequest reading = reading_for(request, list_files, &listing);
    reading.target_count = 1;
    cuda_read(cache->reader, &reading, listing.arena);
    return listing.paths;
}

typedef struct {
    const CudaRequest *request;
    Needs needs;
    uint32_t offset; // of the call that is asked about, or 0
    const char *ptx;
} Question;

static void summarise_unit(void *context, CUnit *syntax)
{
    Question *question = context;
    if (syntax->is_macro_bodies)
        return;
    CudaUnit unit = cuda_unit_create(question->request, syntax, syntax->arena);
    const char *ptx =
        question->offset ? summary_of_call(&unit, question->offset, question->needs.arena) : NULL;
    question->ptx = ptx ? ptx : question->ptx;
    if (!question->offset)
        summary_add_needs(&unit, &question->needs);
}

static Question summarise(CudaCache *cache, CudaRequest request, uint32_t offset)
{
    Source *source = request.base.source;
    Question question = {&request, {source->arena}, offset};
    request.is_for_summary = true;
    ReadRequest reading = reading_for(&request, summarise_unit, &question);
    // Large headers take too long for a hover, if they are read for each class of targets.
    reading.reads_small_headers = true;
    reading.reads_headers =
        offset ? request.base.targets.count == 1 : strstr(source->bytes, "__global__") != NULL;
    if (request.includer) {
        reading.source = request.includer;
        reading.header = source;
    }
    cuda_read(cache->reader, &reading, source->arena);
    return question;
}

Needs cuda_find_needs(CudaCache *cache, CudaRequest request)
{
    return summarise(cache, request, 0).needs;
}

const char *cuda_expand_call(CudaCache *cache, CudaRequest request, uint32_t offset)
{
    return offset ? summarise(cache, request, offset).ptx : NULL;
}

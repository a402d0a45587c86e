// Asks ptx-tidy's own checker for its verdict on each statement of a batch.
#include "tools/verdict.h"

#include "tools/generate.h"

const Target *batch_gpu(const Batch *batch)
{
    if (release_generates(batch->release, batch->target))
        return batch->target;
    VECTOR_EACH (const Target *, gpu, &batch->catalog->targets)
        if (release_generates(batch->release, *gpu) && target_runs_on(batch->target, *gpu))
            return *gpu;
    return NULL;
}

Batch batch_single(const Batch *batch, uint32_t index)
{
    Batch single = *batch;
    single.statements = (Strings){&batch->statements.items[index], 1, 1};
    return single;
}

Verdict *ask_checker(const Batch *batch)
{
    unsigned first_line = 0;
    const char *text = generate_module(batch->arena, batch->version, batch->target,
                                       &batch->statements, &first_line);
    Source *source = source_from_text(batch->arena, "generated.ptx", slice_of(text));
    Diagnostics diagnostics = {.arena = batch->arena, .source = source};
    CheckOptions options = {
        .catalog = batch->catalog, .release = batch->release, .gpu = batch_gpu(batch)};
    check_module(&options, (Span){0, source->size}, &diagnostics);

    uint32_t count = batch->statements.count;
    Verdict *verdicts = ARENA_NEW_ARRAY(batch->arena, Verdict, count);
    VECTOR_EACH (Diagnostic *, found, &diagnostics.found) {
        uint32_t index =
            count == 1 ? 0 : source_line(source, (*found)->location.span.start) - first_line;
        if ((*found)->severity == SEVERITY_ERROR && index < count && !verdicts[index].message)
            verdicts[index] = (Verdict){VERDICT_REFUSED, (*found)->message};
    }
    return verdicts;
}

#include "asm/request.h"

#include "target/set.h"

// Earlier GPUs have no generic addresses, and so nothing that today's inline PTX is written for.
enum { OLDEST_DEFAULT_TARGET = 20 };

const Release *asm_release(const CheckOptions *check)
{
    return check->release ? check->release : *VECTOR_LAST(&check->catalog->releases);
}

static Targets default_targets(const CheckOptions *check, Arena *arena)
{
    const Catalog *catalog = check->catalog;
    Targets targets = {0};
    VECTOR_EACH (const Target *, target, &catalog->targets)
        if (release_generates(asm_release(check), *target) && !(*target)->is_undocumented)
            VECTOR_PUSH(arena, &targets, *target);
    for (uint32_t i = catalog->targets.count; !check->release && i > 0; i--) {
        const Target *target = catalog->targets.items[i - 1];
        if (target->dropped && target->architecture.number >= OLDEST_DEFAULT_TARGET)
            VECTOR_PUSH(arena, &targets, target);
    }
    return targets;
}

AsmRequest asm_request(Source *source, const CheckOptions *check, const RuleSet *rules,
                       Targets targets)
{
    bool explores = !targets.count;
    if (explores)
        targets = default_targets(check, source->arena);
    targets.count = MIN(targets.count, MOST_TARGETS);
    return (AsmRequest){source, *check, rules, targets, explores};
}

bool asm_seeks_fixes(const AsmRequest *request, const Source *source)
{
    return request->check.hooks.on_mismatch && source == request->source &&
           (!request->fix_budget || *request->fix_budget);
}

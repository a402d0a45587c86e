#include "inline/wrapper.h"

#include <stdio.h>

// Earlier GPUs have no generic addresses, and so nothing that today's inline PTX is written for.
enum { OLDEST_DEFAULT_TARGET = 20 };

Text wrapper_begin(Arena *arena)
{
    Text module = {.arena = arena};
    text_format(&module, "%*s\n", WRAPPER_LENGTH - 1, "");
    return module;
}

void wrapper_end(Text *module)
{
    text_append_string(module, "\n}\n");
}

const Release *wrapper_release(const CheckOptions *options)
{
    return options->release ? options->release : *VECTOR_LAST(&options->catalog->releases);
}

void wrapper_check(CheckOptions options, Slice module, Diagnostics *found)
{
    Source *source = source_from_text(found->arena, "<asm>", module);
    int length = snprintf(source->bytes, WRAPPER_LENGTH,
                          ".version %u.%u\n.target %.32s\n.address_size 64\n.entry $asm() {",
                          VERSION_ARGS(wrapper_release(&options)->highest_version),
                          options.gpu->architecture_name);
    source->bytes[length] = ' ';
    found->source = source;
    options.is_template = true;
    check_module(&options, (Span){0, source->size}, found);
}

TargetList wrapper_default_targets(const CheckOptions *options, Arena *arena)
{
    const Catalog *catalog = options->catalog;
    const Release *release = wrapper_release(options);
    TargetList targets = {0};
    VECTOR_EACH (const Target *, target, &catalog->targets)
        if (release_generates(release, *target) && !(*target)->is_undocumented)
            VECTOR_PUSH(arena, &targets, *target);
    for (uint32_t i = catalog->targets.count; !options->release && i > 0; i--) {
        const Target *target = catalog->targets.items[i - 1];
        if (target->dropped && target->architecture.number >= OLDEST_DEFAULT_TARGET)
            VECTOR_PUSH(arena, &targets, target);
    }
    return targets;
}

bool is_about_availability(const Diagnostic *diagnostic)
{
    return diagnostic->rule == RULE_NEEDS_TARGET || diagnostic->rule == RULE_NEEDS_VERSION ||
           diagnostic->rule == RULE_REMOVED_INSTRUCTION;
}

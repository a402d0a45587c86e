#include "asm/module.h"

#include <assert.h>
#include <stdio.h>

Text module_begin(Arena *arena)
{
    Text module = {.arena = arena};
    text_format(&module, "%*s\n", MODULE_HEADER_LENGTH - 1, "");
    return module;
}

void module_end(Text *module)
{
    text_append_string(module, "\n}\n");
}

Diagnostics module_check(const AsmRequest *request, const Target *target, CheckHooks hooks,
                         Slice module, Arena *arena)
{
    Diagnostics found = {.arena = arena, .source = source_from_text(arena, "<asm>", module)};
    int length = snprintf(found.source->bytes, MODULE_HEADER_LENGTH,
                          ".version %u.%u\n.target %.32s\n.address_size 64\n.entry $asm() {",
                          VERSION_ARGS(asm_release(&request->check)->highest_version),
                          target->architecture_name);
    assert(length < MODULE_HEADER_LENGTH);
    found.source->bytes[length] = ' ';
    CheckOptions options = request->check;
    options.gpu = target;
    options.hooks = hooks;
    options.is_template = true;
    check_module(&options, (Span){0, found.source->size}, &found);
    return found;
}

bool is_about_availability(const Diagnostic *diagnostic)
{
    return diagnostic->rule == RULE_NEEDS_TARGET || diagnostic->rule == RULE_NEEDS_VERSION ||
           diagnostic->rule == RULE_REMOVED_INSTRUCTION;
}

// Makes blocks of single statements, only to look at their PTX or to try it on each target.
#include "host/cuda/inline/summary.h"

#include "asm/code.h"
#include "asm/run.h"
#include "host/cuda/inline/instance.h"

enum { MOST_SHOWN_STATEMENTS = 40, DEEPEST_PLAIN_CALL = 8 };

typedef struct {
    CudaUnit *unit;
    Needs *needs;
    Map refusals; // the TargetSet of each statement, by its keyword and instance
} Summary;

static AsmStatement *stand_alone(CudaUnit *unit, const CAsm *syntax, const CAsmUse *use)
{
    AsmUnit *extra = ARENA_NEW(unit->base.arena, AsmUnit);
    *extra = asm_unit_create(unit->base.arena, unit->base.arena, unit->base.targets);
    return instance_block(unit, extra, syntax, use)->statements.items[0];
}

static TargetSet find_refusals(Summary *summary, const CAsm *syntax)
{
    CudaUnit *unit = summary->unit;
    const AsmRequest *request = &unit->request->base;
    uint64_t key = key_with_number(syntax->instance_key, syntax->keyword);
    TargetSet *refused = map_find(&summary->refusals, key);
    if (refused)
        return *refused;
    refused = MAP_OBTAIN(unit->base.arena, &summary->refusals, key, TargetSet);
    const AsmBlock *block = stand_alone(unit, syntax, &(CAsmUse){syntax->keyword})->block;
    for (uint32_t i = 0; i < request->targets.count; i++) {
        if (!(unit->base.targets & target_bit(i)))
            continue;
        AsmRun run = asm_run(request, block, request->targets.items[i], NULL);
        VECTOR_EACH (Diagnostic *const, found, &run.found.found)
            if ((*found)->severity == SEVERITY_ERROR && asm_depends_on_target(&run, *found))
                *refused |= target_bit(i);
        arena_destroy(run.arena);
    }
    arena_destroy(block->arena);
    return *refused;
}

static void add_statement(Summary *summary, const char *name, uint32_t name_token,
                          const CAsm *syntax)
{
    const CUnit *unit = summary->unit->syntax;
    Arena *arena = summary->needs->arena;
    Span span = unit_locate(unit, &unit->tokens[name_token]).span;
    FunctionNeeds *function = MAP_OBTAIN(arena, &summary->needs->by_name,
                                         key_with_text(span.start, slice_of(name)), FunctionNeeds);
    if (!function->name) {
        *function = (FunctionNeeds){string_copy(arena, name), span};
        VECTOR_PUSH(arena, &summary->needs->functions, function);
    }
    TargetSet refused = find_refusals(summary, syntax);
    function->refused |= refused;
    uint32_t weight = (uint32_t)__builtin_popcountll(refused);
    if (weight <= function->weight)
        return;
    Location location = unit_locate(unit, &unit->tokens[syntax->keyword]);
    function->weight = weight;
    function->path = string_copy(arena, location.source->path);
    function->position = source_position(location.source, location.span.start);
    function->text = slice_copy(
        arena, slice_trim(source_slice(
                   location.source, source_line_span(location.source, function->position.line))));
}

// For a function with no instance: its own statements, and those of the calls that are certain.
static void add_as_written(Summary *summary, const CFunction *root, CFunction *function, Map *seen,
                           int depth)
{
    CUnit *unit = summary->unit->syntax;
    if (depth > DEEPEST_PLAIN_CALL || !map_add(unit->arena, seen, (uintptr_t)function))
        return;
    unit_scan_body(unit, function);
    const char *name =
        root->scope->is_class && root->scope->name
            ? string_format(unit->arena, "%s::%s", root->scope->name->text, root->name->text)
            : root->name->text;
    VECTOR_EACH (const CAsm, syntax, &function->statements)
        if (!syntax->expected && cuda_is_ptx(unit, function, syntax, false))
            add_statement(summary, name, root->name_token, syntax);
    VECTOR_EACH (const CCall, call, &function->calls) {
        CFunction *callee = reach_callee(unit, call);
        if (callee)
            add_as_written(summary, root, callee, seen, depth + 1);
    }
}

static void add_instance(Summary *summary, const CInstance *instance)
{
    CudaUnit *unit = summary->unit;
    CallLink link = instance_link(unit->syntax, instance);
    CAsmUses uses = {0};
    instances_inline(&unit->instances, instance, &uses);
    VECTOR_EACH (const CAsmUse, use, &uses) {
        const CAsm *syntax = use->is_certain && use->keyword < unit->syntax->token_count
                                 ? instance_syntax(unit->syntax, use)
                                 : NULL;
        if (syntax)
            add_statement(summary, link.name, link.name_token, syntax);
    }
}

void summary_add_needs(CudaUnit *unit, Needs *needs)
{
    CUnit *syntax = unit->syntax;
    Summary summary = {unit, needs};
    Source *source = unit->request->base.source;
    bool has_kernel = strstr(source->bytes, "__global__");
    Map instantiated = {0};
    VECTOR_EACH (const CInstance *const, kernel, &unit->instances.kernels) {
        uint32_t name = instance_link(syntax, *kernel).name_token;
        map_add(syntax->arena, &instantiated, name);
        if (unit_source(syntax, &syntax->tokens[name]) == source)
            add_instance(&summary, *kernel);
    }
    VECTOR_EACH (CFunction *const, each, &syntax->functions) {
        CFunction *function = *each;
        if (!function->name || (has_kernel && !function->is_kernel) ||
            map_find(&instantiated, function->name_token) ||
            unit_source(syntax, &syntax->tokens[function->name_token]) != source)
            continue;
        const CInstance *instance =
            function->is_device ? instances_defined_at(&unit->instances, function->name_token)
                                : NULL;
        if (instance)
            add_instance(&summary, instance);
        if (!instance || !function->is_kernel)
            add_as_written(&summary, function, function, &(Map){0}, 0);
    }
}

// One instruction on each line, with the C++ expression in the place of each register.
static void write_statement(Text *out, const AsmStatement *statement, bool is_certain)
{
    const char *code = statement->ptx.code;
    Text text = {.arena = statement->arena};
    uint32_t at = 0;
    VECTOR_EACH (const OperandUse, use, &statement->ptx.uses) {
        if (code[use->span.start] != '%' || use->operand >= statement->operands.count)
            continue;
        text_append(&text, (Slice){code + at, use->span.start - at});
        text_append_string(&text, cuda_spell_operand(cuda_statement(statement), use->operand));
        at = use->span.end;
    }
    text_append_string(&text, code + at);
    for (const char *rest = text_string(&text); *(rest += strspn(rest, CODE_BLANKS));) {
        size_t length = strcspn(rest, ";\n");
        length += rest[length] == ';';
        text_format(out, "%.*s%s\n", (int)length, rest,
                    is_certain ? "" : " // unless a condition leaves it out");
        rest += length;
    }
}

const char *summary_of_call(CudaUnit *unit, uint32_t offset, Arena *arena)
{
    CUnit *syntax = unit->syntax;
    const CInstance *callee = NULL;
    for (uint32_t i = 0; i < syntax->token_count && !callee; i++)
        if (syntax->tokens[i].offset == offset && syntax->tokens[i].word == WORD_IDENTIFIER &&
            unit_source(syntax, &syntax->tokens[i]) == unit->request->base.source)
            callee = instances_called_at(&unit->instances, i);
    CAsmUses uses = {0};
    bool is_whole = callee && instances_inline(&unit->instances, callee, &uses);
    Text out = {.arena = arena};
    for (uint32_t i = 0; i < MIN(uses.count, MOST_SHOWN_STATEMENTS); i++) {
        CAsmUse use = uses.items[i];
        use.is_certain = true;
        const CAsm *refined =
            use.keyword < syntax->token_count ? instance_syntax(syntax, &use) : NULL;
        is_whole &= refined != NULL;
        if (refined)
            write_statement(&out, stand_alone(unit, refined, &use), uses.items[i].is_certain);
    }
    if (out.length && (!is_whole || uses.count > MOST_SHOWN_STATEMENTS))
        text_append_string(&out, "// and perhaps more\n");
    return out.length ? text_string(&out) : NULL;
}

// Makes blocks of single statements, only to look at their PTX or to try it on each target.
#include "host/cuda/inline/summary.h"

#include "asm/code.h"
#include "asm/run.h"
#include "host/cuda/inline/instance.h"

enum { MOST_SHOWN_STATEMENTS = 40, DEEPEST_PLAIN_CALL = 8 };

typedef struct {
    CudaUnit *unit;
    Needs *needs;
    Map statements; // the needs of each, by its keyword and instance
} Summary;

static AsmStatement *stand_alone(CudaUnit *unit, const CAsm *syntax, const CAsmUse *use)
{
    AsmUnit *extra = ARENA_NEW(unit->base.arena, AsmUnit);
    *extra = asm_unit_create(unit->base.arena, unit->base.arena, unit->base.targets);
    return instance_block(unit, extra, syntax, use)->statements.items[0];
}

static bool is_refused(const AsmRequest *request, const AsmBlock *block, const Target *target)
{
    AsmRun run = asm_run(request, block, target, NULL);
    bool refuses = false;
    VECTOR_EACH (Diagnostic *const, found, &run.found.found)
        refuses |= (*found)->severity == SEVERITY_ERROR && asm_depends_on_target(&run, *found);
    arena_destroy(run.arena);
    return refuses;
}

// For a target that takes the block. Its first version is tried first, since that mostly does.
static PtxVersion lowest_version(AsmRequest request, const AsmBlock *block, const Target *target)
{
    const Catalog *catalog = request.check.catalog;
    const Release *newest = asm_release(&request.check), *tried = NULL;
    VECTOR_EACH (const PtxVersion, version, &catalog->versions) {
        request.check.release = catalog_first_release(catalog, *version);
        if (*version < target->first_version || request.check.release == tried)
            continue;
        tried = request.check.release;
        if (tried == newest || !is_refused(&request, block, target))
            return *version;
    }
    return newest->highest_version;
}

// Only `refused` and `versions` are filled in, for the unit's targets.
static const FunctionNeeds *find_needs(Summary *summary, const CAsm *syntax)
{
    CudaUnit *unit = summary->unit;
    const AsmRequest *request = &unit->request->base;
    uint64_t key = key_with_number(syntax->instance_key, syntax->keyword);
    FunctionNeeds *needs = map_find(&summary->statements, key);
    if (needs)
        return needs;
    needs = MAP_OBTAIN(unit->base.arena, &summary->statements, key, FunctionNeeds);
    const AsmBlock *block = stand_alone(unit, syntax, &(CAsmUse){syntax->keyword})->block;
    for (uint32_t i = 0; i < request->targets.count; i++) {
        if (!(unit->base.targets & target_bit(i)))
            continue;
        if (is_refused(request, block, request->targets.items[i]))
            needs->refused |= target_bit(i);
        else
            needs->versions[i] = lowest_version(*request, block, request->targets.items[i]);
    }
    arena_destroy(block->arena);
    return needs;
}

static void add_statement(Summary *summary, const char *name, uint32_t name_token,
                          const CAsm *syntax, uint32_t place)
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
    const FunctionNeeds *own = find_needs(summary, syntax);
    function->refused |= own->refused;
    for (size_t i = 0; i < MOST_TARGETS; i++)
        function->versions[i] = MAX(function->versions[i], own->versions[i]);
    Location location = unit_locate(unit, &unit->tokens[place]);
    uint64_t key = key_with_text(key_with_number((uintptr_t)function, location.span.start),
                                 slice_of(location.source->path));
    TargetSet *refused = MAP_OBTAIN(arena, &summary->needs->refusals, key, TargetSet);
    *refused |= own->refused;
    uint32_t weight = (uint32_t)__builtin_popcountll(*refused);
    if (weight <= function->weight)
        return;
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
            add_statement(summary, name, root->name_token, syntax, syntax->keyword);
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
    CAsmUses uses = instances_inline(&unit->instances, instance).uses;
    VECTOR_EACH (const CAsmUse, use, &uses) {
        const CAsm *syntax = use->is_certain ? instance_syntax(unit->syntax, use) : NULL;
        if (syntax)
            add_statement(summary, link.name, link.name_token, syntax,
                          use->intrinsic ? use->intrinsic : syntax->keyword);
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
        if (!instance || !function->is_kernel || function->is_template)
            add_as_written(&summary, function, function, &(Map){0}, 0);
    }
}

// One instruction on each line, with the C++ expression in the place of each register.
static void write_statement(Text *out, const AsmStatement *statement, const char *remark)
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
        text_format(out, "%.*s%s\n", (int)length, rest, remark);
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
    if (!callee)
        return NULL;
    Inlined inlined = instances_inline(&unit->instances, callee);
    CAsmUses uses = inlined.uses;
    bool is_whole = inlined.is_whole, has_intrinsic = false;
    Text out = {.arena = arena};
    for (uint32_t i = 0; i < MIN(uses.count, MOST_SHOWN_STATEMENTS); i++) {
        CAsmUse use = uses.items[i];
        use.is_certain = true;
        const CAsm *refined = instance_syntax(syntax, &use);
        is_whole &= refined != NULL;
        has_intrinsic |= unit_is_library(syntax, use.keyword);
        const char *remark = uses.items[i].is_certain || unit_is_library(syntax, use.keyword)
                                 ? ""
                                 : " // unless a condition leaves it out";
        if (refined)
            write_statement(&out, stand_alone(unit, refined, &use), remark);
    }
    if (out.length && has_intrinsic)
        text_append_string(&out, "// the toolkit may choose other modifiers\n");
    if (out.length && (!is_whole || uses.count > MOST_SHOWN_STATEMENTS))
        text_append_string(&out, "// and perhaps more\n");
    return out.length ? text_string(&out) : NULL;
}

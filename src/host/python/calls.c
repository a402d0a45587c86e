#include "host/python/calls.h"

#include "base/ascii.h"
#include "host/llvm/llvm.h"
#include "host/python/evaluate.h"

// Where a function takes one of its arguments. A position counts from 1, and 0 is none.
typedef struct {
    int position;
    const char *keyword;
} Place;

typedef struct {
    const AsmFunction *function;
    Context context;
    const Lexeme *open;
    Site *site;
} Call;

struct AsmFunction {
    const char *names;
    void (*read_values)(const Call *call);
    Place text, constraints, inputs, results, effects;
    bool effects_mean_pure; // the argument says that there are none
    bool is_pure_by_default;
};

static Lexemes argument(const Call *call, Place place)
{
    return place.position || place.keyword
               ? call_argument(lexeme_inside(call->open), place.position - 1, place.keyword)
               : (Lexemes){0};
}

static Object value_of(const Call *call, Place place)
{
    return python_evaluate(call->context, argument(call, place));
}

// Of a list, only the number of its items and their spellings.
static Object outline_of(const Call *call, Lexemes code)
{
    Context context = call->context;
    context.counts_only = true;
    return python_evaluate(context, code);
}

static PassedValues count_of(Object list)
{
    return list.kind == OBJECT_LIST && !list.is_sample ? passed_count(list.items.count)
                                                       : (PassedValues){0};
}

// MLIR's llvm.inline_asm(result_type, [operands], ...), as CuTe DSL and Mosaic call it.
static void read_mlir(const Call *call)
{
    Object result = outline_of(call, argument(call, call->function->results));
    call->site->inputs = count_of(outline_of(call, argument(call, call->function->inputs)));
    call->site->outputs = result.kind == OBJECT_NONE               ? passed_count(0)
                          : !result.kind && type_bits(result.name) ? passed_count(1)
                          : result.items.count > 1                 ? count_of(result)
                                                                   : (PassedValues){0};
}

// InlineAsm(ir.FunctionType(result, [parameters]), ...)
static void read_llvmlite(const Call *call)
{
    Lexemes type = argument(call, call->function->results);
    const Lexeme *name = lexemes_find(type, "FunctionType");
    if (name && lexeme_skip(name + 1) == type.end)
        call->site->inputs =
            count_of(outline_of(call, call_argument(lexeme_inside(name + 1), 1, "args")));
}

static void read_triton(const Call *call)
{
    Site *site = call->site;
    Object inputs = outline_of(call, argument(call, call->function->inputs));
    Object results = outline_of(call, argument(call, call->function->results));
    Object pack = value_of(call, (Place){6, "pack"});
    site->may_leave_operands_unused = true;
    site->inputs.is_counted = count_of(inputs).is_counted;
    site->outputs.is_counted = count_of(results).is_counted || type_bits(results.name);
    VECTOR_EACH (const Object, input, &inputs.items)
        triton_count_registers(&site->inputs, 0, pack.integer);
    if (!results.kind)
        triton_count_registers(&site->outputs, type_bits(results.name), pack.integer);
    VECTOR_EACH (const Object, result, &results.items)
        triton_count_registers(&site->outputs, type_bits(result->name), pack.integer);
}

// An integer that goes in may be a constant, which becomes an immediate. So it fits anything.
static void add_nvvm_operands(const Call *call, const char *role, Lexemes code)
{
    HostFile *file = call->context.evaluator->file;
    Object list = code.at ? outline_of(call, code) : (Object){OBJECT_NONE};
    call->site->has_unknown_operands |= list.kind != OBJECT_NONE && !count_of(list).is_counted;
    for (uint32_t i = 0; i < list.items.count; i++) {
        Slice type = list.items.items[i].name;
        bool is_sized = *role == 'w' || words_match("Float32 Float64", type);
        NamedOperand named = {operand_of_bits(is_sized ? type_bits(type) : 0, *role == 'r',
                                              strchr(role, 'w'), host_locate(file, code)),
                              string_format(file->arena, "{$%s%u}", role, i)};
        VECTOR_PUSH(file->arena, &call->site->operands, named);
    }
}

static void read_nvvm(const Call *call)
{
    Site *site = call->site;
    Lexemes results = argument(call, (Place){.keyword = "write_only_types"});
    site->syntax = SYNTAX_NVVM;
    site->machine = MACHINE_NVIDIA;
    site->clobbers_memory = true;
    add_nvvm_operands(call, "rw", argument(call, (Place){.keyword = "read_write_args"}));
    add_nvvm_operands(call, "w",
                      results.at ? results : argument(call, (Place){.keyword = "write_only_args"}));
    add_nvvm_operands(call, "r", argument(call, (Place){.keyword = "read_only_args"}));
    // Projects have functions of this name that take the operands in other ways.
    site->has_unknown_operands |= argument(call, (Place){2}).at != NULL;
    LEXEMES_EACH(at, lexeme_inside(call->open))
    site->has_unknown_operands |=
        lexeme_is(at + 1, "=") &&
        !words_match("ptx_code read_* write_* predicate force_* loc ip", at->text);
    if (site->has_unknown_operands)
        site->operands.count = 0;
}

// inlined_assembly["...", Result, constraints="..."](arguments)
static void read_mojo(const Call *call)
{
    HostFile *file = call->context.evaluator->file;
    const Lexeme *open = lexeme_skip(call->open);
    Lexemes result = argument(call, call->function->results);
    if (lexeme_is(open, "(") && open->reach && !lexemes_find(lexeme_inside(open), "*"))
        call->site->inputs = passed_count(lexemes_split(file->arena, lexeme_inside(open)).count);
    if (lexemes_are(result, "NoneType") || lexemes_are(result, "None"))
        call->site->outputs = passed_count(0);
    else if (result.end == result.at + 1 && type_bits(result.at->text))
        call->site->outputs = passed_by_types(file, &(LexemeRuns){&result, 1});
    else if (result.at && lexeme_is(result.at, "_RegisterPackType") &&
             !lexemes_find(lexeme_inside(result.at + 1), "*"))
        call->site->outputs =
            passed_count(lexemes_split(file->arena, lexeme_inside(result.at + 1)).count);
}

static const AsmFunction PYTHON_FUNCTIONS[] = {
    {"inline_asm InlineAsmOp",
     read_mlir,
     {3, "asm_string"},
     {4, "constraints"},
     {2, "operands_"},
     {1, "res"},
     {0, "has_side_effects"},
     .is_pure_by_default = true},
    // Triton and Gluon
    {"inline_asm_elementwise",
     read_triton,
     {1, "asm"},
     {2, "constraints"},
     {3, "args"},
     {4, "dtype"},
     {5, "is_pure"},
     .effects_mean_pure = true},
    // Pallas
    {"elementwise_inline_asm",
     read_triton,
     {1, "asm"},
     {0, "constraints"},
     {0, "args"},
     {0, "result_shape_dtypes"}},
    {"InlineAsm",
     read_llvmlite,
     {2, "asm"},
     {3, "constraint"},
     .results = {1, "ftype"},
     {4, "side_effect"},
     .is_pure_by_default = true},
    // llvmlite's builder
    {"asm",
     read_llvmlite,
     {2, "asm"},
     {3, "constraint"},
     .results = {1, "ftype"},
     {5, "side_effect"}},
};

static const AsmFunction NVVM = {"inline_ptx", read_nvvm, {1, "ptx_code"}};
static const AsmFunction MOJO = {
    "inlined_assembly",    read_mojo, {1, "asm"}, {0, "constraints"}, .results = {2, "result_type"},
    {0, "has_side_effect"}};

const AsmFunction *asm_function_at(Language language, const Lexeme *name)
{
    if (name->kind != LEXEME_NAME || words_match("def fn class", name[-1].text))
        return NULL;
    if (language == LANGUAGE_MOJO)
        return lexeme_is(name, MOJO.names) && lexeme_is(name + 1, "[") ? &MOJO : NULL;
    if (!lexeme_is(name + 1, "("))
        return NULL;
    // It is often imported under a longer name.
    if (slice_ends_with(name->text, NVVM.names) || lexeme_is(name, "inline_ptx_hl"))
        return &NVVM;
    for (const AsmFunction *function = PYTHON_FUNCTIONS;
         function < PYTHON_FUNCTIONS + COUNT_OF(PYTHON_FUNCTIONS); function++)
        if (words_match(function->names, name->text) &&
            (!name[1].reach ||
             call_argument(lexeme_inside(name + 1), function->constraints.position - 1,
                           function->constraints.keyword)
                 .at))
            return function;
    return NULL;
}

static void read_purity(const Call *call)
{
    const AsmFunction *function = call->function;
    Lexemes flag = argument(call, function->effects);
    const char *pure = function->effects_mean_pure ? "True" : "False";
    call->site->is_pure = flag.at ? lexemes_are(flag, pure) : function->is_pure_by_default;
    if (flag.at && call->site->is_pure) {
        call->site->purity = lexemes_span(call->context.evaluator->file->source, flag);
        call->site->impure_spelling = function->effects_mean_pure ? "False" : "True";
    }
}

void asm_function_read(const AsmFunction *function, Context context, const Lexeme *name, Site *site)
{
    Call call = {function, context, name + 1, site};
    Arena *arena = context.evaluator->arena;
    Location location = {context.evaluator->file->source, site->span};
    // The constraints come first, since their conditions often tell what the text's holes are.
    if (function != &NVVM)
        site->constraints = object_text(arena, value_of(&call, function->constraints), location);
    site->template = object_text(arena, value_of(&call, function->text), location);
    function->read_values(&call);
    read_purity(&call);
}

// A first run lets every undeclared name fit anything, and collects the types that its uses allow.
// The second gives the verdict with those types.
#include "asm/snippet.h"

#include "asm/module.h"
#include "base/map.h"
#include "check/suggest.h"
#include "match/miss.h"

typedef struct {
    Symbol symbol;
    ScalarSet types; // that all uses allow, up to the first that disagrees
    bool is_written, has_disagreement;
    bool is_lane_mask; // in some use
    bool is_met;       // by the second run
    bool is_misspelt;  // a special register
} Guess;

typedef struct {
    const AsmRequest *request;
    Diagnostics *result;
    Arena *arena;
    Names names;
    Map guesses;
    ScalarSet customs; // the widths that the names suggest
    bool is_inferring;
} Inference;

static Guess *guess_of(Inference *inference, const Name *name)
{
    uint32_t id = names_intern(&inference->names, name_slice(name))->id;
    return MAP_OBTAIN(inference->arena, &inference->guesses, id, Guess);
}

// The type that nvcc gives its registers of that name.
static Scalar customary_type(const Name *name)
{
    static const struct {
        const char *stem;
        Scalar type;
    } CUSTOMS[] = {{"%p", SCALAR_PRED}, {"%rs", SCALAR_B16}, {"%r", SCALAR_B32},
                   {"%rd", SCALAR_B64}, {"%f", SCALAR_B32},  {"%fd", SCALAR_B64}};
    for (size_t i = 0; name->stem && i < COUNT_OF(CUSTOMS); i++)
        if (string_equals(name->stem->text, CUSTOMS[i].stem))
            return CUSTOMS[i].type;
    return SCALAR_NONE;
}

static Scalar choose_type(const Guess *guess, const Name *name)
{
    Scalar customary = customary_type(name);
    if (guess->types >> customary & 1)
        return customary;
    // A member mask that comes from elsewhere is taken to be as wide as the target needs.
    if (guess->is_lane_mask && !guess->is_written && guess->types >> SCALAR_B64 & 1)
        return SCALAR_B64;
    if (guess->types >> SCALAR_B32 & 1)
        return SCALAR_B32;
    for (Scalar type = SCALAR_PRED; type < SCALAR_COUNT; type++)
        if (guess->types >> type & 1)
            return type;
    return customary;
}

// From the module to the text that was given.
static Location locate(const Inference *inference, Span span)
{
    Source *source = inference->result->source;
    uint32_t start = MAX(span.start, MODULE_HEADER_LENGTH) - MODULE_HEADER_LENGTH;
    uint32_t end = MAX(span.end, MODULE_HEADER_LENGTH) - MODULE_HEADER_LENGTH;
    return (Location){source, {MIN(start, source->size), MIN(end, source->size)}};
}

// Names for several widths mark a compiler's output, whose declarations were left behind.
static void check_custom(const Inference *inference, const Symbol *symbol, Span use)
{
    Scalar customary = customary_type(symbol->name);
    ScalarSet widths = inference->customs & ~((ScalarSet)1 << SCALAR_PRED | 1);
    if (!customary || !(widths & (widths - 1)) ||
        scalar_bits(customary) == scalar_bits(symbol->type))
        return;
    Diagnostic *diagnostic =
        diag_report(inference->result, RULE_OPERAND_WIDTH, locate(inference, use).span,
                    "%s must be .%s here, but compilers declare a register of that name .%s",
                    symbol->name->text, scalar_name(symbol->type), scalar_name(customary));
    diagnostic->severity = SEVERITY_WARNING;
    diag_help(diagnostic, "add the .reg declarations for a verdict");
}

static Symbol *resolve(void *context, const Name *name, Span use)
{
    Inference *inference = context;
    // A fix that needs a new register asks for names until one is free.
    if (!inference->is_inferring && !names_find(&inference->names, name_slice(name)))
        return NULL;
    inference->customs |= (ScalarSet)1 << customary_type(name);
    Guess *guess = guess_of(inference, name);
    if (guess->is_misspelt)
        return NULL;
    // A plain name that is only read may be a variable, whose address has any width.
    bool may_be_variable = name->text[0] != '%' && !guess->is_written && guess->has_disagreement;
    Scalar type =
        inference->is_inferring || may_be_variable ? SCALAR_NONE : choose_type(guess, name);
    guess->symbol = (Symbol){.kind = type ? SYMBOL_REGISTER : SYMBOL_BROKEN,
                             .type = type,
                             .space = SPACE_REG,
                             .name = name};
    if (type && !guess->is_met)
        check_custom(inference, &guess->symbol, use);
    guess->is_met = !inference->is_inferring;
    return &guess->symbol;
}

static void learn_name(Inference *inference, Checker *checker, const Operand *operand,
                       ScalarSet types, bool is_written)
{
    Guess *guess = guess_of(inference, operand->name);
    const Name *name = operand->name;
    if (operand->symbol != &guess->symbol)
        return;
    if (!guess->types && !is_written && name->text[0] == '%' && !name->stem &&
        name->length > strlen("%rd")) {
        const char *meant = suggest_name(checker, name);
        guess->is_misspelt = meant && isa_find_special(slice_of(meant));
    }
    guess->is_written |= is_written;
    if (!types || operand->kind != OPERAND_NAME || operand->selector)
        return;
    if (!guess->types || guess->types & types)
        guess->types = guess->types ? guess->types & types : types;
    else
        guess->has_disagreement = true;
}

static void learn(Inference *inference, Checker *checker, const Operand *operand,
                  const Expectation *expected, bool is_written)
{
    const Expectation *vector = expectation_find(expected, ISA_SHAPE_VECTOR);
    if (operand->kind == OPERAND_VECTOR && vector && vector->item_count) {
        LIST_EACH (const Operand, item, operand->items)
            learn(inference, checker, item, vector->items, is_written);
    } else if (operand->name) {
        // Where a vector is expected, one name may be a whole vector register.
        ScalarSet types = expected->registers;
        // A lane mask may also have NVIDIA's width, which the rules for 64 lanes then report.
        if (expects_lane_mask(expected)) {
            const Expectation *narrow = expectation_find(expected, ISA_SHAPE_VALUE)->quirk;
            types |= narrow ? narrow->registers : 0;
            guess_of(inference, operand->name)->is_lane_mask = true;
        }
        learn_name(inference, checker, operand, types, is_written);
    }
}

static void learn_instruction(Inference *inference, Checker *checker,
                              const Instruction *instruction, const Signature *signature)
{
    if (instruction->guard)
        learn_name(inference, checker, instruction->guard, (ScalarSet)1 << SCALAR_PRED, false);
    if (!signature || signature->count != instruction->operand_count)
        return;
    const Parameter *parameter = signature->parameters;
    for (const Operand *operand = instruction->operands; operand;
         operand = operand->next, parameter++)
        learn(inference, checker, operand, &parameter->expected,
              parameter->flags & OPERAND_WRITTEN);
}

static void visit_kernel(void *context, Checker *checker, const Function *kernel)
{
    Inference *inference = context;
    const CheckHooks *hooks = &inference->request->check.hooks;
    if (inference->is_inferring) {
        LIST_EACH (const Node, node, kernel->body)
            if (node->kind == NODE_INSTRUCTION)
                learn_instruction(inference, checker, &node->instruction,
                                  node->instruction.match ? node->instruction.match->signature
                                                          : NULL);
    } else if (hooks->on_function) {
        hooks->on_function(hooks->context, checker, kernel);
    }
}

static void visit_mismatch(void *context, Checker *checker, const Instruction *instruction,
                           Diagnostic *diagnostic)
{
    Inference *inference = context;
    const CheckHooks *hooks = &inference->request->check.hooks;
    // An instruction that only lacks a modifier or a target still shows what its operands are.
    if (inference->is_inferring &&
        (diagnostic->rule == RULE_MISSING_MODIFIER || is_about_availability(diagnostic))) {
        const Diagnosis *diagnosis = matcher_diagnosis(checker_matcher(checker));
        if (diagnosis->misses.count)
            learn_instruction(inference, checker, instruction,
                              diagnosis->misses.items[0]->signature);
    }
    if (!inference->is_inferring && hooks->on_mismatch)
        hooks->on_mismatch(hooks->context, checker, instruction, diagnostic);
}

static Diagnostics run(Inference *inference, Arena *arena, Slice module, const Target *target,
                       bool is_inferring)
{
    CheckHooks hooks = {.on_mismatch = visit_mismatch,
                        .on_function = visit_kernel,
                        .on_undeclared = resolve,
                        .context = inference};
    inference->is_inferring = is_inferring;
    if (is_inferring)
        inference->guesses = (Map){0};
    return module_check(inference->request, target, hooks, module, arena);
}

// Returns false if it would edit the header.
static bool move_fix(const Inference *inference, Fix *fix)
{
    fix->source = inference->result->source;
    VECTOR_EACH (Edit, edit, &fix->edits) {
        if (edit->location.span.start < MODULE_HEADER_LENGTH)
            return false;
        edit->location = locate(inference, edit->location.span);
    }
    return true;
}

static void move_diagnostic(const Inference *inference, Diagnostic *diagnostic)
{
    diagnostic->location = locate(inference, diagnostic->location.span);
    VECTOR_EACH (Span, mark, &diagnostic->marks)
        *mark = locate(inference, *mark).span;
    VECTOR_EACH (Note, note, &diagnostic->notes)
        if (note->location.source)
            note->location = note->location.span.start < MODULE_HEADER_LENGTH
                                 ? (Location){0}
                                 : locate(inference, note->location.span);
    VECTOR_FILTER(Fix *const, fix, &diagnostic->fixes, move_fix(inference, *fix));
    if (inference->request->explores)
        diagnostic->targets.count = 0;
}

static void check_for(Inference *inference, Slice module, const Target *target)
{
    Diagnostics *result = inference->result;
    run(inference, inference->arena, module, target, true);
    Diagnostics found = run(inference, result->arena, module, target, false);
    VECTOR_EACH (Diagnostic *, diagnostic, &found.found) {
        if ((*diagnostic)->location.span.start < MODULE_HEADER_LENGTH)
            continue;
        move_diagnostic(inference, *diagnostic);
        VECTOR_PUSH(result->arena, &result->found, *diagnostic);
    }
}

// The first of today's targets with the fewest errors. Old ones would hide what was removed.
static const Target *likeliest_target(Inference *inference, Slice module, Targets targets)
{
    const Target *best = targets.items[0];
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; fewest && i < targets.count; i++) {
        if (!release_generates(asm_release(&inference->request->check), targets.items[i]))
            break;
        Arena *arena = arena_create_child(inference->arena);
        uint32_t count = run(inference, arena, module, targets.items[i], true).found.count;
        arena_destroy(arena);
        if (count < fewest) {
            fewest = count;
            best = targets.items[i];
        }
    }
    return best;
}

void asm_check_snippet(const AsmRequest *request, Diagnostics *diagnostics)
{
    Arena *arena = arena_create_child(diagnostics->arena);
    Inference inference = {
        .request = request, .result = diagnostics, .arena = arena, .names = {.arena = arena}};
    Text text = module_begin(arena);
    text_append(&text, source_text(diagnostics->source));
    module_end(&text);
    Slice module = text_slice(&text);
    if (request->explores)
        check_for(&inference, module, likeliest_target(&inference, module, request->targets));
    for (uint32_t i = 0; !request->explores && i < request->targets.count; i++)
        check_for(&inference, module, request->targets.items[i]);
    arena_destroy(arena);
}

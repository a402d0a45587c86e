// Starts the evaluator at the functions that are compiled in any case, and collects what it found.
#include "host/cuda/eval/instances.h"

#include "host/cuda/eval/evaluator.h"
#include "host/cuda/literal.h"

enum { MOST_INLINED_EVENTS = 4000 };

static CType ctype_of(Evaluator *evaluator, const Type *type)
{
    type = type_decay(&evaluator->types, type);
    if (type_is(type, TYPE_POINTER))
        return (CType){.indirection = 1};
    if (type_is(type, TYPE_SCALAR))
        return type->scalar;
    // Only of the library's classes is it known that they do not convert for an operand.
    bool is_record = type_is(type, TYPE_CLASS) && !type->decl->is_template &&
                     type->decl->token >= evaluator->unit->library.start;
    return is_record ? (CType){.kind = CTYPE_RECORD, .record = type->decl->name} : (CType){0};
}

static CAsmOperand operand_of(Evaluator *evaluator, const Term *term)
{
    CAsmOperand operand = {0};
    if (term->kind != TERM_VALUE)
        return operand;
    operand.value =
        (CValue){ctype_of(evaluator, term->type), term->is_known, .value = term->number};
    if (term->text.end)
        operand.text = literal_text(evaluator->arena, evaluator->tokens, term->text, NULL);
    operand.address = term->address != CADDRESS_SHARED_OBJECT ? term->address
                      : type_is(term->type, TYPE_ARRAY)       ? CADDRESS_GENERIC
                                                              : CADDRESS_UNKNOWN;
    operand.shared = term->shared;
    return operand;
}

static CAsmUse use_of(Evaluator *evaluator, const Instance *instance, const Event *event)
{
    CAsmOperand *operands = ARENA_NEW_ARRAY(evaluator->arena, CAsmOperand, event->operands.count);
    for (uint32_t i = 0; i < event->operands.count; i++)
        operands[i] = operand_of(evaluator, &event->operands.items[i]);
    return (CAsmUse){event->token, instance, .is_certain = event->is_certain,
                     .operand_count = event->operands.count, .operands = operands};
}

static bool is_library(const Evaluator *evaluator, const Instance *instance)
{
    return unit_is_library(evaluator->unit, instance->decl->token);
}

typedef VECTOR(Instance *) Queue;

// A failed static_assert stops the compiler first, or else shows that the evaluator went wrong.
static void reach(Evaluator *evaluator, Queue *queue, Instance *instance, const Instance *caller,
                  uint32_t call, bool is_used)
{
    if (!instance || (instance->is_reached && instance->is_used >= is_used) ||
        instance->fails_assertion)
        return;
    if (!instance->is_reached) {
        instance->caller = caller;
        instance->call = call;
    }
    instance->is_reached = true;
    instance->is_used = is_used;
    VECTOR_PUSH(evaluator->arena, queue, instance);
}

// Device code goes first, so that a limit costs the most remote instances. Host code instantiates
// its kernels even if it is inline and nothing calls it.
static Queue start_at_roots(Evaluator *evaluator, bool keeps_functions)
{
    Queue queue = {0};
    for (int is_for_host = 0; is_for_host <= evaluator->index.has_template_kernel; is_for_host++) {
        VECTOR_EACH (Decl *const, each, &evaluator->index.roots) {
            Decl *root = *each;
            bool is_host = root->is_instantiation || (!root->is_kernel && !root->is_device);
            if (is_host == is_for_host &&
                (is_host ? !root->is_internal || index_may_launch(&evaluator->index, root)
                         : root->is_kernel || (keeps_functions && !root->is_internal)))
                reach(evaluator, &queue, call_root(evaluator, root), NULL, 0, true);
        }
    }
    return queue;
}

// The call that leads into the library is recorded as having all the statements there, so that an
// intrinsic that is called in several places has a use for each.
static void add_intrinsic(Instances *found, const Instance *caller, uint32_t call,
                          const Instance *callee, bool is_used)
{
    VECTOR_EACH (const Event, event, &callee->events) {
        if (!event->is_certain || (event->is_pure && !is_used))
            continue;
        if (event->callee && is_library(found->evaluator, event->callee) &&
            evaluator_enter(found->evaluator)) {
            add_intrinsic(found, caller, call, event->callee, is_used);
            evaluator_leave(found->evaluator);
        } else if (!event->callee) {
            CAsmUse use = use_of(found->evaluator, caller, event);
            use.call = use.intrinsic = instances_call_name(found->evaluator->unit, call);
            VECTOR_PUSH(found->evaluator->arena, &found->uses, use);
        }
    }
}

Instances instances_find(CUnit *unit, bool keeps_functions)
{
    Evaluator *evaluator = ARENA_NEW(unit->arena, Evaluator);
    *evaluator = (Evaluator){expression_of, term_convert,
                             declared_type, statements_run,
                             unit,          unit->tokens,
                             unit->arena,   index_unit(unit),
                             {unit->arena}, .this_name = names_find(unit->names, slice_of("this"))};
    evaluator->memory_end = unit->arena->taken + MOST_EVALUATION_MEMORY;
    Instances found = {evaluator};
    Queue queue = start_at_roots(evaluator, keeps_functions);
    for (uint32_t i = 0; i < queue.count; i++) {
        const Instance *instance = queue.items[i];
        if (instance->decl && instance->decl->is_kernel)
            VECTOR_PUSH(unit->arena, &found.kernels, instance);
        if (instance->decl && !instance->is_cut_short &&
            (instance->decl->is_kernel || !instance->caller))
            map_add(unit->arena, &found.whole_roots, instance->decl->token);
        if (instance->missing_call && instance->is_on_device)
            VECTOR_PUSH(unit->arena, &found.refusals,
                        (CAsmUse){instances_call_name(unit, instance->missing_call), instance});
        VECTOR_EACH (const Event, event, &instance->events) {
            bool is_used = instance->is_used && (!event->result || event->result->is_used);
            if (event->is_certain && event->callee && is_library(evaluator, event->callee) &&
                instance->is_on_device)
                add_intrinsic(&found, instance, event->token, event->callee, is_used);
            else if (event->is_certain && event->callee)
                reach(evaluator, &queue, event->callee, instance, event->token,
                      is_used || event->callee->decl->is_kernel);
            else if (event->is_certain && instance->is_on_device && (is_used || !event->is_pure))
                VECTOR_PUSH(unit->arena, &found.uses, use_of(evaluator, instance, event));
        }
    }
    assert(!evaluator->depth);
    found.is_cut_short = evaluator->refusals > 0;
    return found;
}

typedef struct {
    Evaluator *evaluator;
    Inlined inlined;
    uint32_t events;
} Inliner;

// `way` sums up the calls that lead to the instance, in the fields that a use has for that.
static void inline_events(Inliner *inliner, const Instance *instance, CAsmUse way, int depth)
{
    Evaluator *evaluator = inliner->evaluator;
    Inlined *inlined = &inliner->inlined;
    inlined->is_whole &= !instance->is_incomplete && !instance->fails_assertion;
    VECTOR_EACH (const uint32_t, shared, &instance->stores)
        if (way.call && way.is_certain && ++inliner->events <= MOST_INLINED_EVENTS)
            VECTOR_PUSH(evaluator->arena, &inlined->stores, (CStore){*shared, way.call});
    VECTOR_EACH (const Event, event, &instance->events) {
        if (++inliner->events > MOST_INLINED_EVENTS || depth > DEEPEST_NESTING) {
            inlined->is_whole = false;
            return;
        }
        CAsmUse use = event->callee ? way : use_of(evaluator, instance, event);
        use.call = way.call;
        use.intrinsic = way.intrinsic;
        use.is_certain = way.is_certain && event->is_certain;
        use.is_in_loop = way.is_in_loop || event->is_in_loop;
        if (!event->callee) {
            VECTOR_PUSH(evaluator->arena, &inlined->uses, use);
        } else if (!event->callee->decl->is_kernel) {
            use.call = way.call ? way.call : event->token;
            if (!is_library(evaluator, event->callee))
                use.intrinsic = 0;
            else if (!is_library(evaluator, instance))
                use.intrinsic = instances_call_name(evaluator->unit, event->token);
            inline_events(inliner, event->callee, use, depth + 1);
        }
    }
}

Inlined instances_inline(const Instances *instances, const CInstance *instance)
{
    Inliner inliner = {instances->evaluator, {.is_whole = true}};
    inline_events(&inliner, instance, (CAsmUse){.is_certain = true}, 0);
    return inliner.inlined;
}

const CInstance *instances_defined_at(const Instances *instances, uint32_t token)
{
    if (!instances->evaluator)
        return NULL;
    VECTOR_EACH (Decl *const, root, &instances->evaluator->index.roots)
        if ((*root)->has_body && !(*root)->is_instantiation && token >= (*root)->token &&
            token < (*root)->body.end)
            return call_root(instances->evaluator, *root);
    return call_definition_at(instances->evaluator, token);
}

uint32_t instances_call_name(const CUnit *unit, uint32_t call)
{
    for (;;) {
        call += unit->tokens[call].word == WORD_SCOPE;
        call += unit->tokens[call].word == WORD_TEMPLATE;
        uint32_t next = unit->tokens[call + 1].word == '<'
                            ? skip_item(unit, call + 1, unit->token_count)
                            : call + 1;
        if (unit->tokens[next].word != WORD_SCOPE)
            return call;
        call = next;
    }
}

const CInstance *instances_called_at(const Instances *instances, uint32_t token)
{
    enum { LONGEST_QUALIFIER = 64 };
    if (!instances->evaluator)
        return NULL;
    instances_defined_at(instances, token);
    VECTOR_EACH (Instance *const, instance, &instances->evaluator->walked)
        VECTOR_EACH (const Event, event, &(*instance)->events)
            if (event->callee && event->callee->is_on_device &&
                event->token < instances->evaluator->unit->token_count &&
                token - event->token < LONGEST_QUALIFIER &&
                instances_call_name(instances->evaluator->unit, event->token) == token)
                return event->callee;
    return NULL;
}

static const char *with_arguments(const CUnit *unit, const char *name, const Terms *arguments)
{
    return arguments->count
               ? string_format(unit->arena, "%s<%s>", name,
                               term_spell(unit, &(Term){TERM_PACK, .items = arguments}))
               : name;
}

CallLink instance_link(const CUnit *unit, const CInstance *instance)
{
    const Decl *decl = instance->decl;
    const Type *owner = decl->home ? instance->owner : NULL;
    const CToken *token = &unit->tokens[decl->token];
    const char *name = !decl->home ? "a lambda"
                       : token->flags & TOKEN_NAME
                           ? decl->name->text
                           : string_format(unit->arena, "operator%s%s", decl->name->text,
                                           is_opening(token) ? token[1].name->text : "");
    name = with_arguments(unit, name, &instance->arguments);
    if (owner)
        name =
            string_format(unit->arena, "%s::%s",
                          with_arguments(unit, owner->decl->name->text, &owner->arguments), name);
    const Instance *caller = instance->caller;
    bool is_template = instance->arguments.count || (owner && owner->arguments.count);
    // A plain host function adds nothing to where a kernel's arguments come from.
    bool explains = caller && caller->decl &&
                    (caller->is_on_device || (is_template && caller->arguments.count));
    return (CallLink){name,
                      decl->token,
                      instance->is_on_device && decl->is_kernel && !is_template ? 0
                                                                                : instance->call,
                      explains ? caller : NULL,
                      decl->is_kernel,
                      is_template};
}

// Keeps the values of variables and of their fields while a body runs.
//
// Of an object, a walk knows which fields depend on the thread and what its references lead to.
// That is what tells a condition that the compiler must keep from one that it may fold. Values are
// never changed in place, so a copy of an object costs nothing.
#include "host/cuda/eval/evaluator.h"

enum { MOST_SHARED_VARIABLES = 24, DEEPEST_OBJECT = 6 };

static const Field *find_field(const Field *fields, const Term *member)
{
    while (fields && (fields->value.decl != member->decl || fields->value.env != member->env))
        fields = fields->next;
    return fields;
}

static const Field *prepend(Arena *arena, Term value, const Field *next)
{
    return arena_copy(arena, &(Field){value, next}, sizeof(Field));
}

// What `value` leaves in a variable or field that `place` describes.
static Term contents(const Term *place, const Term *value)
{
    return (Term){TERM_VALUE,
                  .is_runtime = value->is_runtime,
                  .is_lvalue = true,
                  .is_reference = place->is_reference,
                  .address = value->address,
                  .shared = value->address ? value->shared : 0,
                  .type = place->type,
                  .decl = place->decl,
                  .env = place->env,
                  .fields = value->fields};
}

static bool is_alike(const Term *a, const Term *b)
{
    return a->is_runtime == b->is_runtime && a->address == b->address && a->fields == b->fields &&
           a->is_known == b->is_known && a->number == b->number && a->items == b->items;
}

Term field_read(const Term *object, const Term *member)
{
    const Field *field = find_field(object->fields, member);
    if (!field)
        return contents(member, &(Term){.is_runtime = object->is_runtime});
    Term value = field->value.variable ? variable_read(field->value.variable) : field->value;
    value = contents(member, &value);
    value.variable = field->value.variable;
    return value;
}

static const Field *replace_field(Arena *arena, const Field *fields, const Field *old, Term value)
{
    return fields == old
               ? prepend(arena, value, old ? old->next : NULL)
               : prepend(arena, fields->value, replace_field(arena, fields->next, old, value));
}

Term field_write(Arena *arena, Term object, const Term *member, const Term *value)
{
    Term old = field_read(&object, member), new = contents(member, value);
    new.variable = member->is_reference ? value->variable : NULL;
    if (new.variable || !is_alike(&old, &new))
        object.fields = replace_field(arena, object.fields, find_field(object.fields, member), new);
    return object;
}

Variable *variable_part(Arena *arena, Variable *whole, Term member)
{
    return arena_copy(arena, &(Variable){member, whole}, sizeof(Variable));
}

Term variable_read(const Variable *variable)
{
    if (variable->has_escaped)
        return contents(&variable->value, &(Term){0});
    if (!variable->whole)
        return variable->value;
    Term whole = variable_read(variable->whole);
    return variable->value.decl ? field_read(&whole, &variable->value)
                                : contents(&variable->value, &whole);
}

void variable_write(Evaluator *evaluator, Variable *variable, Term value)
{
    if (variable->whole) {
        Term whole = variable_read(variable->whole);
        variable_write(evaluator, variable->whole,
                       variable->value.decl
                           ? field_write(evaluator->arena, whole, &variable->value, &value)
                           : contents(&whole, &value));
    } else if (!is_alike(&variable->value, &value)) {
        if (evaluator->open_branches)
            VECTOR_PUSH(evaluator->arena, &evaluator->changes, (Change){variable, variable->value});
        variable->value = value;
    }
}

// NULL if they are not known.
static const Terms *items_of(const Variable *variable)
{
    if (!variable->whole)
        return variable->has_escaped ? NULL : variable->value.items;
    const Terms *outer = variable->item ? items_of(variable->whole) : NULL;
    return outer && variable->item <= outer->count ? outer->items[variable->item - 1].items : NULL;
}

bool variable_set_item(Arena *arena, Variable *variable, Term value)
{
    Variable *whole = variable->whole;
    const Terms *old = items_of(whole);
    if (!old || variable->item > old->count)
        return false;
    Terms items = *old;
    VECTOR_UNSHARE(arena, &items);
    items.items[variable->item - 1] = value;
    const Terms *changed = arena_copy(arena, &items, sizeof items);
    if (whole->item)
        return variable_set_item(arena, whole, (Term){TERM_VALUE, .items = changed});
    whole->value.items = changed;
    return true;
}

Term term_merge(Arena *arena, const Term *a, const Term *b, bool are_both_kept)
{
    if (is_alike(a, b))
        return *a;
    Term merged = contents(a, a->address == b->address ? a : &(Term){0});
    merged.is_runtime =
        are_both_kept ? a->is_runtime || b->is_runtime : a->is_runtime && b->is_runtime;
    merged.fields = NULL;
    const Term *sides[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        LIST_EACH (const Field, field, sides[i]->fields) {
            if (find_field(merged.fields, &field->value))
                continue;
            Term own = field_read(a, &field->value), other = field_read(b, &field->value);
            Term both = term_merge(arena, &own, &other, are_both_kept);
            both.variable = own.variable == other.variable ? own.variable : NULL;
            merged = field_write(arena, merged, &field->value, &both);
        }
    }
    return merged;
}

void variable_store(Evaluator *evaluator, const Frame *frame, Variable *variable, Term value)
{
    Term old = variable_read(variable);
    value = contents(&old, &value);
    // The store may stand in a loop, after a use that has seen the old address.
    if (value.address != old.address || value.shared != old.shared)
        value.address = value.shared = 0;
    variable_write(evaluator, variable,
                   frame->reach == YES ? value : term_merge(evaluator->arena, &value, &old, false));
}

static const Field *without_addresses(Arena *arena, const Field *fields)
{
    if (!fields)
        return NULL;
    Term value = fields->value;
    value.address = value.shared = 0;
    value.fields = without_addresses(arena, value.fields);
    const Field *next = without_addresses(arena, fields->next);
    return is_alike(&value, &fields->value) && next == fields->next ? fields
                                                                    : prepend(arena, value, next);
}

void variable_forget(Evaluator *evaluator, Variable *variable)
{
    if (!variable)
        return;
    Term old = variable_read(variable);
    Term rest = {.is_runtime = old.is_runtime,
                 .fields = without_addresses(evaluator->arena, old.fields)};
    variable_write(evaluator, variable, contents(&old, &rest));
}

static void mark_used(Evaluator *evaluator, Variable *variable)
{
    if (variable->is_used || !evaluator_enter(evaluator))
        return;
    variable->is_used = true;
    for (uint32_t i = 0; variable->sources && i < variable->sources->count; i++)
        mark_used(evaluator, variable->sources->items[i]);
    evaluator_leave(evaluator);
}

void variable_note_use(Evaluator *evaluator, const Frame *frame, const Env *env, const Name *name)
{
    while (env && env->name != name)
        env = env->parent;
    if (env && frame->sources)
        VECTOR_PUSH(evaluator->arena, frame->sources, env->variable);
    else if (env)
        mark_used(evaluator, env->variable);
}

void variable_escape(Variable *variable)
{
    if (variable && !variable->whole)
        variable->has_escaped = true;
    else if (variable && !variable->value.decl)
        variable_escape(variable->whole);
}

static bool is_only_read(const CToken *name)
{
    uint8_t before = name[-1].word, after = name[1].word;
    if (before == '&' || before == WORD_STEP || after == '=' || after == WORD_UPDATE ||
        after == WORD_STEP)
        return false;
    // Alone in a list, or in an initialiser, it may be bound to a reference.
    return !strchr("(,{=:?", before) || !strchr("),};:", after) ||
           (before == '(' && name[-2].word == WORD_IF);
}

void variables_forget_changed(Evaluator *evaluator, const Env *env, TokenRange range)
{
    for (; env; env = env->parent) {
        Variable *variable = env->variable;
        if (variable && !variable->is_constant && variable->value.is_known &&
            range.end > range.start)
            evaluator_charge(evaluator, range.end - range.start);
        // Past the limit, nothing reads a variable again.
        if (evaluator->steps >= MOST_EVALUATION_STEPS)
            return;
        for (uint32_t at = range.start;
             variable && !variable->is_constant && variable->value.is_known && at < range.end; at++)
            if (evaluator->tokens[at].name == env->name && !is_only_read(&evaluator->tokens[at]))
                variable_forget(evaluator, variable);
    }
}

uint32_t branch_open(Evaluator *evaluator)
{
    evaluator->open_branches++;
    return evaluator->changes.count;
}

static Change *find_change(const Changes *changes, const Variable *variable)
{
    VECTOR_EACH (Change, change, changes)
        if (change->variable == variable)
            return change;
    return NULL;
}

Changes branch_undo(Evaluator *evaluator, uint32_t mark)
{
    assert(evaluator->open_branches > 0);
    evaluator->open_branches--;
    Changes last = {0};
    while (evaluator->changes.count > mark) {
        Change change = evaluator->changes.items[--evaluator->changes.count];
        if (!find_change(&last, change.variable))
            VECTOR_PUSH(evaluator->arena, &last, (Change){change.variable, change.variable->value});
        change.variable->value = change.value;
    }
    return last;
}

void branches_join(Evaluator *evaluator, const Changes changes[2], const Answer ends[2])
{
    for (int side = 0; side < 2; side++) {
        VECTOR_EACH (const Change, own, &changes[side]) {
            const Change *twin = find_change(&changes[!side], own->variable);
            if (side && twin)
                continue;
            const Term *other = twin ? &twin->value : &own->variable->value;
            // A break may still bring its value to what follows, so none is known any longer.
            Term joined = !ends[side]    ? contents(other, other)
                          : !ends[!side] ? own->value
                                         : term_merge(evaluator->arena, &own->value, other, true);
            variable_write(evaluator, own->variable, joined);
        }
    }
}

// The counterpart of a variable, or NULL.
static Variable *translate(const Variables *from, const Variables *to, const Variable *variable)
{
    for (uint32_t i = 0; i < from->count; i++)
        if (from->items[i] == variable)
            return to->items[i];
    return NULL;
}

static Term lend_value(Arena *arena, Loan *loan, Term value, int depth);

static Variable *lend_variable(Arena *arena, Loan *loan, Variable *lent, int depth)
{
    Variable *copy = translate(&loan->lent, &loan->copies, lent);
    if (!copy && loan->lent.count < MOST_SHARED_VARIABLES) {
        Term value = variable_read(lent);
        copy = ARENA_NEW(arena, Variable);
        VECTOR_PUSH(arena, &loan->lent, lent);
        VECTOR_PUSH(arena, &loan->copies, copy);
        copy->value =
            lend_value(arena, loan,
                       contents(&(Term){.type = value.type, .is_reference = true}, &value), depth);
    }
    for (uint32_t i = 0; i < loan->copies.count && loan->copies.items[i] != copy; i++)
        loan->key++;
    return copy;
}

static const Field *lend_fields(Arena *arena, Loan *loan, const Field *fields, int depth)
{
    if (!fields)
        return NULL;
    Term value = fields->value;
    loan->key = key_with_number(loan->key, (uintptr_t)value.decl ^ (uintptr_t)value.env << 1);
    if (value.variable)
        value = (Term){TERM_VALUE, .is_reference = true, .decl = value.decl, .env = value.env,
                       .variable = lend_variable(arena, loan, value.variable, depth + 1)};
    else
        value = lend_value(arena, loan, value, depth + 1);
    const Field *next = lend_fields(arena, loan, fields->next, depth);
    return !fields->value.variable && is_alike(&value, &fields->value) && next == fields->next
               ? fields
               : prepend(arena, value, next);
}

static Term lend_value(Arena *arena, Loan *loan, Term value, int depth)
{
    if (depth >= DEEPEST_OBJECT && value.fields)
        value = contents(&value, &(Term){0});
    value.fields = lend_fields(arena, loan, value.fields, depth);
    loan->key = key_with_number(loan->key, (uint64_t)value.shared << 8 | value.address << 1 |
                                               value.is_runtime);
    return value;
}

Term loan_add(Arena *arena, Loan *loan, Term value)
{
    loan->key = key_with_number(loan->key, value.variable != NULL);
    if (!value.variable)
        return lend_value(arena, loan, value, 0);
    value.variable = lend_variable(arena, loan, value.variable, 0);
    value.fields = value.variable ? value.variable->value.fields : NULL;
    value.is_runtime &= value.variable != NULL;
    return value;
}

static const Field *return_fields(Arena *arena, const Variables *copies, const Loan *loan,
                                  const Field *fields)
{
    if (!fields)
        return NULL;
    Term value = fields->value;
    value.fields = return_fields(arena, copies, loan, value.fields);
    const Variable *target = value.variable;
    while (target && target->whole && !target->value.decl)
        target = target->whole;
    value.variable = translate(copies, &loan->lent, target);
    if (target && !value.variable)
        value = contents(&value, &(Term){.is_runtime = variable_read(target).is_runtime});
    const Field *next = return_fields(arena, copies, loan, fields->next);
    return !target && is_alike(&value, &fields->value) && next == fields->next
               ? fields
               : prepend(arena, value, next);
}

Term loan_translate(Arena *arena, const Variables *copies, const Loan *loan, Term value)
{
    value.fields = return_fields(arena, copies, loan, value.fields);
    return value;
}

void loan_return(Evaluator *evaluator, const Frame *frame, const Variables *copies,
                 const Loan *loan)
{
    for (uint32_t i = 0; i < MIN(copies->count, loan->lent.count); i++)
        variable_store(
            evaluator, frame, loan->lent.items[i],
            loan_translate(evaluator->arena, copies, loan, variable_read(copies->items[i])));
}

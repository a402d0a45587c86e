// Gathers what there is to say about a form.
#include "manual/operands.h"
#include "manual/spelling.h"
#include "match/availability.h"

static void add_slots(FormEntry *entry, const Choices *choices, const IsaOp *op)
{
    Arena *arena = choices->arena;
    Text spelling = {.arena = arena};
    text_append_string(&spelling, isa_text(op->name));
    for (unsigned i = 0; i < choices->form->slots.count; i++) {
        Bindings bindings = choices_valid(choices, 1U << i);
        Text words = {.arena = arena};
        unsigned count = 0;
        VECTOR_EACH (const IsaBinding, binding, &bindings)
            if (binding->words[i])
                text_format(&words, "%s.%s", count++ ? " " : "", isa_word_name(binding->words[i]));
        if (!count)
            continue;
        const char *name = text_string(&words);
        if (count > 1) {
            name = string_format(arena, ".%s", isa_text(isa_slot(choices->form, i)->name));
            VECTOR_PUSH(arena, &entry->slots, (Term){name, text_string(&words)});
        }
        text_format(&spelling, count < bindings.count ? "{%s}" : "%s", name);
    }
    entry->spelling = text_string(&spelling);
}

// Whether no other rule already keeps out one of the words that break this one.
static bool words_are_offered(const Choices *choices, const IsaBinding *binding, uint32_t slots)
{
    for (unsigned i = 0; i < choices->form->slots.count; i++) {
        IsaBinding whole = choices->binding;
        whole.words[i] = binding->words[i];
        if (slots >> i & 1 && !isa_complete(choices->form, &whole, choices->chosen | 1U << i, NULL))
            return false;
    }
    return true;
}

// An empty slot would read "none".
static bool inserts_only_words(const IsaRule *rule, const IsaContext *context)
{
    ISA_EACH (uint32_t, insertion, index_lists, rule->insertions)
        if (isa_expr(*insertion)->is_word && !isa_evaluate(*insertion, context))
            return false;
    return true;
}

// A rule is told by the message for the first spelling that breaks it.
static void add_limit(FormEntry *entry, const Choices *choices, const IsaRule *rule)
{
    uint32_t slots = isa_expr(rule->test)->slots;
    if (isa_expr(rule->test)->names_facts)
        return;
    ISA_EACH (uint32_t, insertion, index_lists, rule->insertions) {
        if (isa_expr(*insertion)->is_per_statement)
            return;
        slots |= isa_expr(*insertion)->slots;
    }
    Bindings bindings = choices_all(choices, slots);
    VECTOR_EACH (const IsaBinding, binding, &bindings) {
        IsaContext context = {.binding = binding};
        if (isa_decide(rule->test, &context) != ISA_TRUE && inserts_only_words(rule, &context) &&
            words_are_offered(choices, binding, slots)) {
            strings_add_once(choices->arena, &entry->limits,
                             isa_rule_message(choices->arena, rule, &context));
            return;
        }
    }
}

static const char *describe_removal(const Choices *choices, const IsaNeed *need)
{
    Text text = {.arena = choices->arena};
    ISA_EACH (IsaOption, option, options, need->options) {
        text_append_string(&text, text.length ? ", and" : "removed");
        if (option->version)
            text_format(&text, " from .version %u.%u on", VERSION_ARGS(option->version));
        ISA_EACH (Architecture, each, architectures, option->architectures)
            text_format(&text, " for sm_%u%.1s%s", each->number, &each->suffix,
                        each->suffix ? "" : " and later");
    }
    if (choices->form->successor_modifier)
        text_format(&text, "; use .%s", isa_word_name(choices->form->successor_modifier));
    return text_string(&text);
}

static void add_availability_line(FormEntry *entry, const Choices *choices, IsaExprId condition,
                                  const char *line)
{
    Arena *arena = choices->arena;
    if (choices_decide(choices, condition) == ISA_TRUE || isa_expr(condition)->names_facts) {
        strings_add_once(arena, &entry->availability, line);
        return;
    }
    // Conditions with one consequence share a line.
    const char *when = choices_describe(choices, condition);
    const char *ending = string_format(arena, ": %s", line);
    VECTOR_EACH (const char *, other, &entry->availability) {
        if (string_ends_with(*other, ending)) {
            int kept = (int)(strlen(*other) - strlen(ending));
            *other = string_format(arena, "%.*s, or with %s%s", kept, *other, when, ending);
            return;
        }
    }
    VECTOR_PUSH(arena, &entry->availability, string_format(arena, "with %s%s", when, ending));
}

static void add_availability(FormEntry *entry, const Choices *choices, const Catalog *catalog)
{
    Arena *arena = choices->arena;
    Needs needs = {0};
    ISA_EACH (IsaNeed, need, needs, choices->form->needs)
        if (!need->is_removal && choices_decide(choices, need->condition) == ISA_TRUE)
            VECTOR_PUSH(arena, &needs, need);
    const char *whole = needs_describe(arena, &needs, catalog);
    VECTOR_PUSH(arena, &entry->availability, whole);

    ISA_EACH (IsaNeed, need, needs, choices->form->needs) {
        IsaVerdict applies = choices_decide(choices, need->condition);
        if (need->is_removal && applies != ISA_FALSE) {
            add_availability_line(entry, choices, need->condition, describe_removal(choices, need));
        } else if (applies == ISA_UNDECIDED && !isa_expr(need->condition)->names_facts) {
            VECTOR_PUSH(arena, &needs, need);
            const char *line = needs_describe(arena, &needs, catalog);
            needs.count--;
            if (!string_equals(line, whole))
                add_availability_line(entry, choices, need->condition, line);
        }
    }
    ISA_EACH (IsaRule, rule, rules, choices->form->deprecations)
        if (!rule->insertions.count && choices_decide(choices, rule->test) != ISA_FALSE)
            add_availability_line(entry, choices, rule->test,
                                  string_format(arena, "deprecated: %s", isa_text(rule->message)));
}

static FormEntry describe_form(const Choices *choices, const Catalog *catalog, const IsaOp *op)
{
    FormEntry entry = {0};
    add_slots(&entry, choices, op);
    uint32_t operands = manual_add_operands(&entry, choices);
    ISA_EACH (IsaRule, rule, rules, choices->form->rules)
        if (!(isa_expr(rule->test)->operands & ~operands))
            add_limit(&entry, choices, rule);
    add_availability(&entry, choices, catalog);
    return entry;
}

static FormEntry describe_whole(const Spelling *spelling, const Catalog *catalog)
{
    const Choices *asked = &spelling->asked;
    Choices settled = {asked->arena, asked->form, spelling->binding, .chosen = UINT32_MAX};
    FormEntry entry = describe_form(&settled, catalog, spelling->opcode.op);
    Text words = {.arena = asked->arena};
    for (unsigned i = 0; i < asked->form->slots.count; i++) {
        Bindings bindings = choices_valid(asked, 1U << i);
        VECTOR_EACH (const IsaBinding, binding, &bindings)
            if (binding->words[i] != asked->binding.words[i])
                text_format(&words, "%s.%s", words.length ? " " : "",
                            isa_word_name(binding->words[i]));
    }
    entry.additions = words.length ? text_string(&words) : NULL;
    return entry;
}

FormEntries manual_forms(Arena *arena, const Catalog *catalog, Slice opcode)
{
    FormEntries entries = {0};
    const Spelling *spelling = spelling_find(arena, opcode);
    if (spelling && spelling->is_whole && spelling->opcode.count) {
        VECTOR_PUSH(arena, &entries, describe_whole(spelling, catalog));
        return entries;
    }
    Opcode parts = opcode_split(opcode, opcode.length);
    for (unsigned i = 0; parts.op && i < parts.op->forms.count; i++) {
        Choices choices = {.arena = arena, .form = isa_op_form(parts.op, i)};
        if (choices.form->is_quirk || !choices_take_opcode(&choices, &parts))
            continue;
        FormEntry entry = describe_form(&choices, catalog, parts.op);
        VECTOR_PUSH(arena, &entries, entry);
    }
    return entries;
}

FormEntry manual_match(Arena *arena, const Catalog *catalog, const Match *match)
{
    Choices choices = {arena, match->form, match->binding, .chosen = UINT32_MAX};
    return describe_form(&choices, catalog, match->op);
}

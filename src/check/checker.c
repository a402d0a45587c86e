// The checker's basic services: declaring a name, finding what a use of one means, and the
// accessors that the hooks of higher layers call.
#include "check/checker.h"

// ptxas keeps the number of a range's member in 32 bits, and lets it wrap.
static Symbol *find_wrapped_member(const Scopes *scopes, const Name *name)
{
    if (!name->stem || name->number != UINT32_MAX)
        return NULL;
    uint32_t number = 0;
    for (const char *digit = name->text + name->stem->length; *digit; digit++)
        number = number * 10 + (uint32_t)(*digit - '0');
    Symbol *range = scopes_binding(scopes, name->stem)->range;
    return range && number < range->range_count ? range : NULL;
}

Symbol *checker_admit_special(Checker *checker, const Name *name)
{
    if (scopes_find_global(&checker->scopes, name))
        return NULL;
    Symbol *special = special_symbol_create(checker->arena, name);
    if (special)
        scopes_declare_global(&checker->scopes, special);
    return special;
}

static Symbol *look_up(Checker *checker, Identifier use)
{
    const CheckHooks *hooks = &checker->options->hooks;
    Scopes *scopes = &checker->scopes;
    scopes_admit(scopes, &checker->names);
    Symbol *symbol = scopes_find(scopes, use.name, use.span.start);
    if (!symbol)
        symbol = checker_admit_special(checker, use.name);
    if (!symbol)
        symbol = find_wrapped_member(scopes, use.name);
    if (!symbol && hooks->on_undeclared)
        symbol = hooks->on_undeclared(hooks->context, use.name, use.span);
    return symbol;
}

Symbol *checker_lookup(Checker *checker, const Name *name)
{
    return look_up(checker, (Identifier){name, checker->statement});
}

Symbol *checker_resolve(Checker *checker, Identifier use)
{
    Symbol *symbol = look_up(checker, use);
    bool may_be_lost =
        !symbol && checker->function &&
        syntax_may_declare(checker->diagnostics->source, checker->function, use.name);
    if (!symbol && !may_be_lost)
        undeclared_report(checker, use);
    return symbol;
}

static const char *declared_name(Arena *arena, const Symbol *symbol)
{
    const char *name = symbol->name->text;
    return symbol->is_range ? string_format(arena, "%s<%u>", name, symbol->range_count) : name;
}

Diagnostic *checker_report_duplicate(Checker *checker, const Symbol *symbol, const Symbol *earlier)
{
    const Symbol *single = symbol->is_range && !earlier->is_range ? earlier : symbol;
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_DUPLICATE_NAME, symbol->span,
                    "%s is already %s in this %s; each name is declared once",
                    declared_name(checker->tree, single), symbol_noun(checker->tree, earlier),
                    earlier->depth ? "scope" : "module");
    if (is_present(earlier->span))
        diag_note_at(diagnostic, earlier->span, "%s is declared here",
                     declared_name(checker->tree, earlier));
    if (earlier->depth && !earlier->is_formal)
        diag_help(diagnostic, "rename one of them, or put each in its own { } block, as inline "
                              "assembly must when it is expanded more than once");
    else
        diag_help(diagnostic, "rename one of them");
    return diagnostic;
}

bool checker_declare(Checker *checker, Symbol *symbol)
{
    const Symbol *earlier = scopes_find_clash(&checker->scopes, symbol);
    bool is_uncertain =
        earlier && (earlier->kind == SYMBOL_BROKEN || symbol->kind == SYMBOL_BROKEN);
    if (earlier && !is_uncertain)
        checker_report_duplicate(checker, symbol, earlier);
    // Later uses may mean either declaration, so they get no further errors.
    if (earlier)
        symbol->kind = SYMBOL_BROKEN;
    scopes_declare(&checker->scopes, symbol);
    return !earlier;
}

const Dialect *checker_dialect(const Checker *checker)
{
    return &checker->dialect;
}

Diagnostics *checker_diagnostics(const Checker *checker)
{
    return checker->diagnostics;
}

Arena *checker_scratch(const Checker *checker)
{
    return checker->tree;
}

Matcher *checker_matcher(Checker *checker)
{
    if (!checker->matcher)
        checker->matcher = matcher_create(checker->arena, checker->diagnostics, &checker->dialect);
    return checker->matcher;
}

Names *checker_names(const Checker *checker)
{
    return (Names *)&checker->names;
}

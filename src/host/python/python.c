#include "host/python/python.h"

#include "host/python/calls.h"
#include "host/python/evaluate.h"
#include "host/python/programs.h"

enum { MOST_VARIANTS = 64 }; // of one statement
// Many ways through the conditions are impossible, or give a text that another has given.
enum { MOST_EVALUATIONS = 4 * MOST_VARIANTS };
// So that one statement leaves steps for the others.
enum { MOST_STATEMENT_STEPS = MOST_HOST_STEPS / 16 };

static Context begin_evaluation(Evaluator *evaluator, const Lexeme *at)
{
    arena_reset(evaluator->arena);
    evaluator->has_asked_helper = false;
    Context context = {evaluator, lines_find(&evaluator->lines, at)};
    choose_way_to(context);
    return context;
}

static void keep_choices(const Evaluator *evaluator, Site *site)
{
    for (uint32_t i = 0; i < evaluator->choices.replayed; i++) {
        const Choice *choice = &evaluator->choices.made.items[i];
        VECTOR_PUSH(
            evaluator->file->arena, &site->choices,
            key_with_number(key_with_number(choice->subject, choice->other), choice->answer));
    }
}

// Adds a site for each way through the conditions. Returns whether they are all known.
static bool add_variants(Evaluator *evaluator, const AsmFunction *function, const Lexeme *name,
                         Site blank)
{
    HostFile *file = evaluator->file;
    uint32_t first = file->sites.count, evaluations = 0;
    bool is_known = true, has_more = true;
    evaluator->choices = (Choices){file->arena};
    while (has_more && file->steps > 0 && evaluations++ < MOST_EVALUATIONS &&
           file->sites.count - first < MOST_VARIANTS) {
        Site site = blank;
        asm_function_read(function, begin_evaluation(evaluator, name), name, &site);
        if (!evaluator->choices.is_impossible && file->steps > 0) {
            is_known &= !strchr(site.template.text.bytes, HOLE_TEXT) &&
                        traced_is_known(&site.constraints) && !site.has_unknown_operands;
            site.asks_helper = evaluator->has_asked_helper;
            keep_choices(evaluator, &site);
            site_add(file, site);
        }
        has_more = choices_advance(&evaluator->choices);
    }
    // Code that seems dead may only be switched off for now, so it is counted.
    blank.skipped = file->steps <= 0 ? "working out its text takes too many steps"
                    : has_more       ? "it can turn out in too many ways"
                    : file->sites.count == first
                        ? "no way through its function is known to lead to it"
                        : NULL;
    if (blank.skipped) {
        traced_append_hole(&blank.template, HOLE_TEXT, (Location){file->source, blank.span});
        blank.has_unknown_operands = true;
        site_add(file, blank);
    }
    return is_known && !blank.skipped;
}

// A wrapper is given its text by its callers, so they are followed if that is the only way.
static void read_call(Evaluator *evaluator, const AsmFunction *function, const Lexeme *name)
{
    HostFile *file = evaluator->file;
    const Line *scope = line_scope(lines_find(&evaluator->lines, name));
    uint32_t first = file->sites.count;
    for (Following following = FOLLOW_NONE; following <= (scope->parent ? FOLLOW_ALL : FOLLOW_NONE);
         following++) {
        uint32_t start = file->sites.count;
        int64_t reserve = MAX(file->steps - MOST_STATEMENT_STEPS, 0);
        file->steps -= reserve;
        evaluator->following = following;
        bool is_known = add_variants(evaluator, function, name,
                                     site_create(file, scope->parent ? scope->start : name, name));
        file->steps = MAX(file->steps, 0) + reserve;
        // What one file gives a public function is checked, but the statement still counts as
        // skipped.
        if (is_known && following != FOLLOW_ALL) {
            memmove(file->sites.items + first, file->sites.items + start,
                    (file->sites.count - start) * sizeof(Site));
            file->sites.count -= start - first;
            return;
        }
    }
}

// A program has many conditions and its holes are mostly types and sizes, so one way is enough.
static const Lexeme *read_program(Evaluator *evaluator, const Lexeme *literal)
{
    const Lexeme *next = literal;
    Lexemes code = embedded_find(evaluator, &next);
    if (lexemes_are_empty(code))
        return next;
    evaluator->choices = (Choices){evaluator->file->arena};
    evaluator->following = FOLLOW_NONE;
    Object value;
    uint32_t evaluations = 0;
    do
        value = python_evaluate(begin_evaluation(evaluator, code.at), code);
    while (evaluator->choices.is_impossible && ++evaluations < MOST_EVALUATIONS &&
           choices_advance(&evaluator->choices));
    if (value.text)
        embedded_add(evaluator->file, literal, value.text);
    return next;
}

// A function of the file's own that has such a name is a wrapper, with a signature of its own.
// Those around inline_ptx() keep its signature, or else their operands count as unknown.
static bool is_own_function(Evaluator *evaluator, const Lexeme *name)
{
    evaluator->choices = (Choices){evaluator->file->arena};
    evaluator->following = FOLLOW_NONE;
    return !lexeme_is(name - 1, ".") && !slice_ends_with(name->text, "inline_ptx") &&
           name_value((Context){evaluator, lines_find(&evaluator->lines, name)}, name).function;
}

void python_read(HostFile *file)
{
    Evaluator evaluator = {file, lines_read(file), python_evaluate,
                           .arena = arena_create_child(file->arena)};
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end;) {
        const AsmFunction *function = asm_function_at(file->language, at);
        if (function && !is_own_function(&evaluator, at))
            read_call(&evaluator, function, at);
        at = at->kind == LEXEME_STRING && file->language == LANGUAGE_PYTHON
                 ? read_program(&evaluator, at)
                 : at + 1;
    }
    arena_destroy(evaluator.arena);
}

// Checks a candidate fix by parsing and matching what it gives, and turns it into edits.
#include <assert.h>

#include "fix/search.h"
#include "syntax/parse.h"

const char *operand_text(const Search *search, const Operand *operand)
{
    return slice_copy(search->arena, source_slice(search->source, operand->span));
}

void repair_change(Search *search, Repair *repair, Span span, const char *text)
{
    assert(span.start <= span.end);
    VECTOR_PUSH(search->arena, &repair->changes, (Change){span, text});
}

static void append_statements(Text *text, const Strings *statements, const char *before,
                              const char *after)
{
    VECTOR_EACH (const char *const, statement, statements)
        text_format(text, "%s%s%s", before, *statement, after);
}

static void append_changed(Text *text, const Search *search, const Repair *repair, Span span)
{
    uint32_t done = span.start;
    VECTOR_EACH (const Change, change, &repair->changes) {
        if (change->span.start < span.start || change->span.end > span.end)
            continue;
        text_append(text, source_slice(search->source, (Span){done, change->span.start}));
        text_append_string(text, change->text);
        done = change->span.end;
    }
    text_append(text, source_slice(search->source, (Span){done, span.end}));
}

static Slice repaired_text(const Search *search, const Repair *repair)
{
    const Instruction *instruction = search->instruction;
    Text text = {.arena = search->arena};
    append_statements(&text, &repair->declarations, "", "\n");
    append_statements(&text, &repair->before, "", "\n");
    append_changed(&text, search, repair,
                   (Span){instruction->span.start, instruction->opcode_span.start});
    text_append_string(&text, repair->opcode.text);
    append_changed(&text, search, repair,
                   (Span){instruction->opcode_span.end, instruction->span.end});
    append_statements(&text, &repair->after, "\n", "");
    return text_slice(&text);
}

typedef VECTOR(Symbol *) Symbols;

static void resolve(const Search *search, const Symbols *temporaries, Operand *operands)
{
    LIST_EACH (Operand, operand, operands) {
        if (operand->name)
            operand->symbol = checker_lookup(search->checker, operand->name);
        VECTOR_EACH (Symbol *const, temporary, temporaries)
            if ((*temporary)->name == operand->name)
                operand->symbol = *temporary;
        if (operand->item_count)
            resolve(search, temporaries, operand->items);
    }
}

bool has_stray_constant(const Search *search, const Instruction *instruction,
                        const Signature *signature)
{
    const Operand *operand = instruction->operands;
    for (uint32_t i = 0; i < signature->count && operand; i++, operand = operand->next) {
        Parameter strict = signature->parameters[i];
        strict.expected.quirk = NULL;
        if (operand_is_constant(operand) && operand_fit(search->dialect, operand, &strict).kind)
            return true;
    }
    return false;
}

static bool is_valid(const Search *search, const Dialect *dialect, const Instruction *instruction)
{
    if (!guard_fits(instruction->guard))
        return false;
    if (!dialect) {
        const Match *match =
            matcher_find(checker_matcher(search->checker), instruction, search->in_kernel);
        return match && !has_stray_constant(search, instruction, match->signature);
    }
    const Diagnosis *diagnosis = diagnose(search->arena, dialect, instruction, search->in_kernel);
    return diagnosis->misses.count && !diagnosis->misses.items[0]->faults.count &&
           !has_stray_constant(search, instruction, diagnosis->misses.items[0]->signature);
}

void repair_propose(Search *search, const Repair *repair)
{
    Dialect changed = *search->dialect;
    changed.version = repair->version ? repair->version : changed.version;
    changed.target = repair->target ? repair->target : changed.target;
    changed.gpu = changed.gpu_is_given ? changed.gpu : changed.target;
    Node *statements = syntax_parse_statements(search->arena, checker_names(search->checker),
                                               repaired_text(search, repair));
    Symbols temporaries = {0};
    LIST_EACH (Node, node, statements) {
        if (node->kind == NODE_VARIABLES) {
            Symbol *symbol = ARENA_NEW(search->arena, Symbol);
            *symbol = (Symbol){.kind = SYMBOL_REGISTER,
                               .type = node->variables->type,
                               .space = SPACE_REG,
                               .name = node->variables->name.name};
            VECTOR_PUSH(search->arena, &temporaries, symbol);
        } else if (node->kind == NODE_INSTRUCTION) {
            resolve(search, &temporaries, node->instruction.guard);
            resolve(search, &temporaries, node->instruction.operands);
            if (!is_valid(search, repair->version || repair->target ? &changed : NULL,
                          &node->instruction))
                return;
        }
    }
    if (statements)
        VECTOR_PUSH(search->arena, &search->repairs, *repair);
}

// The smallest edit between two opcodes that keeps words whole.
typedef struct {
    size_t start;
    Slice old, new;
} Difference;

static bool starts_a_word(Slice text, size_t at)
{
    return at == 0 || at == text.length || text.bytes[at] == '.';
}

static Difference compare_opcodes(Slice old, Slice new)
{
    size_t start = 0;
    for (size_t i = 0; i < MIN(old.length, new.length) && old.bytes[i] == new.bytes[i]; i++)
        if (starts_a_word(old, i + 1) && starts_a_word(new, i + 1))
            start = i + 1;
    old = slice_after(old, start);
    new = slice_after(new, start);
    size_t tail = 0;
    for (size_t i = 1;
         i <= MIN(old.length, new.length) && old.bytes[old.length - i] == new.bytes[new.length - i];
         i++)
        if (old.bytes[old.length - i] == '.')
            tail = i;
    return (Difference){start, {old.bytes, old.length - tail}, {new.bytes, new.length - tail}};
}

static const char *title_of(const Search *search, const Repair *repair, Difference difference)
{
    Arena *arena = search->arena;
    const char *title = NULL;
    if (difference.old.length && difference.new.length)
        title = string_format(arena, "replace %.*s with %.*s", SLICE_ARGS(difference.old),
                              SLICE_ARGS(difference.new));
    else if (difference.old.length)
        title = string_format(arena, "remove %.*s", SLICE_ARGS(difference.old));
    else if (difference.new.length)
        title = string_format(arena, "add %.*s", SLICE_ARGS(difference.new));
    if (title && repair->action)
        return string_format(arena, "%s, and %s", title, repair->action);
    return title ? title : repair->action;
}

// The new statements get lines of their own where the old one has its line to itself.
static void add_surroundings(const Search *search, const Repair *repair, Fix *fix)
{
    Span span = search->instruction->span;
    Slice indentation = source_indentation(search->source, span.start);
    bool starts_line = indentation.bytes + indentation.length == search->source->bytes + span.start;
    const char *gap = starts_line && !search->dialect->is_template
                          ? string_format(search->arena, "%s%.*s", source_line_end(search->source),
                                          SLICE_ARGS(indentation))
                          : " ";
    Text before = {.arena = search->arena};
    text_format(&before, "{%s", gap);
    append_statements(&before, &repair->declarations, "", gap);
    append_statements(&before, &repair->before, "", gap);
    fix_replace(fix, span_at(span.start), text_string(&before));
    Text after = {.arena = search->arena};
    append_statements(&after, &repair->after, gap, "");
    text_format(&after, "%s}", gap);
    fix_replace(fix, span_at(span.end), text_string(&after));
}

void repair_offer(const Search *search, const Repair *repair, Diagnostic *diagnostic)
{
    Span opcode_span = search->instruction->opcode_span;
    bool is_respelt = repair->opcode.text != search->instruction->opcode->text;
    Slice written = source_slice(search->source, opcode_span);
    Difference difference =
        compare_opcodes(written, is_respelt ? slice_of(repair->opcode.text) : written);
    bool is_safe = repair->opcode.keeps_meaning && !repair->changes.count && !repair->target;
    Fix *fix = diag_fix(diagnostic, is_safe ? FIX_SAFE : FIX_UNSAFE, "%s",
                        title_of(search, repair, difference));
    fix->is_rechecked = true;
    fix->changes_dialect = repair->version || repair->target;

    if (repair->version)
        fix_replace(fix, search->dialect->version_span,
                    string_format(search->arena, "%u.%u", VERSION_ARGS(repair->version)));
    if (repair->target)
        fix_replace(fix, search->dialect->target_span, repair->target->name);
    if (repair->declarations.count)
        add_surroundings(search, repair, fix);
    uint32_t start = opcode_span.start + (uint32_t)difference.start;
    if (difference.old.length || difference.new.length)
        fix_replace(fix, (Span){start, start + (uint32_t)difference.old.length},
                    slice_copy(search->arena, difference.new));
    VECTOR_EACH (const Change, change, &repair->changes)
        fix_replace(fix, change->span, change->text);
}

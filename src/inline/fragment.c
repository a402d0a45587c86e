// Joins a function's snippets, and follows the braces and names that pass from one to the next.
#include "host/cuda/lex.h"
#include "inline/inspection.h"

typedef struct {
    uint32_t index; // among the snippet's names
    int depth;
} OpenName;

// A walk over one snippet's code, which needs no more than its statements' first words.
typedef struct {
    Inspection *inspection;
    Snippet *snippet;
    const char *at;
    int depth; // of the function's braces; below 0 once it has closed another function's
    VECTOR(OpenName) in_scope;
} Walk;

static const char *skip_name(const char *at)
{
    for (at += *at == '%'; lex_is_name_character(*at);)
        at++;
    return at;
}

static uint32_t offset_of(const Walk *walk, const char *at)
{
    return (uint32_t)(at - walk->snippet->code);
}

bool snippet_numbers(const Snippet *snippet, Span span)
{
    Span written = place_written(snippet, span);
    const char *text = snippet->statement->text.bytes;
    for (uint32_t at = written.start; at + 1 < written.end; at++)
        if (text[at] == '%' && text[at + 1] == '=')
            return true;
    return false;
}

static void declare(Walk *walk, const char *end, bool is_label)
{
    Snippet *snippet = walk->snippet;
    Arena *arena = walk->inspection->unit->arena;
    Span span = {offset_of(walk, walk->at), offset_of(walk, end)};
    Slice text = {walk->at, span.end - span.start};
    bool is_numbered = snippet_numbers(snippet, span);
    AsmName name = {names_intern(&walk->inspection->asm_names, text), span, is_label, is_numbered,
                    walk->depth <= 0 && !is_numbered};
    VECTOR_PUSH(arena, &walk->in_scope, (OpenName){snippet->names.count, walk->depth});
    VECTOR_PUSH(arena, &snippet->names, name);
}

static void open_brace(Walk *walk)
{
    if (!walk->snippet->opened++)
        walk->snippet->open_brace = offset_of(walk, walk->at);
    walk->depth++;
}

static void close_brace(Walk *walk)
{
    Snippet *snippet = walk->snippet;
    if (snippet->opened)
        snippet->opened--;
    else if (!snippet->closed++)
        snippet->closing_brace = offset_of(walk, walk->at);
    walk->depth--;
    while (walk->in_scope.count && VECTOR_LAST(&walk->in_scope)->depth > walk->depth)
        walk->in_scope.count--;
}

static bool starts_declaration(const char *at)
{
    return *at == '.' && space_find((Slice){at + 1, (size_t)(skip_name(at + 1) - at - 1)});
}

// Stops after the semicolon or, if that is missing, at the brace that ends the block.
static void walk_statement(Walk *walk)
{
    bool expects_name = starts_declaration(walk->at);
    bool declares = expects_name;
    for (int vectors = 0; *walk->at && *walk->at != ';';) {
        char first = *walk->at;
        if (first == '}' && !vectors && walk->depth > 0)
            return;
        vectors += (first == '{') - (first == '}' && vectors);
        const char *end = declares ? skip_name(walk->at + (first == '.')) : walk->at;
        if (expects_name && end > walk->at && first != '.' && !lex_is_digit(first)) {
            declare(walk, end, false);
            expects_name = false;
        }
        expects_name |= declares && first == ',' && !vectors;
        walk->at = MAX(end, walk->at + 1);
    }
    walk->at += *walk->at == ';';
}

static void walk_snippet(Walk *walk)
{
    while (*(walk->at += strspn(walk->at, " \t\r\n"))) {
        const char *end = skip_name(walk->at);
        const char *next = end + strspn(end, " \t");
        if (*walk->at == '{' || *walk->at == '}') {
            (*walk->at == '{' ? open_brace : close_brace)(walk);
            walk->at++;
        } else if (end > walk->at && next[0] == ':' && next[1] != ':') {
            declare(walk, end, true);
            walk->at = next + 1;
        } else {
            walk_statement(walk);
        }
    }
}

static void lend_names(const Walk *walk, Fragment *fragment)
{
    Inspection *inspection = walk->inspection;
    VECTOR_EACH (const OpenName, open, &walk->in_scope) {
        const Name *name = walk->snippet->names.items[open->index].name;
        void **lender = map_slot(inspection->unit->arena, &inspection->crossing_names, name->id);
        *lender = *lender && *lender != fragment ? (void *)inspection : fragment;
    }
}

static void append_braces(Text *module, char brace, int count)
{
    for (int i = 0; i < count; i++)
        text_append_char(module, brace);
    text_append_char(module, '\n');
}

void fragment_join(Inspection *inspection, Fragment *fragment)
{
    int depth = 0, lowest = 0;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        Walk walk = {inspection, snippet, snippet->code, depth, {0}};
        walk_snippet(&walk);
        lend_names(&walk, fragment);
        lowest = MIN(lowest, depth - snippet->closed);
        depth = walk.depth;
        fragment->spans |= snippet->opened > 0;
        fragment->is_partial |= snippet->hides_names;
        fragment->bears_on_others |= walk.in_scope.count || snippet->opened || snippet->closed;
    }
    fragment->key = fragment->reached_from != NULL;
    fragment->closed = -lowest;
    fragment->opened = depth - lowest;
    fragment->is_partial |= fragment->closed > 0;

    fragment->module = wrapper_begin(fragment->arena);
    append_braces(&fragment->module, '{', fragment->closed);
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        snippet->start = (uint32_t)fragment->module.length;
        text_append(&fragment->module, text_slice(&snippet->text));
        text_append_char(&fragment->module, '\n');
        fragment->key = key_with_number(fragment->key, snippet->key);
        VECTOR_EACH (AsmName, name, &snippet->names)
            name->is_bare &= !fragment->closed;
    }
    append_braces(&fragment->module, '}', fragment->opened);
    wrapper_end(&fragment->module);
}

static void report_brace(Inspection *inspection, Snippet *snippet, bool is_opening)
{
    uint32_t at = is_opening ? snippet->open_brace : snippet->closing_brace;
    Location location =
        place_in_template(inspection, snippet, place_written(snippet, (Span){at, at + 1}));
    Diagnostic *diagnostic =
        REPORT_AT(inspection, RULE_ASM_BRACES, location, "no asm statement %s this brace",
                  is_opening ? "closes" : "opens");
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "%s",
                        is_opening ? "close it at the end of the template"
                                   : "open it at the start of the template");
    Span place = span_at(is_opening ? snippet_code_end(snippet) : 0);
    fix_keep_if(diagnostic,
                edit_ptx(inspection, snippet, fix, place, slice_of(is_opening ? " }" : "{ ")));
}

// Branches may each hold one of a pair, so only a brace with no possible partner is reported.
static Snippet *find_lone_brace(const Fragment *fragment, bool is_opening)
{
    Snippet *lone = NULL;
    bool is_simple = true;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        if (snippet->hides_names)
            return NULL;
        if (is_opening ? snippet->opened : snippet->closed)
            lone = snippet;
        if (is_opening ? snippet->closed : snippet->opened)
            is_simple = false;
    }
    return is_simple ? lone : NULL;
}

// A statement that does no more than open or close a block is surely meant to have a partner.
static bool may_pair_unseen(const Inspection *inspection, const Snippet *snippet)
{
    const CUnit *unit = inspection->unit;
    return !snippet->statement->operands.count &&
           (unit->lacks_headers || unit->is_assumed || unit_headers_mention(unit, "asm", NULL));
}

void fragments_check_braces(Inspection *inspection)
{
    bool any_opens = false, any_closes = false;
    VECTOR_EACH (Fragment *, fragment, &inspection->fragments) {
        any_opens |= (*fragment)->opened > 0;
        any_closes |= (*fragment)->closed > 0;
    }
    if (any_opens == any_closes)
        return;
    VECTOR_EACH (Fragment *, fragment, &inspection->fragments) {
        Snippet *lone = find_lone_brace(*fragment, any_opens);
        if (lone && !may_pair_unseen(inspection, lone))
            report_brace(inspection, lone, any_opens);
    }
}

Snippet *fragment_snippet_at(const Fragment *fragment, uint32_t offset)
{
    uint32_t started;
    BISECT(started, fragment->snippets.count, i, fragment->snippets.items[i].start <= offset);
    return &fragment->snippets.items[started ? started - 1 : 0];
}

Span snippet_span(const Snippet *snippet, Span span)
{
    return (Span){MAX(span.start, snippet->start) - snippet->start,
                  MAX(span.end, snippet->start) - snippet->start};
}

Location fragment_locate(Inspection *inspection, Fragment *fragment, Span span)
{
    Snippet *snippet = fragment_snippet_at(fragment, span.start);
    return place_in_template(inspection, snippet,
                             place_written(snippet, snippet_span(snippet, span)));
}

int snippet_operand_of(const Snippet *snippet, const Symbol *symbol)
{
    const Name *name = symbol ? symbol->name : NULL;
    bool is_bound = name && name->stem && name->number < snippet->statement->operands.count &&
                    symbol == &snippet->bindings[name->number].symbol;
    return is_bound ? (int)name->number : -1;
}

uint32_t snippet_code_end(const Snippet *snippet)
{
    uint32_t end = (uint32_t)snippet->text.length;
    while (end && strchr(" \t\r\n", snippet->code[end - 1]))
        end--;
    return end;
}

// The conditions of #if and its kin. One is evaluated for all targets at once, and then not again
// while the macros that it asked about stay the same: that is most of the cost of a header.
#include "host/cuda/expression.h"
#include "host/cuda/preprocessor.h"

static const uint32_t PER_TARGET = UINT32_MAX;

static CToken truth(Preprocessor *pp, bool value, CToken use)
{
    use.name = pp->files->lexicon.punctuators[value ? '1' : '0'];
    use.word = WORD_NUMBER;
    use.flags = TOKEN_FROM_MACRO;
    return use;
}

static uint32_t serial_of(Preprocessor *pp, const Name *name)
{
    const NameState *state = name_state(pp, name);
    return state->is_per_target ? PER_TARGET : state->macro ? state->macro->serial : 0;
}

static void note_name(Preprocessor *pp, const CToken *token, bool is_value_used)
{
    Condition *condition = pp->condition;
    VECTOR_EACH (Dependency, dependency, &condition->dependencies) {
        if (dependency->name == token->name) {
            dependency->is_value_used |= is_value_used;
            return;
        }
    }
    Dependency dependency = {token->name, serial_of(pp, token->name), is_value_used,
                             token->word == WORD_IDENTIFIER};
    condition->depends_on_target |= dependency.serial == PER_TARGET;
    pp->steps += condition->dependencies.count;
    VECTOR_PUSH(condition->arena, &condition->dependencies, dependency);
}

static bool is_defined(Preprocessor *pp, const CToken *token)
{
    if (!(token->flags & TOKEN_NAME))
        return false;
    note_name(pp, token, false);
    return token->word == WORD_HAS_INCLUDE || macro_find(pp, token->name);
}

// One token, or what a pair of parentheses holds.
static CTokens read_operand(Preprocessor *pp)
{
    CTokens operand = {0};
    CToken token = expand_next_unexpanded(pp);
    if (token.word == '(')
        while ((token = expand_next_unexpanded(pp)).word && token.word != ')')
            VECTOR_PUSH(pp->scratch, &operand, token);
    else if (token.word)
        VECTOR_PUSH(pp->scratch, &operand, token);
    return operand;
}

static void see_name(Preprocessor *pp, CToken *token)
{
    if (token->word == WORD_DEFINED) {
        CTokens operand = read_operand(pp);
        *token = truth(pp, operand.count && is_defined(pp, operand.items), *token);
    } else if (token->word == WORD_HAS_INCLUDE) {
        pp->condition->search_path = pp->search_path;
        *token = truth(pp, include_exists(pp, read_operand(pp)), *token);
    } else {
        note_name(pp, token, true);
    }
}

// As `not` and `bitand` are.
static bool is_operator(uint8_t word)
{
    return word == WORD_AND || word == WORD_OR || word == WORD_NOT_EQUAL || strchr("!~&|^", word);
}

// A name that is left counts as 0, with its arguments if it has any.
static void replace_names(Preprocessor *pp, CTokens *tokens)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tokens->count; i++) {
        CToken token = tokens->items[i];
        if (token.flags & TOKEN_NAME && !is_operator(token.word)) {
            token = truth(pp, token.word == WORD_TRUE, token);
            pp->condition->is_in_doubt |= i + 1 < tokens->count && tokens->items[i + 1].word == '(';
            for (int depth = 0;
                 i + 1 < tokens->count && (depth || tokens->items[i + 1].word == '('); i++)
                depth += (tokens->items[i + 1].word == '(') - (tokens->items[i + 1].word == ')');
        }
        tokens->items[kept++] = token;
    }
    tokens->count = kept;
}

static bool holds_for_target(Preprocessor *pp, const Piece *piece, CTokens tokens)
{
    pp->expansion_length = 0;
    pp->steps += tokens.count;
    if (piece->kind == PIECE_IF || piece->kind == PIECE_ELIF) {
        CTokens expanded = expand_list(pp, tokens);
        replace_names(pp, &expanded);
        return expression_is_true(expanded.items, expanded.count);
    }
    bool wants_defined = piece->kind == PIECE_IFDEF || piece->kind == PIECE_ELIFDEF;
    return (tokens.count && is_defined(pp, tokens.items)) == wants_defined;
}

void condition_evaluate(Preprocessor *pp, const Piece *piece, CTokens tokens, Condition *condition)
{
    uint32_t own = pp->target;
    assert(!pp->condition);
    pp->condition = condition;
    pp->see_name = see_name;
    condition->setting = pp->setting;
    condition->dependencies.count = 0;
    condition->search_path = NULL;
    condition->depends_on_target = condition->is_in_doubt = false;
    condition->holds = holds_for_target(pp, piece, tokens) ? ~(TargetSet)0 : 0;
    for (pp->target = 0; condition->depends_on_target && pp->target < pp->request->target_count;
         pp->target++) {
        if (pp->target == own)
            continue;
        condition->holds &= ~target_bit(pp->target);
        condition->holds |= holds_for_target(pp, piece, tokens) ? target_bit(pp->target) : 0;
    }
    pp->target = own;
    pp->condition = NULL;
    if (pp->is_abandoned || pp->steps > MOST_STEPS)
        condition->setting = 0;
}

static bool is_current(Preprocessor *pp, const Condition *condition)
{
    pp->steps += condition->dependencies.count;
    VECTOR_EACH (const Dependency, dependency, &condition->dependencies)
        if (serial_of(pp, dependency->name) != dependency->serial)
            return false;
    return condition->setting == pp->setting &&
           (!condition->search_path || condition->search_path == pp->search_path);
}

// That __CUDA_ARCH__ is defined says only that this is device code.
static bool is_about_architecture(Preprocessor *pp, const Dependency *dependency)
{
    if (dependency->serial != PER_TARGET)
        return name_state(pp, dependency->name)->is_guarded;
    return dependency->is_value_used || !string_equals(dependency->name->text, "__CUDA_ARCH__");
}

// Whether the compiler may know something about the name that is not known here.
static bool is_in_doubt(Preprocessor *pp, const Dependency *dependency)
{
    const NameState *state = name_state(pp, dependency->name);
    if (state->is_in_doubt)
        return true;
    if (dependency->serial || !dependency->is_identifier || state->has_definition)
        return false;
    if (is_flag_macro(dependency->name))
        return !pp->request->toolchain->is_complete;
    return pp->unit->lacks_headers && !is_foreign_macro(dependency->name);
}

// Notes the branch that is not taken if the compiler may take it. What it defines is then in
// doubt too.
static void note_doubt(Preprocessor *pp, const Piece *piece, bool value)
{
    CFile *file = current_file(pp)->file;
    bool has_doubt = piece->condition->is_in_doubt;
    VECTOR_EACH (const Dependency, dependency, &piece->condition->dependencies)
        has_doubt = has_doubt || is_in_doubt(pp, dependency);
    if (!has_doubt || (file->guard && piece == file->pieces.items))
        return;
    Branch other = {file, pieces_behind(file, piece, !value)};
    pp->steps += other.pieces.end - other.pieces.start;
    for (uint32_t i = other.pieces.start; i < other.pieces.end; i++)
        if (file->pieces.items[i].kind == PIECE_DEFINE)
            name_state(pp, file->pieces.items[i].name)->is_in_doubt = true;
    if (current_file(pp)->reads_text)
        VECTOR_PUSH(pp->arena, &pp->branches_in_doubt, other);
}

bool condition_decide(Preprocessor *pp, Piece *piece, bool *tests_architecture)
{
    expand_release_scratch(pp);
    if (!piece->condition) {
        Arena *arena = current_file(pp)->file->arena;
        piece->condition = arena_copy(arena, &(Condition){.arena = arena}, sizeof(Condition));
    }
    Condition *condition = piece->condition;
    if (!is_current(pp, condition))
        condition_evaluate(pp, piece, directive_tokens(pp, piece), condition);
    bool value = condition->holds & target_bit(pp->target);
    piece->seen_in[value] = pp->reading;
    VECTOR_EACH (const Dependency, dependency, &condition->dependencies)
        *tests_architecture = *tests_architecture || is_about_architecture(pp, dependency);
    note_doubt(pp, piece, value);
    return value;
}

// One pass of the preprocessor: walks through the open files, runs their directives, and collects
// the expanded tokens into a unit.
#include "host/cuda/preprocessor.h"

typedef struct PushedMacro {
    NameState state;
    struct PushedMacro *next;
} PushedMacro;

static void close_conditional(Preprocessor *pp)
{
    assert(pp->conditionals.count > current_file(pp)->first_conditional);
    pp->guard_count -= pp->conditionals.items[--pp->conditionals.count];
}

static void leave_file(Preprocessor *pp)
{
    while (pp->conditionals.count > current_file(pp)->first_conditional)
        close_conditional(pp);
    current_file(pp)->file->open_count--;
    pp->open_files.count--;
}

static void note_definition(Preprocessor *pp, const Piece *definition)
{
    NameState *state = name_state(pp, definition->name);
    state->has_definition = true;
    state->has_asm |= definition->mentions_asm;
}

// Goes on at the piece with that index.
static void skip_to(Preprocessor *pp, uint32_t index)
{
    OpenFile *open = current_file(pp);
    for (uint32_t i = open->next_piece; pp->request->explores && i < index; i++, pp->steps++)
        if (open->file->pieces.items[i].kind == PIECE_DEFINE)
            note_definition(pp, &open->file->pieces.items[i]);
    open->next_piece = index;
}

// Takes the targets that would decide otherwise out of the unit's.
static bool decide(Preprocessor *pp, Piece *piece, bool *tests_architecture)
{
    bool value = condition_decide(pp, piece, tests_architecture);
    if (map_find(&pp->passed_over, (uintptr_t)piece))
        return false;
    if (pp->request->explores && pp->queue.count < MOST_PASSES * MOST_TARGETS)
        guess_other_value(pp, piece, !value);
    pp->unit->targets &= value ? piece->condition->holds : ~piece->condition->holds;
    return value;
}

// Goes to the first branch whose condition holds.
static void open_conditional(Preprocessor *pp, Piece *piece)
{
    OpenFile *open = current_file(pp);
    bool is_guard = false;
    while (piece->kind != PIECE_ELSE && !decide(pp, piece, &is_guard)) {
        skip_to(pp, piece->next_branch);
        if (open->next_piece == open->file->pieces.count)
            return;
        piece = &open->file->pieces.items[open->next_piece++];
        if (piece->kind == PIECE_ENDIF)
            return;
    }
    VECTOR_PUSH(pp->arena, &pp->conditionals, is_guard);
    pp->guard_count += is_guard;
}

// The scanner knows CUDA's keywords, so that the toolkit's definitions of them would only hide
// them.
static bool is_protected(const CToken *token, const Macro *macro)
{
    return (macro && macro->builtin) ||
           (token->word != WORD_IDENTIFIER && slice_starts_with(name_slice(token->name), "__"));
}

static void set_macro(Preprocessor *pp, Piece *piece)
{
    CFile *file = current_file(pp)->file;
    piece_lex(pp->files, file, piece);
    if (!piece->token_count || is_protected(piece->tokens, macro_find(pp, piece->tokens->name)))
        return;
    if (piece->kind == PIECE_DEFINE) {
        note_definition(pp, piece);
        if (!piece->macro)
            piece->macro = macro_parse(pp->files, file->arena, piece->tokens, piece->token_count);
        if (piece->macro && piece->mentions_asm && file == own_file(pp))
            VECTOR_PUSH(pp->arena, &pp->asm_macros, piece);
    }
    NameState *state = name_state(pp, piece->tokens->name);
    // A guess at the toolkit outranks the version that is predefined.
    if (file == pp->prelude && piece->macro && state->macro && state->macro->is_assumed)
        return;
    state->macro = piece->macro;
    state->is_per_target = false;
    state->is_guarded = pp->guard_count > 0;
    state->is_default = piece->macro && piece->macro->length && piece > file->pieces.items &&
                        piece[-1].kind == PIECE_IFNDEF && piece[-1].name == piece->name &&
                        piece->name != file->guard;
}

static void push_or_pop_macro(Preprocessor *pp, const Name *literal, bool pushes)
{
    const Name *name =
        names_intern(&pp->files->lexicon.names, (Slice){literal->text + 1, literal->length - 2});
    void **top = map_slot(pp->unit->arena, &pp->pushed_macros, name->id);
    PushedMacro *pushed = *top;
    if (pushes) {
        PushedMacro above = {*name_state(pp, name), pushed};
        if (!pushed) // an entry of the map must stay, so the lowest one is a dummy
            above.next = ARENA_NEW(pp->unit->arena, PushedMacro);
        *top = arena_copy(pp->unit->arena, &above, sizeof above);
    } else if (pushed && pushed->next) {
        NameState *state = name_state(pp, name);
        state->macro = pushed->state.macro;
        state->is_per_target = pushed->state.is_per_target;
        state->is_guarded = pushed->state.is_guarded;
        state->is_default = pushed->state.is_default;
        *top = pushed->next;
    }
}

// Returns the token that stands for the pragma, if any.
static CToken run_pragma(Preprocessor *pp, Piece *piece)
{
    OpenFile *open = current_file(pp);
    piece_lex(pp->files, open->file, piece);
    const CToken *tokens = piece->tokens;
    const char *word = piece->token_count ? tokens->name->text : "";
    bool pushes = string_equals(word, "push_macro");
    if (string_equals(word, "once"))
        open->file->is_once = true;
    else if (string_equals(word, "pack"))
        pp->unit->may_pack |= !open->is_system;
    else if ((pushes || string_equals(word, "pop_macro")) && piece->token_count > 2 &&
             tokens[2].name->length > 2)
        push_or_pop_macro(pp, tokens[2].name, pushes);
    else if (open->reads_text && pragma_unrolls(tokens, piece->token_count))
        return (CToken){tokens->name, tokens->offset, open->file->index, WORD_UNROLL, 0};
    return (CToken){0};
}

// Tokens take three times the room of their text, so a header's are kept only once a second source
// has asked for them.
static CTokens text_tokens(Preprocessor *pp, const CFile *file, Piece *piece)
{
    bool is_shared = piece->seen_in[true] && piece->seen_in[true] != pp->reading;
    if (!piece->is_lexed && !is_shared && file != pp->main && file != pp->header) {
        piece_lex_once(pp->files, file, piece);
        return (CTokens){pp->files->lexed.items, pp->files->lexed.count};
    }
    piece_lex(pp->files, file, piece);
    return (CTokens){(CToken *)piece->tokens, piece->token_count};
}

static void begin_text(Preprocessor *pp, Piece *piece)
{
    OpenFile *open = current_file(pp);
    if (open->reads_text) {
        CTokens tokens = text_tokens(pp, open->file, piece);
        piece->seen_in[true] = pp->reading;
        open->token = tokens.items;
        open->end = tokens.count ? tokens.items + tokens.count : tokens.items;
        pp->steps += tokens.count;
    } else if (piece->mentions_asm && piece->seen_in[true] != pp->reading && !open->is_system &&
               !pp->reads_macro_bodies && pp->request->reads_headers && !pp->header &&
               !pp->assumptions) {
        VECTOR_PUSH(pp->arena, &pp->unread, open->file);
    }
}

static CToken run_piece(Preprocessor *pp, Piece *piece)
{
    switch ((PieceKind)piece->kind) {
    case PIECE_TEXT:
        begin_text(pp, piece);
        break;
    case PIECE_DEFINE:
    case PIECE_UNDEF:
        set_macro(pp, piece);
        break;
    case PIECE_INCLUDE:
    case PIECE_INCLUDE_NEXT:
        include_file(pp, piece);
        break;
    case PIECE_PRAGMA:
        return run_pragma(pp, piece);
    case PIECE_IF:
    case PIECE_IFDEF:
    case PIECE_IFNDEF:
        open_conditional(pp, piece);
        break;
    case PIECE_ENDIF:
        if (piece->next_branch)
            close_conditional(pp);
        break;
    default: // the branch before this one was taken
        if (piece->next_branch)
            skip_to(pp, piece->next_branch);
    }
    return (CToken){0};
}

static bool is_within_limits(Preprocessor *pp)
{
    Location start = {pp->main->source, span_at(0)};
    if (pp->output.count > LONGEST_UNIT)
        gap_report(pp, GAP_LIMIT, start, "this source is read in part: it has more than %d tokens",
                   LONGEST_UNIT);
    else if (pp->steps > MOST_STEPS)
        gap_report(pp, GAP_LIMIT, start,
                   "this source is read in part: preprocessing it takes more than %d steps",
                   MOST_STEPS);
    else
        return true;
    pp->is_stopped = true;
    return false;
}

static CToken next_in_file(Preprocessor *pp)
{
    enum { STEPS_OF_A_PIECE = 4 };
    while (pp->open_files.count && is_within_limits(pp)) {
        OpenFile *open = current_file(pp);
        if (open->token != open->end) {
            CToken token = *open->token++;
            token.file = open->file->index;
            token.flags |= pp->guard_count ? TOKEN_GUARDED : 0;
            return token;
        }
        if (open->next_piece == open->file->pieces.count) {
            leave_file(pp);
            continue;
        }
        pp->steps += STEPS_OF_A_PIECE;
        CToken token = run_piece(pp, &open->file->pieces.items[open->next_piece++]);
        if (token.word)
            return token;
    }
    return (CToken){0};
}

// Unlike VECTOR_PUSH, this does not touch the new room, of which half may never be used.
static inline void put(Preprocessor *pp, CToken token)
{
    enum { FIRST_CAPACITY = 4096 };
    CTokens *output = &pp->output;
    if (output->count == output->capacity) {
        output->capacity = MAX(2 * output->count, FIRST_CAPACITY);
        output->items = arena_grow(pp->output_arena, output->items, output->count * sizeof token,
                                   output->capacity * sizeof token);
    }
    output->items[output->count++] = token;
}

// The quick way for most tokens: copies the current text up to its next macro.
static void copy_plain_text(Preprocessor *pp)
{
    if (pp->expansions.count || pp->peeked.word || !pp->open_files.count)
        return;
    OpenFile *open = current_file(pp);
    uint8_t guarding = pp->guard_count ? TOKEN_GUARDED : 0;
    for (; open->token != open->end && !may_be_macro(pp, open->token); open->token++) {
        CToken token = *open->token;
        token.file = open->file->index;
        token.flags |= guarding;
        put(pp, token);
    }
}

static void mark_tested_names(Preprocessor *pp, CFile *file)
{
    VECTOR_EACH (Piece, piece, &file->pieces) {
        if (piece->kind < PIECE_IF || piece->kind >= PIECE_ELSE)
            continue;
        piece_lex(pp->files, file, piece);
        for (uint32_t i = 0; i < piece->token_count; i++)
            name_state(pp, piece->tokens[i].name)->is_tested = true;
    }
}

static void reset_names(Preprocessor *pp)
{
    VECTOR_EACH (uint32_t, id, &pp->touched)
        pp->names.items[*id] = (NameState){0};
    pp->touched.count = 0;
    VECTOR_EACH (const Macro *, macro, &pp->builtins)
        name_state(pp, (*macro)->name)->macro = *macro;
    for (uint32_t target = 0; target < pp->request->target_count; target++)
        VECTOR_EACH (const Macro *, macro, &pp->target_macros[target])
            name_state(pp, (*macro)->name)->is_per_target = true;
    LIST_EACH (const Assumption, assumption, pp->assumptions)
        name_state(pp, assumption->macro->name)->macro = assumption->macro;
    if (pp->request->explores)
        mark_tested_names(pp, own_file(pp));
}

static void put_macro_bodies(Preprocessor *pp)
{
    VECTOR_EACH (Piece *, definition, &pp->asm_macros) {
        if (!unread_has_asm(pp, *definition))
            continue;
        expand_release_scratch(pp);
        CTokens tokens = expand_list(pp, unread_macro_statements(pp, *definition));
        VECTOR_EACH (const CToken, token, &tokens)
            put(pp, *token);
        map_add(pp->arena, &pp->macro_bodies, (uintptr_t)*definition);
    }
}

// The scanner may look a little past the end without asking.
static void put_padding(Preprocessor *pp)
{
    for (int i = 0; i < UNIT_PADDING; i++)
        put(pp, (CToken){.name = pp->files->lexicon.punctuators[0]});
}

void preprocess(Preprocessor *pp)
{
    pp->output.count = pp->open_files.count = pp->conditionals.count = pp->unread.count = 0;
    pp->guard_count = pp->counter = pp->asm_macros.count = 0;
    pp->pushed_macros = (Map){0};
    pp->refuses_cycles = false;
    pp->next_in_file = next_in_file;
    reset_names(pp);
    file_enter(pp, pp->main, 0, false);
    file_enter(pp, pp->prelude, 0, false);
    for (CToken token; (token = expand_next(pp)).word; copy_plain_text(pp))
        put(pp, token);
    if (pp->reads_macro_bodies)
        put_macro_bodies(pp);

    pp->unit->token_count = pp->output.count;
    put_padding(pp);
    pp->unit->library.start = pp->output.count;
    VECTOR_EACH (const CToken, token, &pp->files->library)
        put(pp, *token);
    pp->unit->library.end = pp->output.count;
    put_padding(pp);
    pp->unit->tokens = pp->output.items;
}

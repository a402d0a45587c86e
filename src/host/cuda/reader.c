// Decides which passes a source needs.
#include "base/path.h"
#include "host/cuda/literal.h"
#include "host/cuda/preprocessor.h"

// Beyond this much the reader starts afresh, which bounds the memory of a long run.
enum { MOST_KEPT_TEXT = 96 << 20, MOST_KEPT_NAMES = 1 << 20 };

struct CudaReader {
    Arena *arena;   // of the files
    Arena *reading; // of the last reading
    Files files;
    Preprocessor preprocessor;
};

static void forget_files(CudaReader *reader)
{
    arena_reset(reader->arena);
    files_init(&reader->files, reader->arena);
    reader->preprocessor = (Preprocessor){.output_arena = arena_create_child(reader->arena)};
}

CudaReader *cuda_reader_create(Arena *arena)
{
    CudaReader *reader = ARENA_NEW(arena, CudaReader);
    reader->arena = arena_create_child(arena);
    reader->reading = arena_create_child(arena);
    forget_files(reader);
    return reader;
}

bool cuda_reader_is_stale(const CudaReader *reader)
{
    return files_are_stale(&reader->files);
}

Source *cuda_find_companion(CudaReader *reader, const Source *source)
{
    static const char *const ENDINGS[] = {".h", ".hpp", ".cuh"};
    const char *name = path_name(source->path);
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(ENDINGS); i++) {
        const char *problem;
        const char *path = string_format(source->arena, "%.*s%s", (int)(dot - source->path),
                                         source->path, ENDINGS[i]);
        const CFile *file = string_equals(dot, ENDINGS[i])
                                ? NULL
                                : files_open(&reader->files, slice_of(path), &problem);
        if (file && strstr(file->source->bytes, name))
            return source_from_text(source->arena, path, source_text(file->source));
    }
    return NULL;
}

// Whether a rule could have something to say about a text or definition of the source itself.
static bool may_have_findings(Preprocessor *pp, Piece *piece)
{
    if (piece->kind != PIECE_TEXT && piece->kind != PIECE_DEFINE)
        return false;
    piece_lex(pp->files, pp->main, piece);
    for (const CToken *token = piece->tokens; token < piece->tokens + piece->token_count; token++) {
        bool bears_asm =
            token->name->id < pp->names.capacity && pp->names.items[token->name->id].bears_asm;
        if (token->word == WORD_ASM || token->flags & TOKEN_LOOKALIKE || bears_asm ||
            (token->word == WORD_DEVICE_SYNCHRONIZE && piece->seen_in[true] != pp->reading))
            return true;
    }
    return false;
}

static bool is_unread_asm(const Preprocessor *pp, const Piece *piece)
{
    return piece->kind == PIECE_TEXT && piece->mentions_asm && piece->seen_in[true] != pp->reading;
}

// The pieces that the condition's having that value leads to.
static TokenRange pieces_behind(const CFile *file, const Piece *condition, bool value)
{
    TokenRange range = {(uint32_t)(condition - file->pieces.items), condition->next_branch};
    if (value)
        return range;
    for (range.start = range.end;
         range.end < file->pieces.count && file->pieces.items[range.end].kind != PIECE_ENDIF;)
        range.end = file->pieces.items[range.end].next_branch;
    return range;
}

bool is_worth_a_pass(Preprocessor *pp, CFile *file, const Piece *condition, bool value)
{
    if (file->guard && condition == file->pieces.items)
        return false;
    bool is_new = condition->seen_in[value] != pp->reading;
    bool is_own = file == (pp->header ? pp->header : pp->main);
    if (is_own && is_new)
        return true;
    TokenRange range = pieces_behind(file, condition, value);
    pp->steps += range.end - range.start;
    for (uint32_t i = range.start; i < range.end; i++) {
        const Piece *piece = &file->pieces.items[i];
        if (is_new && piece->kind == PIECE_DEFINE && name_state(pp, piece->name)->is_tested)
            return true;
        if (is_own && is_unread_asm(pp, piece))
            return true;
    }
    return false;
}

// Returns the targets that the pass stands for.
static TargetSet run_pass(Preprocessor *pp, uint32_t target, TargetSet candidates, bool is_visited)
{
    const ReadRequest *request = pp->request;
    Arena *arena = arena_create_child(pp->arena);
    CUnit *unit = ARENA_NEW(arena, CUnit);
    *unit = (CUnit){.arena = arena,
                    .names = &pp->files->lexicon.names,
                    .targets = candidates,
                    .is_assumed = pp->assumptions != NULL,
                    .is_for_old_toolkit = pp->is_toolkit_assumed};
    pp->unit = unit;
    pp->target = target;
    pp->pass++;
    preprocess(pp);
    if (pp->unread.count && !pp->is_stopped) {
        // Only now is it known which headers have something new to show.
        VECTOR_EACH (CFile *, file, &pp->unread)
            (*file)->wanted_in = pp->pass + 1;
        pp->pass++;
        unit->files.count = 0;
        preprocess(pp);
        is_visited = true;
    }
    if (is_visited)
        request->visit(request->context, unit);
    TargetSet targets = unit->targets;
    arena_destroy(arena);
    return targets;
}

// Whether other targets or macros could lead to anything of interest in the source itself.
static bool is_main_of_interest(Preprocessor *pp)
{
    VECTOR_EACH (CToken, token, &pp->output)
        if (token->word == WORD_ASM && token->file == pp->main->index)
            return true;
    VECTOR_EACH (Piece, piece, &pp->main->pieces)
        if (may_have_findings(pp, piece))
            return true;
    return false;
}

static void follow_proposals(Preprocessor *pp, bool visits_main)
{
    Map tried = {0};
    for (uint32_t i = 0, passes = 0; i < pp->proposals.count && !pp->is_stopped; i++) {
        Proposal proposal = pp->proposals.items[i];
        uint64_t key = proposal.target;
        LIST_EACH (const Assumption, assumption, proposal.assumptions)
            key = key_with_number(key_with_number(key, assumption->macro->name->id),
                                  assumption->macro->body->name->id);
        if ((!visits_main && proposal.file == pp->main) ||
            !is_worth_a_pass(pp, proposal.file, proposal.condition, proposal.value) ||
            !map_add(pp->arena, &tried, key))
            continue;
        if (++passes > MOST_PASSES || pp->steps > MOST_STEPS / 2)
            return;
        pp->assumptions = proposal.assumptions;
        run_pass(pp, proposal.target, all_targets(pp->request->target_count), visits_main);
    }
}

static bool is_if_digit(Preprocessor *pp, Piece *piece, char digit)
{
    if (piece->kind != PIECE_IF)
        return false;
    piece_lex(pp->files, pp->main, piece);
    return piece->token_count == 1 &&
           piece->tokens->name == pp->files->lexicon.punctuators[(int)digit];
}

typedef VECTOR(Span) Keywords;

static void list_statements(Preprocessor *pp, Piece *piece, Keywords *keywords)
{
    piece_lex(pp->files, pp->main, piece);
    const CToken *tokens = piece->tokens;
    for (uint32_t i = 0; i < piece->token_count; i++) {
        const CToken *keyword = &tokens[i];
        if (keyword->word != WORD_ASM)
            continue;
        while (i + 1 < piece->token_count &&
               (tokens[i + 1].word == WORD_VOLATILE || tokens[i + 1].word == '('))
            i++;
        TokenRange literals = {i + 1, i + 1};
        while (literals.end < piece->token_count && tokens[literals.end].word == WORD_STRING)
            literals.end++;
        Span span = {keyword->offset, keyword->offset + keyword->name->length};
        if (assembly_language(literal_text(pp->scratch, tokens, literals, NULL)) == ASSEMBLY_PTX)
            VECTOR_PUSH(pp->arena, keywords, span);
    }
}

// Code under #if 0, or under the #else of #if 1, is as good as a comment.
static Keywords list_unread_asm(Preprocessor *pp)
{
    Keywords keywords = {0};
    Map dead_ends = {0}; // from where such an #else starts to the #if
    for (uint32_t i = 0; i < pp->main->pieces.count; i++) {
        Piece *piece = &pp->main->pieces.items[i];
        const Piece *always = map_find(&dead_ends, i);
        if (always)
            i = pieces_behind(pp->main, always, false).end;
        else if (is_if_digit(pp, piece, '1'))
            *map_slot(pp->arena, &dead_ends, piece->next_branch) = piece;
        else if (is_if_digit(pp, piece, '0'))
            i = piece->next_branch - 1;
        else if (is_unread_asm(pp, piece))
            list_statements(pp, piece, &keywords);
    }
    return keywords;
}

// Libraries keep branches for older toolkits. These are tried last, and only while asm is unread.
static void read_remaining_asm(Preprocessor *pp)
{
    static const unsigned OLD_TOOLKITS[] = {128, 124, 120, 118, 110, 100, 80};
    Keywords unread = list_unread_asm(pp);
    for (size_t i = 0; pp->request->tries_old_toolkits && i < COUNT_OF(OLD_TOOLKITS); i++) {
        if (!unread.count || pp->is_stopped || pp->steps > MOST_STEPS / 8)
            break;
        pp->is_toolkit_assumed = true;
        pp->assumptions = guess_toolkit(pp, OLD_TOOLKITS[i]);
        pp->proposals.count = 0;
        TargetSet left = all_targets(pp->request->target_count);
        for (uint32_t target = 0; target < pp->request->target_count && !pp->is_stopped; target++)
            if (left & target_bit(target))
                left &= ~run_pass(pp, target, left, true);
        follow_proposals(pp, true);
        unread = list_unread_asm(pp);
    }
    VECTOR_EACH (const Span, keyword, &unread)
        gap_report(pp, GAP_UNREAD_ASM, (Location){pp->main->source, *keyword},
                   "no known target or toolkit enables this branch");
}

static void run_passes(Preprocessor *pp)
{
    const ReadRequest *request = pp->request;
    TargetSet left = all_targets(request->target_count);
    bool visits_main = true;
    pp->reads_all_headers = request->reads_headers;
    for (uint32_t target = 0; target < request->target_count && !pp->is_stopped; target++) {
        if (!(left & target_bit(target)))
            continue;
        left &= ~run_pass(pp, target, left, visits_main);
        if (request->explores && !target) {
            pp->reads_all_headers = false;
            visits_main = pp->header || is_main_of_interest(pp);
            if (!visits_main && !request->reads_headers)
                return;
        }
    }
    if (request->explores) {
        follow_proposals(pp, visits_main);
        read_remaining_asm(pp);
    }
}

Gaps cuda_read(CudaReader *reader, const ReadRequest *request, Arena *arena)
{
    bool is_full =
        reader->files.size > MOST_KEPT_TEXT || reader->files.lexicon.names.count > MOST_KEPT_NAMES;
    if (is_full && !request->keeps_files)
        forget_files(reader);
    arena_reset(reader->reading);
    Preprocessor *pp = &reader->preprocessor;
    *pp = (Preprocessor){.files = &reader->files,
                         .names = pp->names,
                         .touched = pp->touched,
                         .output = pp->output,
                         .output_arena = pp->output_arena,
                         .reading = pp->reading + 1,
                         .pass = pp->pass,
                         .request = request,
                         .arena = reader->reading,
                         .gap_arena = arena,
                         .scratch = arena_create_child(reader->reading)};
    pp->main = files_cut_source(pp->files, pp->arena, request->source);
    if (request->header)
        pp->header = files_cut_source(pp->files, pp->arena, request->header);
    builtins_define(pp);
    predefine(pp);
    include_prepare(pp);
    run_passes(pp);
    return pp->gaps;
}

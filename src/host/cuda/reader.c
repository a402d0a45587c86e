// Runs the preprocessor over a source as often as it takes: once for each class of targets and, if
// no target was chosen, for guessed macros and older toolkits until every asm statement has been
// seen.
#include "base/path.h"
#include "host/cuda/preprocessor.h"

// Beyond this much the reader starts afresh, which bounds the memory of a long run.
enum { MOST_KEPT_TEXT = 96 << 20, MOST_KEPT_NAMES = 1 << 20 };

// Templates are followed only through a unit with all its headers. Up to this much text, all are
// read for each class of targets.
enum { SMALL_HEADERS = 2 << 20, SMALL_HEADERS_IN_EDITOR = 256 << 10 };

// No pass that is only for unread branches starts after this, so that none runs into the limit.
enum { MOST_OPTIONAL_STEPS = MOST_STEPS / 8 * 7 };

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
        bool has_asm =
            token->name->id < pp->names.capacity && pp->names.items[token->name->id].has_asm;
        if (token->word == WORD_ASM || token->flags & TOKEN_LOOKALIKE || has_asm ||
            (token->word == WORD_DEVICE_SYNCHRONIZE && piece->seen_in[true] != pp->reading))
            return true;
    }
    return false;
}

static const char *describe_assumptions(Arena *arena, const Assumption *assumptions)
{
    Strings all = {0};
    LIST_EACH (const Assumption, each, assumptions)
        VECTOR_PUSH(
            arena, &all,
            string_format(arena, "%s=%s", each->macro->name->text, each->macro->body->name->text));
    strings_sort(&all);
    return all.count ? string_join(arena, &all, "and") : NULL;
}

// Whether the pass has left headers unread that it would cost little to read.
static bool has_small_headers(const Preprocessor *pp)
{
    const ReadRequest *request = pp->request;
    size_t size = 0;
    for (uint32_t i = FIRST_HEADER; i < pp->unit->files.count; i++)
        size += pp->unit->files.items[i].is_system ? 0 : pp->unit->files.items[i].source->size;
    return !pp->reads_all_headers && !pp->assumptions && !pp->reads_macro_bodies && size &&
           size <= (request->reads_headers         ? SMALL_HEADERS
                    : request->reads_small_headers ? SMALL_HEADERS_IN_EDITOR
                                                   : 0);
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
                    .assumptions = describe_assumptions(arena, pp->assumptions),
                    .is_macro_bodies = pp->reads_macro_bodies,
                    .long_size = host_long_size(request->toolchain),
                    .excuse = pp->excuse};
    pp->unit = unit;
    pp->target = target;
    pp->pass++;
    preprocess(pp);
    bool reads_all = has_small_headers(pp) && (is_visited || pp->unread.count);
    if ((reads_all || pp->unread.count) && !pp->is_stopped) {
        bool read_all = pp->reads_all_headers;
        pp->reads_all_headers |= reads_all;
        // Only now is it known which headers have something new to show.
        VECTOR_EACH (CFile *, file, &pp->unread)
            (*file)->wanted_in = pp->pass + 1;
        pp->pass++;
        unit->files.count = 0;
        preprocess(pp);
        pp->reads_all_headers = read_all;
        is_visited = true;
    }
    if (is_visited)
        request->visit(request->context, unit);
    PassSetup setup = {target, unit->targets, pp->assumptions, pp->excuse};
    if (pp->asm_macros.count && !pp->reads_macro_bodies)
        VECTOR_PUSH(pp->arena, &pp->defining_passes, setup);
    TargetSet targets = unit->targets;
    arena_destroy(arena);
    return targets;
}

// Whether other targets or macros could lead to anything of interest in the source itself.
static bool main_may_have_findings(Preprocessor *pp)
{
    VECTOR_EACH (CToken, token, &pp->output)
        if (token->word == WORD_ASM && token->file == pp->main->index)
            return true;
    VECTOR_EACH (Piece, piece, &pp->main->pieces)
        if (may_have_findings(pp, piece))
            return true;
    return false;
}

static void run_queued_passes(Preprocessor *pp, bool visits_main)
{
    Map tried = {0};
    for (uint32_t i = 0, passes = 0; i < pp->queue.count && !pp->is_stopped; i++) {
        QueuedPass queued = pp->queue.items[i];
        uint64_t key = queued.target;
        LIST_EACH (const Assumption, assumption, queued.assumptions)
            key = key_with_number(key_with_number(key, assumption->macro->name->id),
                                  assumption->macro->body->name->id);
        if ((!visits_main && queued.file == pp->main) ||
            !is_worth_a_pass(pp, queued.file, queued.condition, queued.value) ||
            !map_add(pp->arena, &tried, key))
            continue;
        if (++passes > MOST_PASSES || pp->steps > MOST_STEPS / 2)
            return;
        pp->assumptions = queued.assumptions;
        run_pass(pp, queued.target, all_targets(pp->request->target_count), visits_main);
    }
}

static Branch whole_file(CFile *file)
{
    return (Branch){file, {0, file->pieces.count}};
}

static bool may_read_more(Preprocessor *pp, uint64_t most_steps)
{
    return !pp->is_stopped && pp->steps <= most_steps && (!pp->header || pp->has_entered_header) &&
           unread_list(pp, whole_file(own_file(pp)), false).count;
}

static void read_again(Preprocessor *pp, const Assumption *assumptions, const char *excuse)
{
    pp->assumptions = assumptions;
    pp->excuse = excuse;
    pp->queue.count = 0;
    TargetSet left = all_targets(pp->request->target_count);
    for (uint32_t target = 0; target < pp->request->target_count && !pp->is_stopped; target++)
        if (left & target_bit(target) && pp->steps <= MOST_OPTIONAL_STEPS)
            left &= ~run_pass(pp, target, left, true);
    run_queued_passes(pp, true);
}

// Libraries keep branches for older toolkits.
static void read_for_old_toolkits(Preprocessor *pp)
{
    static const unsigned OLD_TOOLKITS[] = {128, 124, 120, 118, 110, 100, 80};
    for (size_t i = 0; i < COUNT_OF(OLD_TOOLKITS) && may_read_more(pp, MOST_STEPS / 8); i++)
        read_again(pp, guess_toolkit(pp, OLD_TOOLKITS[i]),
                   "only an older toolkit compiles this branch, and it may accept this");
}

// An #elif for some targets may follow a branch that takes them all. Its text is still meant for
// them, and comes into use as soon as the order is mended.
static void read_covered_branches(Preprocessor *pp)
{
    while (may_read_more(pp, MOST_OPTIONAL_STEPS) && unread_uncover_branches(pp))
        read_again(pp, NULL, "an earlier branch is always taken in the place of this one");
    pp->passed_over = (Map){0};
}

// Which macros nothing expands is known only now, so the passes that defined them are run again.
static void read_macro_bodies(Preprocessor *pp)
{
    bool has_unused = false;
    VECTOR_EACH (const Piece, piece, &own_file(pp)->pieces)
        has_unused |= piece->kind == PIECE_DEFINE && unread_has_asm(pp, piece);
    pp->reads_macro_bodies = true;
    for (uint32_t i = 0; has_unused && i < pp->defining_passes.count && !pp->is_stopped; i++) {
        PassSetup setup = pp->defining_passes.items[i];
        pp->assumptions = setup.assumptions;
        pp->excuse = setup.excuse;
        run_pass(pp, setup.target, setup.candidates, true);
    }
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
            visits_main = pp->header || main_may_have_findings(pp);
            if (!visits_main && !request->reads_headers)
                return;
        }
    }
    if (request->explores) {
        run_queued_passes(pp, visits_main);
        if (request->tries_old_toolkits)
            read_for_old_toolkits(pp);
        read_covered_branches(pp);
    }
    read_macro_bodies(pp);
    VECTOR_EACH (const Branch, branch, &pp->branches_in_doubt)
        unread_report(pp, *branch,
                      "its branch depends on a macro or header that is not known here");
    if (request->explores)
        unread_report(pp, whole_file(own_file(pp)),
                      "no known target or toolkit enables this branch");
}

static Preprocessor *begin_reading(CudaReader *reader, const ReadRequest *request, Arena *arena)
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
    return pp;
}

Strings cuda_find_includes(CudaReader *reader, Source *source, const Toolchain *toolchain,
                           bool (*wants)(const char *name))
{
    ReadRequest request = {.source = source, .toolchain = toolchain};
    Preprocessor *pp = begin_reading(reader, &request, source->arena);
    Strings paths = {0};
    VECTOR_EACH (Piece, piece, &pp->main->pieces) {
        const CFile *file = piece->kind == PIECE_INCLUDE ? include_peek(pp, piece, wants) : NULL;
        if (file && (strstr(file->source->bytes, "asm") || strstr(source->bytes, "asm")))
            strings_add_once(source->arena, &paths,
                             string_copy(source->arena, file->identity->text));
    }
    return paths;
}

Gaps cuda_read(CudaReader *reader, const ReadRequest *request, Arena *arena)
{
    Preprocessor *pp = begin_reading(reader, request, arena);
    assert(request->target_count > 0 && request->target_count <= MOST_TARGETS);
    builtins_define(pp);
    predefine(pp);
    include_prepare(pp);
    if (unread_is_generator_input(pp, own_file(pp)))
        unread_report(
            pp, whole_file(own_file(pp)),
            "the file is a template for a generator such as Jinja; check what that writes");
    else
        run_passes(pp);
    return pp->gaps;
}

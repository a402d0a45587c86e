// Finds the files that #include names. Without a compile command, the folders around the source and
// around the including file are tried last, which finds most projects' own headers.
#include <dirent.h>

#include "base/path.h"
#include "host/cuda/preprocessor.h"

enum { MOST_ANCESTORS = 10, MOST_SIBLINGS = 200 };

typedef struct {
    Strings ancestors, siblings;
} NearbyFolders;

typedef struct {
    Slice path;
    bool is_angled;
} HeaderName;

typedef struct {
    CFile *file;
    uint32_t folder;
    const char *problem;
} Found;

static bool exists(Preprocessor *pp, Slice folder, const char *name)
{
    return path_exists(string_format(pp->arena, "%.*s/%s", SLICE_ARGS(folder), name));
}

// The toolkit's headers are not the user's to mend, however they are found.
static void add_folder(Preprocessor *pp, Slice path, bool is_system)
{
    SearchFolder folder = {string_format(pp->arena, "%.*s/", SLICE_ARGS(path)),
                           is_system || exists(pp, path, "cuda_runtime_api.h") ||
                               exists(pp, path, "../cuda_runtime_api.h")};
    VECTOR_PUSH(pp->arena, &pp->folders, folder);
}

// The folders from `folder` up to the repository's, each followed by its include/ if it has one.
static Strings list_ancestors(Preprocessor *pp, Slice folder)
{
    Strings paths = {0};
    for (int level = 0; level < MOST_ANCESTORS && folder.length > 1; level++) {
        folder.length--;
        if (slice_is(folder, "/usr"))
            break;
        Arena *arena = pp->files->arena;
        VECTOR_PUSH(arena, &paths, slice_copy(arena, folder));
        if (exists(pp, folder, "include"))
            VECTOR_PUSH(arena, &paths, string_format(arena, "%.*s/include", SLICE_ARGS(folder)));
        if (exists(pp, folder, ".git"))
            break;
        while (folder.length && folder.bytes[folder.length - 1] != '/')
            folder.length--;
    }
    return paths;
}

static Strings list_siblings(Preprocessor *pp, Slice folder)
{
    Arena *arena = pp->files->arena;
    Strings paths = {0};
    const char *parent = string_format(arena, "%.*s..", SLICE_ARGS(folder));
    DIR *entries = exists(pp, folder, ".git") ? NULL : opendir(parent);
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (entry->d_name[0] != '.' && paths.count <= MOST_SIBLINGS)
            VECTOR_PUSH(arena, &paths, string_format(arena, "%s/%s", parent, entry->d_name));
    if (entries)
        closedir(entries);
    return paths.count <= MOST_SIBLINGS ? paths : (Strings){0};
}

static const NearbyFolders *nearby_folders_of(Preprocessor *pp, const CFile *file)
{
    Files *files = pp->files;
    void **slot = map_slot(files->arena, &files->nearby_folders, key_with_text(0, file->folder));
    if (!*slot) {
        NearbyFolders found = {list_ancestors(pp, file->folder), list_siblings(pp, file->folder)};
        *slot = arena_copy(files->arena, &found, sizeof found);
    }
    return *slot;
}

void include_prepare(Preprocessor *pp)
{
    const Toolchain *toolchain = pp->request->toolchain;
    VECTOR_EACH (const char *, path, &toolchain->include_folders)
        add_folder(pp, slice_of(*path), false);
    VECTOR_EACH (const char *, path, &toolchain->system_folders)
        add_folder(pp, slice_of(*path), true);
    if (!toolchain->is_complete)
        VECTOR_EACH (const char *, path, &nearby_folders_of(pp, pp->main)->ancestors)
            add_folder(pp, slice_of(*path), false);
    Text all = {.arena = pp->arena};
    text_format(&all, "%d", toolchain->is_complete);
    VECTOR_EACH (SearchFolder, folder, &pp->folders)
        text_format(&all, "%s\n", folder->path);
    pp->search_path = names_intern(&pp->files->lexicon.names, text_slice(&all));
}

static bool is_computed(CTokens tokens)
{
    return tokens.count && tokens.items->flags & TOKEN_NAME;
}

// The path is empty if the tokens name no header.
static HeaderName read_header_name(Preprocessor *pp, CTokens tokens)
{
    if (is_computed(tokens))
        tokens = expand_list(pp, tokens);
    if (!tokens.count)
        return (HeaderName){0};
    const Name *first = tokens.items->name;
    if (tokens.items->word == WORD_STRING && first->length > 2)
        return (HeaderName){{first->text + 1, first->length - 2}, false};
    Text path = {.arena = pp->scratch};
    for (uint32_t i = 1; tokens.items->word == '<' && i < tokens.count; i++) {
        if (tokens.items[i].word == '>')
            return (HeaderName){text_slice(&path), true};
        if (i > 1 && tokens.items[i].flags & TOKEN_SPACED)
            text_append_char(&path, ' ');
        text_append(&path, name_slice(tokens.items[i].name));
    }
    return (HeaderName){0};
}

static Found look_in(Preprocessor *pp, Slice folder, Slice name)
{
    Text path = {.arena = pp->scratch};
    text_append(&path, folder);
    for (size_t i = 0; i < name.length; i++)
        text_append_char(&path, name.bytes[i] == '\\' ? '/' : name.bytes[i]);
    Found found = {0};
    found.file = files_open(pp->files, text_slice(&path), &found.problem);
    return found;
}

// Whether the language, the system or the toolkit is sure to have it.
static bool is_known_header(HeaderName name)
{
    static const char NAMES[] =
        "assert.h float.h inttypes.h limits.h math.h stdarg.h stdbool.h stddef.h stdint.h stdio.h "
        "stdlib.h string.h unistd.h sys/* algorithm array cassert climits cmath cstddef cstdint "
        "cstdio cstdlib cstring limits memory optional string tuple type_traits utility vector "
        "version builtin_types.h cooperative_groups* cub/* cublas* cuda.h cuda_awbarrier* "
        "cuda_bf16* "
        "cuda_fp* cuda_pipeline* cuda_runtime* cuda/std/* cuda/atomic cuda/barrier cuda/pipeline "
        "cuda/ptx curand* device_atomic_functions.h device_functions.h "
        "device_launch_parameters.h device_types.h driver_types.h mma.h nv/* thrust/* "
        "vector_types.h";
    return words_match(NAMES, name.path);
}

// Whether it is likely to be one of theirs, so that it is not expected to be found.
static bool is_absolute(const Preprocessor *pp, HeaderName name)
{
    Slice start = {name.path.bytes, MIN(name.path.length, strlen("C:/"))};
    return path_is_absolute(path_with_slashes(pp->arena, slice_copy(pp->arena, start)));
}

static bool is_standard_header(HeaderName name)
{
    // Projects have folders named cuda too, but include from them with quotes.
    if (is_known_header(name) || (name.is_angled && slice_starts_with(name.path, "cuda/")))
        return true;
    bool has_folder = memchr(name.path.bytes, '/', name.path.length);
    bool has_ending = memchr(name.path.bytes, '.', name.path.length);
    return !has_ending || (name.is_angled && !has_folder && slice_ends_with(name.path, ".h"));
}

// Looks above the including file, and then in the folders beside its own if just one has the name.
static Found look_around(Preprocessor *pp, const CFile *includer, Slice name)
{
    const NearbyFolders *around = nearby_folders_of(pp, includer);
    name = slice_of(string_format(pp->scratch, "/%.*s", SLICE_ARGS(name)));
    Found only = {0};
    VECTOR_EACH (const char *, folder, &around->ancestors)
        if ((only = look_in(pp, slice_of(*folder), name)).file)
            return only;
    VECTOR_EACH (const char *, folder, &around->siblings) {
        Found found = look_in(pp, slice_of(*folder), name);
        if (found.file && only.file && found.file != only.file)
            return (Found){0};
        only = found.file ? found : only;
    }
    return only;
}

static Found search(Preprocessor *pp, const CFile *includer, HeaderName name, uint32_t first_folder)
{
    Found found = {0};
    if (!name.path.length)
        return found;
    if (is_absolute(pp, name))
        return look_in(pp, slice_of(""), name.path);
    if (!name.is_angled && !first_folder)
        found = look_in(pp, includer->folder, name.path);
    for (uint32_t i = first_folder; !found.file && !found.problem && i < pp->folders.count; i++) {
        found = look_in(pp, slice_of(pp->folders.items[i].path), name.path);
        found.folder = i + 1;
    }
    return found;
}

static Found search_or_guess(Preprocessor *pp, const CFile *includer, HeaderName name,
                             uint32_t first_folder)
{
    Found found = search(pp, includer, name, first_folder);
    if (found.file || found.problem || first_folder || pp->request->toolchain->is_complete ||
        !name.path.length || is_absolute(pp, name) || is_standard_header(name))
        return found;
    return look_around(pp, includer, name.path);
}

static bool is_in_system_folder(const Preprocessor *pp, Found found)
{
    return found.folder && pp->folders.items[found.folder - 1].is_system;
}

bool include_exists(Preprocessor *pp, CTokens header_name)
{
    HeaderName name = read_header_name(pp, header_name);
    if (search(pp, current_file(pp)->file, name, 0).file || is_known_header(name))
        return true;
    pp->condition->is_in_doubt |= name.is_angled || !pp->request->toolchain->is_complete;
    return false;
}

CFile *include_peek(Preprocessor *pp, Piece *piece, bool (*wants)(const char *name))
{
    piece_lex(pp->files, pp->main, piece);
    CTokens tokens = {(CToken *)piece->tokens, piece->token_count};
    HeaderName name = is_computed(tokens) ? (HeaderName){0} : read_header_name(pp, tokens);
    if (!name.path.length || (name.is_angled && is_standard_header(name)) ||
        !wants(slice_copy(pp->scratch, name.path)))
        return NULL;
    if (!pp->search_path)
        include_prepare(pp);
    Found found = search_or_guess(pp, pp->main, name, 0);
    return is_in_system_folder(pp, found) ? NULL : found.file;
}

static Location locate_directive(const Preprocessor *pp, const Piece *piece)
{
    Span span = piece->span;
    if (piece->token_count) {
        const CToken *last = &piece->tokens[piece->token_count - 1];
        span = (Span){piece->tokens->offset, last->offset + last->name->length};
    }
    return (Location){current_file(pp)->file->source, span};
}

// Returns whether the outcome would be the same the next time, with nothing to report.
static bool report_missing(Preprocessor *pp, const Piece *piece, HeaderName name, Found found)
{
    Location location = locate_directive(pp, piece);
    if (!found.problem && name.path.length && is_standard_header(name))
        return true;
    pp->unit->lacks_headers = true;
    if (current_file(pp)->is_system || pp->assumptions)
        return false;
    if (found.problem)
        gap_report(pp, GAP_LIMIT, location, "%.*s is not read: %s", SLICE_ARGS(name.path),
                   found.problem);
    else if (name.path.length)
        gap_report(pp, GAP_MISSING_INCLUDE, location, "%.*s is not found", SLICE_ARGS(name.path));
    else
        gap_report(pp, GAP_MISSING_INCLUDE, location, "the name of this header is not known");
    return false;
}

static Found resolve(Preprocessor *pp, Piece *piece)
{
    if (piece->found.search_path == pp->search_path)
        return (Found){piece->found.file, piece->found.folder, NULL};
    expand_release_scratch(pp);
    CTokens tokens = directive_tokens(pp, piece);
    HeaderName name = read_header_name(pp, tokens);
    bool is_next = piece->kind == PIECE_INCLUDE_NEXT;
    Found found =
        search_or_guess(pp, current_file(pp)->file, name, is_next ? current_file(pp)->folder : 0);
    bool is_settled = found.file || report_missing(pp, piece, name, found);
    if (is_settled && !is_next && !is_computed(tokens)) {
        piece->found.search_path = pp->search_path;
        piece->found.file = found.file;
        piece->found.folder = found.folder;
    }
    return found;
}

void include_file(Preprocessor *pp, Piece *piece)
{
    Found found = resolve(pp, piece);
    CFile *file = found.file;
    if (!file)
        return;
    if (file->identity == pp->main->identity)
        file = pp->main;
    else if (pp->header && file->identity == pp->header->identity)
        file = pp->header;
    bool was_entered = file->pass == pp->pass;
    if (was_entered && (file->is_once || (file->open_count && pp->refuses_cycles)))
        return;
    if (file->guard && macro_find(pp, file->guard))
        return;
    if (pp->open_files.count > DEEPEST_INCLUDE) {
        if (!pp->refuses_cycles)
            gap_report(pp, GAP_LIMIT, locate_directive(pp, piece),
                       "this header is not read: includes nest more than %d deep, as they do in a "
                       "cycle without a guard",
                       DEEPEST_INCLUDE);
        pp->refuses_cycles = true;
    } else if (!was_entered && pp->unit->files.count >= MOST_FILES) {
        gap_report(pp, GAP_LIMIT, locate_directive(pp, piece),
                   "this header is not read: the source includes more than %d files", MOST_FILES);
    } else {
        bool is_system = current_file(pp)->is_system || is_in_system_folder(pp, found);
        file_enter(pp, file, found.folder, is_system);
    }
}

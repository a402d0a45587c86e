// Loads source files, and cuts each into directives and the text between them.
#include "host/cuda/files.h"

#include <limits.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "host/cuda/lex.h"
#include "host/cuda/unit.h"

typedef struct {
    bool is_tried;
    CFile *file;
    const char *problem;
} PathEntry;

static const struct {
    const char *name;
    PieceKind kind;
} DIRECTIVES[] = {
    {"define", PIECE_DEFINE},     {"if", PIECE_IF},           {"endif", PIECE_ENDIF},
    {"else", PIECE_ELSE},         {"include", PIECE_INCLUDE}, {"include_next", PIECE_INCLUDE_NEXT},
    {"ifdef", PIECE_IFDEF},       {"ifndef", PIECE_IFNDEF},   {"elif", PIECE_ELIF},
    {"pragma", PIECE_PRAGMA},     {"undef", PIECE_UNDEF},     {"elifdef", PIECE_ELIFDEF},
    {"elifndef", PIECE_ELIFNDEF},
};

static const char *const LIBRARY[] = {
#include "host/cuda/library.inc"
};

void files_init(Files *files, Arena *arena)
{
    *files = (Files){.arena = arena};
    lexicon_init(&files->lexicon, arena);
    for (size_t i = 0; i < COUNT_OF(LIBRARY); i++)
        lex_tokens(&files->lexicon,
                   (Cursor){LIBRARY[i], LIBRARY[i], LIBRARY[i] + strlen(LIBRARY[i])}, arena,
                   &files->library);
    // No file has this text, so its tokens are placed at the start of the compiler's macros.
    VECTOR_EACH (CToken, token, &files->library) {
        token->file = FIRST_HEADER - 1;
        token->offset = 0;
        token->flags |= TOKEN_FROM_MACRO;
    }
}

static Slice read_name(Cursor *cursor)
{
    lex_skip_blanks(cursor);
    const char *start = cursor->at;
    cursor->at = ascii_skip_name(start);
    return (Slice){start, (size_t)(cursor->at - start)};
}

static uint32_t offset_of(const Cursor *cursor)
{
    return (uint32_t)(cursor->at - cursor->start);
}

// Directives that change nothing here, such as #error and #line, leave no piece.
static void cut_directive(Files *files, Cursor *cursor)
{
    cursor->at++;
    Slice name = read_name(cursor);
    Cursor rest = *cursor;
    lex_skip_line(cursor);
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++) {
        if (!slice_is(name, DIRECTIVES[i].name))
            continue;
        Piece piece = {.kind = DIRECTIVES[i].kind, .span = {offset_of(&rest), offset_of(cursor)}};
        if (piece.kind == PIECE_DEFINE || piece.kind == PIECE_IFNDEF)
            piece.name = names_intern(&files->lexicon.names, read_name(&rest));
        VECTOR_PUSH(files->arena, &files->cut, piece);
        return;
    }
}

static void cut_pieces(Files *files, CFile *file)
{
    const char *bytes = file->source->bytes;
    Cursor cursor = {bytes, bytes, bytes + file->source->size, file->is_gbk};
    if (slice_starts_with(source_text(file->source), BYTE_ORDER_MARK))
        cursor.at += strlen(BYTE_ORDER_MARK);
    files->cut.count = 0;
    for (bool is_in_text = false; cursor.at < cursor.end; cursor.at += cursor.at < cursor.end) {
        lex_skip_blanks(&cursor);
        if (cursor.at == cursor.end || *cursor.at == '\n')
            continue;
        if (*cursor.at == '#') {
            cut_directive(files, &cursor);
            is_in_text = false;
            continue;
        }
        if (!is_in_text)
            VECTOR_PUSH(files->arena, &files->cut, (Piece){.span.start = offset_of(&cursor)});
        is_in_text = true;
        lex_skip_line(&cursor);
        VECTOR_LAST(&files->cut)->span.end = offset_of(&cursor);
    }
    if (cursor.unclosed) {
        uint32_t start = (uint32_t)(cursor.unclosed - bytes);
        file->unclosed = *cursor.unclosed == '/' ? "comment" : "raw string";
        file->unclosed_at = (Span){start, start + 2};
    }
    file->pieces = files->cut;
    VECTOR_UNSHARE(file->arena, &file->pieces);
}

// A branch that nothing ends runs to the end of the file. One that nothing began keeps 0.
static void link_branches(CFile *file)
{
    VECTOR(Piece *) open = {0};
    for (uint32_t i = 0; i < file->pieces.count; i++) {
        Piece *piece = &file->pieces.items[i];
        if (piece->kind < PIECE_IF)
            continue;
        if (!piece_starts_conditional(piece)) {
            if (!open.count)
                continue;
            open.items[--open.count]->next_branch = i;
        }
        piece->next_branch = file->pieces.count;
        if (piece->kind != PIECE_ENDIF)
            VECTOR_PUSH(file->arena, &open, piece);
    }
    if (open.count && !file->unclosed) {
        file->unclosed = "conditional";
        file->unclosed_at = (*VECTOR_LAST(&open))->span;
    }
    const Piece *first = file->pieces.items;
    if (file->pieces.count && first->kind == PIECE_IFNDEF &&
        first->next_branch == file->pieces.count - 1 &&
        VECTOR_LAST(&file->pieces)->kind == PIECE_ENDIF)
        file->guard = first->name;
}

TokenRange pieces_behind(const CFile *file, const Piece *condition, bool value)
{
    TokenRange range = {(uint32_t)(condition - file->pieces.items), condition->next_branch};
    if (value)
        return range;
    for (range.start = range.end;
         range.end < file->pieces.count && file->pieces.items[range.end].kind != PIECE_ENDIF;)
        range.end = file->pieces.items[range.end].next_branch;
    return range;
}

// Looks for the letters alone, which is quick and errs on the safe side.
static void mark_asm(CFile *file)
{
    const char *bytes = file->source->bytes;
    const char *found = strstr(bytes, "asm");
    VECTOR_EACH (Piece, piece, &file->pieces) {
        if (found && found < bytes + piece->span.start)
            found = strstr(bytes + piece->span.start, "asm");
        piece->mentions_asm = found && found < bytes + piece->span.end;
    }
}

// In GBK, Big5 and Shift JIS, the second byte of a character can be a backslash.
static bool hides_backslash(const Source *source)
{
    for (const char *at = source->bytes; (at = strchr(at, '\\')); at++)
        if (at > source->bytes && (unsigned char)at[-1] > INT8_MAX)
            return !utf8_is_valid(source_text(source));
    return false;
}

static CFile *cut_file(Files *files, Arena *arena, Source *source, const Name *identity)
{
    CFile *file = ARENA_NEW(arena, CFile);
    file->arena = arena;
    file->source = source;
    source_unify_line_ends(source);
    file->identity = identity;
    file->folder = (Slice){identity->text, (size_t)(path_name(identity->text) - identity->text)};
    file->is_gbk = hides_backslash(source);
    cut_pieces(files, file);
    link_branches(file);
    mark_asm(file);
    return file;
}

static const Name *real_path(Files *files, const char *path)
{
    const char *real = os_real_path(files->arena, path);
    return names_intern(&files->lexicon.names, slice_of(real ? real : path));
}

CFile *files_cut_source(Files *files, Arena *arena, Source *source)
{
    return cut_file(files, arena, source, real_path(files, source->path));
}

static PathEntry *entry_of(Files *files, const Name *path)
{
    return MAP_OBTAIN(files->arena, &files->paths, path->id, PathEntry);
}

// Changes when the file does, and is 0 if there is none.
static uint64_t stamp_of(FileInfo info)
{
    return info.is_folder ? 0 : info.stamp;
}

bool files_are_stale(const Files *files)
{
    VECTOR_EACH (const PathStamp, seen, &files->stamps)
        if (stamp_of(os_file_info(seen->path->text)) != seen->stamp)
            return true;
    return false;
}

// Only regular files are opened: a pipe would block, and a device might never end.
static PathEntry load(Files *files, const Name *path)
{
    PathEntry entry = {.is_tried = true};
    FileInfo info = os_file_info(path->text);
    PathStamp seen = {path, stamp_of(info)};
    VECTOR_PUSH(files->arena, &files->stamps, seen);
    if (!seen.stamp)
        return entry;
    const Name *identity = real_path(files, path->text);
    if (entry_of(files, identity)->is_tried)
        return *entry_of(files, identity);
    if (!info.is_regular) {
        entry.problem = "it is not a regular file";
    } else if (info.size > LARGEST_HEADER) {
        entry.problem = string_format(files->arena, "it is over %d MB", LARGEST_HEADER >> 20);
    } else {
        // Files of the kernel claim to be empty, and some of them block.
        Text saved = {.arena = files->arena};
        if (!info.size || !(entry.problem = file_read(identity->text, &saved))) {
            Source *source =
                source_from_saved(path_real_shown(files->arena, identity->text), saved);
            entry.problem = source->problem;
            entry.file = source->problem ? NULL : cut_file(files, files->arena, source, identity);
        }
        files->size += saved.length;
    }
    return *entry_of(files, identity) = entry;
}

CFile *files_open(Files *files, Slice path, const char **problem)
{
    const Name *name = names_intern(&files->lexicon.names, path);
    PathEntry *entry = entry_of(files, name);
    if (!entry->is_tried)
        *entry = load(files, name);
    *problem = entry->problem;
    return entry->file;
}

void piece_lex_once(Files *files, const CFile *file, const Piece *piece)
{
    const char *bytes = file->source->bytes;
    Cursor cursor = {bytes, bytes + piece->span.start, bytes + piece->span.end, file->is_gbk};
    files->lexed.count = 0;
    lex_tokens(&files->lexicon, cursor, files->arena, &files->lexed);
}

void piece_lex(Files *files, const CFile *file, Piece *piece)
{
    if (piece->is_lexed)
        return;
    piece_lex_once(files, file, piece);
    piece->token_count = files->lexed.count;
    piece->tokens =
        arena_copy(file->arena, files->lexed.items, piece->token_count * sizeof(CToken));
    piece->is_lexed = true;
}

// Source files as the preprocessor keeps them. A file is read once and cut into pieces, each a
// directive or the text between two. A piece is lexed at its first use, so that a skipped group or
// a header that only gives macros costs next to nothing.
#ifndef PTXTIDY_HOST_CUDA_FILES_H
#define PTXTIDY_HOST_CUDA_FILES_H

#include "base/map.h"
#include "host/cuda/token.h"

typedef enum {
    PIECE_TEXT,
    PIECE_DEFINE,
    PIECE_UNDEF,
    PIECE_INCLUDE,
    PIECE_INCLUDE_NEXT,
    PIECE_PRAGMA,
    PIECE_IF,
    PIECE_IFDEF,
    PIECE_IFNDEF,
    PIECE_ELIF,
    PIECE_ELIFDEF,
    PIECE_ELIFNDEF,
    PIECE_ELSE,
    PIECE_ENDIF,
} PieceKind;

typedef struct CFile CFile;

typedef struct {
    uint8_t kind; // PieceKind
    bool is_lexed;
    bool mentions_asm;
    Span span;            // of a directive: what follows its name
    uint32_t next_branch; // of a conditional: the index of its next #elif, #else or #endif
    uint32_t token_count;
    const CToken *tokens;
    const Name *name;            // what a #define defines, or an #ifndef tests
    struct Condition *condition; // of a conditional, once evaluated
    union {
        struct Macro *macro; // of a #define, once parsed
        struct {             // of an #include: what it found along that search path
            const Name *search_path;
            CFile *file;
            uint32_t folder;
        } found;
        // The last reading of a source in which text was read (both), or in which a condition was
        // false (the first) or true.
        uint32_t seen_in[2];
    };
} Piece;

typedef VECTOR(Piece) Pieces;

struct CFile {
    Arena *arena;
    Source *source;
    const Name *identity; // its real path
    Slice folder;         // with the final slash
    bool is_gbk;
    Pieces pieces;
    const char *unclosed; // "comment" or the like, if one runs from `unclosed_at` to the end
    Span unclosed_at;
    const Name *guard; // of a file that is all inside #ifndef

    uint32_t pass; // the last one that entered it; the rest is about that pass
    uint16_t index;
    uint16_t open_count;
    bool is_once;

    uint32_t wanted_in; // the last pass that was asked to read its text
};

// What a path led to when it was first tried.
typedef struct {
    const Name *path;
    uint64_t stamp; // 0 for nothing
} PathStamp;

// The headers that one thread has read.
typedef struct {
    Arena *arena;
    Lexicon lexicon;
    Map paths;          // by the id of a path's name
    Map nearby_folders; // by the key of a folder: where its files' headers may be
    Map preludes;       // by the key of their text
    CTokens library;
    uint32_t macro_count;
    VECTOR(PathStamp) stamps;
    size_t size;   // of all their text
    CTokens lexed; // room to lex a piece in
    Pieces cut;    // and to cut a file in
} Files;

enum { LARGEST_HEADER = 256 << 20 };

void files_init(Files *files, Arena *arena);
// NULL if there is no such file, or else with `*problem` set to why it cannot be read.
CFile *files_open(Files *files, Slice path, const char **problem);
bool files_are_stale(const Files *files);
// For text that the caller has. The result is not kept in `files`.
CFile *files_cut_source(Files *files, Arena *arena, Source *source);

// The tokens are in `files->lexed`, until the next piece is lexed.
void piece_lex_once(Files *files, const CFile *file, const Piece *piece);
void piece_lex(Files *files, const CFile *file, Piece *piece);

// The pieces that are read if the conditional directive has that value.
TokenRange pieces_behind(const CFile *file, const Piece *condition, bool value);

static inline bool piece_starts_conditional(const Piece *piece)
{
    return piece->kind >= PIECE_IF && piece->kind <= PIECE_IFNDEF;
}

#endif

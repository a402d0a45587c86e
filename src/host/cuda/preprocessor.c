// The small services that every part of the preprocessor uses: the state of each name, the stack of
// open files, making tokens, and reporting what could not be read.
#include "host/cuda/preprocessor.h"

#include "host/cuda/arithmetic.h"
#include "host/cuda/lex.h"

NameState *name_state(Preprocessor *pp, const Name *name)
{
    VECTOR_RESERVE(pp->files->arena, &pp->names, (size_t)name->id + 1);
    NameState *state = &pp->names.items[name->id];
    if (!state->is_touched)
        VECTOR_PUSH(pp->files->arena, &pp->touched, name->id);
    state->is_touched = true;
    return state;
}

void gap_report(Preprocessor *pp, GapKind kind, Location location, const char *format, ...)
{
    if (location.source == pp->prelude->source)
        location = (Location){pp->main->source, span_at(0)};
    uint64_t place = key_with_number((uintptr_t)location.source, location.span.start);
    if (!map_add(pp->arena, &pp->gap_places, place))
        return;
    const char *cause;
    FORMAT_ARGUMENTS(cause, pp->gap_arena, format);
    VECTOR_PUSH(pp->gap_arena, &pp->gaps, (Gap){kind, location, cause});
}

CTokens directive_tokens(Preprocessor *pp, Piece *piece)
{
    const CFile *file = current_file(pp)->file;
    piece_lex(pp->files, file, piece);
    CTokens tokens = {arena_copy(pp->scratch, piece->tokens, piece->token_count * sizeof(CToken)),
                      piece->token_count, piece->token_count};
    VECTOR_EACH (CToken, token, &tokens)
        token->file = file->index;
    return tokens;
}

CToken token_from_text(Preprocessor *pp, Slice spelling, CToken use)
{
    CTokens tokens = {0};
    Cursor cursor = {spelling.bytes, spelling.bytes, spelling.bytes + spelling.length, false};
    lex_tokens(&pp->files->lexicon, cursor, pp->scratch, &tokens);
    if (tokens.count != 1)
        return (CToken){0};
    uint8_t flags = tokens.items->flags | TOKEN_FROM_MACRO | (use.flags & TOKEN_GUARDED);
    return (CToken){tokens.items->name, use.offset, use.file, tokens.items->word, flags};
}

bool pragma_unrolls(const CToken *tokens, uint32_t count)
{
    if (!count || !string_equals(tokens[0].name->text, "unroll"))
        return false;
    return count == 1 ||
           (tokens[1].word == WORD_NUMBER && cvalue_of_number(tokens[1].name, 8).value > 1);
}

void file_enter(Preprocessor *pp, CFile *file, uint32_t folder, bool is_system)
{
    bool reads_text = file == pp->main || file == pp->header ||
                      (!is_system && (pp->reads_all_headers || file->wanted_in == pp->pass));
    reads_text &= !pp->reads_macro_bodies;
    pp->has_entered_header |= file == pp->header;
    if (file->unclosed && reads_text)
        gap_report(pp, GAP_LIMIT, (Location){file->source, file->unclosed_at},
                   "this %s is never closed, so it takes in the rest of the file", file->unclosed);
    if (file->pass != pp->pass) {
        file->pass = pp->pass;
        file->index = (uint16_t)pp->unit->files.count;
        file->open_count = 0;
        file->is_once = false;
        VECTOR_PUSH(pp->unit->arena, &pp->unit->files,
                    (UnitFile){file->source, file->identity->text, reads_text, is_system});
    }
    assert(pp->unit->files.items[file->index].source == file->source);
    file->open_count++;
    OpenFile open = {.file = file,
                     .first_conditional = pp->conditionals.count,
                     .folder = folder,
                     .is_system = is_system,
                     .reads_text = reads_text};
    VECTOR_PUSH(pp->arena, &pp->open_files, open);
}

// Accounts for the asm statements that preprocessing does not lead to, so that none is passed over
// in silence. Those in a branch that might be compiled are counted as skipped. Those in a macro
// that nothing expands are taken out to be checked by themselves, if they can stand alone.
#include "host/cuda/literal.h"
#include "host/cuda/preprocessor.h"
#include "isa/isa.h"

// An asm statement among the tokens of a piece, before any macro is expanded.
typedef struct {
    uint32_t keyword, end;
    TokenRange template; // up to the first colon
} RawStatement;

// Finds the next statement at or after `statement->end`.
static bool next_statement(const Piece *piece, RawStatement *statement)
{
    const CToken *tokens = piece->tokens;
    for (uint32_t keyword = statement->end; keyword < piece->token_count; keyword++) {
        if (tokens[keyword].word != WORD_ASM)
            continue;
        uint32_t at = keyword + 1;
        while (at < piece->token_count && tokens[at].flags & TOKEN_NAME &&
               tokens[at].word != WORD_ASM)
            at++;
        if (at == piece->token_count || tokens[at].word != '(')
            continue;
        *statement = (RawStatement){keyword, .template = {++at}};
        for (int depth = 1; depth && at < piece->token_count; at++) {
            uint8_t word = tokens[at].word;
            depth += (word == '(') - (word == ')');
            if (!statement->template.end && (!depth || word == ':' || word == WORD_SCOPE))
                statement->template.end = at;
        }
        statement->end = at;
        if (!statement->template.end)
            statement->template.end = at;
        return true;
    }
    return false;
}

static bool is_cuda_file(const CFile *file)
{
    const Source *source = file->source;
    return string_ends_with(source->path, ".cu") || string_ends_with(source->path, ".cuh") ||
           strstr(source->bytes, "__device__") || strstr(source->bytes, "__global__");
}

// With no function around the statement, only its text tells PTX from the host's assembly.
static bool may_be_ptx(Preprocessor *pp, const CFile *file, const Piece *piece,
                       RawStatement statement)
{
    Slice text = literal_text(pp->scratch, piece->tokens, statement.template, NULL);
    AssemblyLanguage language = assembly_language(text);
    if (language != ASSEMBLY_UNSURE)
        return language == ASSEMBLY_PTX;
    const char *start = text.bytes + strspn(text.bytes, " \t\r\n{");
    bool has_opcode = isa_longest_op((Slice){start, strcspn(start, " \t\r\n;%")});
    if (has_opcode && strchr(start, ';'))
        return true;
    // Macros give part of the text, so what is left need only look like a part of a statement.
    for (uint32_t at = statement.template.start; at < statement.template.end; at++)
        if (piece->tokens[at].word != WORD_STRING)
            return is_cuda_file(file) && (has_opcode || !*start || strpbrk(start, ";%"));
    return false;
}

static Location locate_keyword(const CFile *file, const Piece *piece, RawStatement statement)
{
    const CToken *keyword = &piece->tokens[statement.keyword];
    return (Location){file->source, {keyword->offset, keyword->offset + keyword->name->length}};
}

bool unread_has_asm(const Preprocessor *pp, const Piece *piece)
{
    if (piece->kind == PIECE_DEFINE)
        return piece->mentions_asm && !(piece->macro && piece->macro->used_in == pp->reading);
    return piece->kind == PIECE_TEXT && piece->mentions_asm && piece->seen_in[true] != pp->reading;
}

static bool is_if_digit(Preprocessor *pp, const CFile *file, Piece *piece, char digit)
{
    if (piece->kind != PIECE_IF)
        return false;
    piece_lex(pp->files, file, piece);
    return piece->token_count == 1 &&
           piece->tokens->name == pp->files->lexicon.punctuators[(int)digit];
}

// Code under #if 0, or under the #else of #if 1, is as good as a comment.
Locations unread_list(Preprocessor *pp, Branch branch, bool with_macros)
{
    CFile *file = branch.file;
    Locations keywords = {0};
    Map dead_ends = {0}; // from where such an #else starts to the #if
    for (uint32_t i = branch.pieces.start; i < branch.pieces.end; i++) {
        Piece *piece = &file->pieces.items[i];
        const Piece *always = map_find(&dead_ends, i);
        if (always) {
            i = pieces_behind(file, always, false).end;
        } else if (is_if_digit(pp, file, piece, '1')) {
            *map_slot(pp->arena, &dead_ends, piece->next_branch) = piece;
        } else if (is_if_digit(pp, file, piece, '0')) {
            i = piece->next_branch - 1;
        } else if (unread_has_asm(pp, piece) && (with_macros || piece->kind == PIECE_TEXT)) {
            if (map_find(&pp->macro_bodies, (uintptr_t)piece))
                continue;
            piece_lex(pp->files, file, piece);
            for (RawStatement statement = {0}; next_statement(piece, &statement);)
                if (may_be_ptx(pp, file, piece, statement))
                    VECTOR_PUSH(pp->arena, &keywords, locate_keyword(file, piece, statement));
        }
    }
    return keywords;
}

void unread_report(Preprocessor *pp, Branch branch, const char *reason)
{
    Locations keywords = unread_list(pp, branch, branch.file == own_file(pp));
    VECTOR_EACH (const Location, keyword, &keywords)
        gap_report(pp, GAP_UNREAD_ASM, *keyword, "%s", reason);
}

// The first #elif after that condition which has unread asm, or NULL.
static const Piece *find_unread_alternative(Preprocessor *pp, CFile *file, const Piece *piece)
{
    while (piece->next_branch < file->pieces.count) {
        piece = &file->pieces.items[piece->next_branch];
        if (piece->kind == PIECE_ELSE || piece->kind == PIECE_ENDIF)
            break;
        Branch branch = {file, pieces_behind(file, piece, true)};
        pp->steps += branch.pieces.end - branch.pieces.start;
        if (unread_list(pp, branch, false).count)
            return piece;
    }
    return NULL;
}

bool unread_uncover_branches(Preprocessor *pp)
{
    CFile *file = own_file(pp);
    bool is_new = false;
    VECTOR_EACH (Piece, first, &file->pieces) {
        bool is_live = piece_starts_conditional(first) && !is_if_digit(pp, file, first, '1');
        const Piece *covered = is_live ? find_unread_alternative(pp, file, first) : NULL;
        for (const Piece *piece = first; covered && piece != covered;
             piece = &file->pieces.items[piece->next_branch])
            is_new |= map_add(pp->arena, &pp->passed_over, (uintptr_t)piece);
    }
    return is_new;
}

// Whether `at` starts a tag of Jinja and its kin, {% if x %} or {{ x }}, or CMake's @X@.
static bool starts_tag(const char *at)
{
    if (at[0] == '@' && ascii_is_letter(at[1]))
        return *ascii_skip_name(at + 1) == '@';
    if (at[0] != '{' || (at[1] != '{' && at[1] != '%'))
        return false;
    const char *inside = at + 2 + strspn(at + 2, " -");
    const char *end = inside + strcspn(inside, "%{};\n");
    return (ascii_is_letter(*inside) || *inside == '_') && end[0] == (at[1] == '%' ? '%' : '}') &&
           end[1] == '}';
}

// C++ has double braces too, so those count only within an asm statement.
static bool has_tag(const CFile *file, const Piece *piece)
{
    for (uint32_t i = 0; i + 1 < piece->token_count; i++)
        if (piece->tokens[i].word == '{' && piece->tokens[i + 1].word == '%' &&
            starts_tag(file->source->bytes + piece->tokens[i].offset))
            return true;
    for (RawStatement statement = {0}; next_statement(piece, &statement);)
        for (uint32_t at = piece->tokens[statement.keyword].offset;
             at < piece->tokens[statement.end - 1].offset; at++)
            if (starts_tag(file->source->bytes + at))
                return true;
    return false;
}

bool unread_is_generator_input(Preprocessor *pp, CFile *file)
{
    if (!strstr(file->source->bytes, "{%") && !strstr(file->source->bytes, "asm"))
        return false;
    VECTOR_EACH (Piece, piece, &file->pieces) {
        if (piece->kind != PIECE_TEXT)
            continue;
        piece_lex(pp->files, file, piece);
        if (has_tag(file, piece))
            return true;
    }
    return false;
}

static bool is_parameter(const Piece *definition, uint32_t at)
{
    const Macro *macro = definition->macro;
    return macro->parameter_at[definition->tokens + at - macro->body];
}

// The arguments may give the operands' expressions, and nothing else.
static bool stands_alone(const Piece *definition, RawStatement statement)
{
    int depth = 0;
    bool is_expression = false;
    for (uint32_t at = statement.keyword; at < statement.end; at++) {
        const CToken *token = &definition->tokens[at];
        if (token->word == '(' && ++depth == 2)
            is_expression = token[-1].word == WORD_STRING;
        depth -= token->word == ')';
        if ((depth < 2 || !is_expression) &&
            (is_parameter(definition, at) || token->word == WORD_PASTE))
            return false;
    }
    return !depth;
}

CTokens unread_macro_statements(Preprocessor *pp, const Piece *definition)
{
    const CFile *file = own_file(pp);
    CTokens tokens = {0};
    RawStatement statement = {.end = (uint32_t)(definition->macro->body - definition->tokens)};
    while (next_statement(definition, &statement)) {
        if (!may_be_ptx(pp, file, definition, statement))
            continue;
        if (!stands_alone(definition, statement)) {
            gap_report(pp, GAP_UNREAD_ASM, locate_keyword(file, definition, statement),
                       "nothing here expands its macro, whose arguments are part of the text");
            continue;
        }
        for (uint32_t at = statement.keyword; at < statement.end; at++) {
            CToken token = definition->tokens[at];
            token.file = file->index;
            token.flags |= (is_parameter(definition, at) ? TOKEN_PAINTED : 0) |
                           (name_state(pp, definition->name)->is_guarded ? TOKEN_GUARDED : 0);
            VECTOR_PUSH(pp->scratch, &tokens, token);
        }
    }
    return tokens;
}

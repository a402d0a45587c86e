/* The tokens of PTX. The scanner only classifies text: src/syntax/scan.c skips comments, ends
 * strings and reports faults, and the parser's builders give words and numbers their values. */

%top{
#include "isa/isa.h"
#include "syntax/scan.h"
}

%{
#define YY_DECL static TokenKind match_token(yyscan_t yyscanner)
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_exhausted(yyget_extra(yyscanner)->arena))
#define YY_INPUT(buffer, count, room) (count) = refill(yyextra, buffer, room)
#define YY_READ_BUF_SIZE INT32_MAX
#define yyterminate() return TOKEN_END

// flex writes into its buffer, so it gets copies of small parts, and threads can share the text.
struct Lexer {
    Arena *arena;
    yyscan_t flex;
    Slice text;
    uint32_t start;    // of the token being matched
    uint32_t position; // where the text in flex's buffer ends
};

enum { FIRST_BUFFER_SIZE = 1024, SMALLEST_REFILL = 256 };

// flex scans a token again after each refill, so the refills of a long one must grow.
static int refill(Lexer *lexer, char *buffer, int room)
{
    size_t count = MAX(lexer->position - lexer->start, SMALLEST_REFILL);
    count = MIN(MIN(count, (size_t)room), lexer->text.length - lexer->position);
    memcpy(buffer, lexer->text.bytes + lexer->position, count);
    lexer->position += (uint32_t)count;
    return (int)count;
}

// To ptxas the name of an op, such as mul.lo, is one name, which a label or register may have too.
static TokenKind kind_of_dotted(Slice text)
{
    return isa_find_op(text) ? TOKEN_NAME : TOKEN_DOTTED_NAME;
}
%}

%option reentrant prefix="ptx_yy" extra-type="Lexer *"
%option 8bit full ecs never-interactive nodefault warn
%option noyywrap noinput nounput nounistd noyyalloc noyyrealloc noyyfree

follower    [A-Za-z0-9_$]
name        [A-Za-z]{follower}*|[_$%]{follower}+
word        \.{follower}+(::{follower}+|::[0-9]+:[0-9]+)*
hex         [0-9A-Fa-f]
exponent    [eE][+-]?[0-9]+
blank       [ \t]

%%

[ \t\r\n\f\x1a]+        return TOKEN_BLANK;
"//"                    return TOKEN_LINE_COMMENT;
"/*"                    return TOKEN_BLOCK_COMMENT;
\"                      return TOKEN_STRING;
"@@DWARF"[^\n\0]*       return TOKEN_DWARF;

#{blank}*(line)?{blank}*[0-9]+{blank}+\"[^"\n\0]*\"[ \t0-9]*\r?\n  return TOKEN_BLANK;
#                       return TOKEN_HASH;

\.version[ \t\f]+[0-9]+\.[0-9]+  return TOKEN_VERSION;

".abi_preserve"         return TOKEN_ABI_PRESERVE;
".abi_preserve_control" return TOKEN_ABI_PRESERVE_CONTROL;
".address_size"         return TOKEN_ADDRESS_SIZE;
".alias"                return TOKEN_ALIAS;
".align"                return TOKEN_ALIGN;
".attribute"            return TOKEN_ATTRIBUTE;
".blocksareclusters"    return TOKEN_BLOCKSARECLUSTERS;
".branchtargets"        return TOKEN_BRANCHTARGETS;
".callprototype"        return TOKEN_CALLPROTOTYPE;
".calltargets"          return TOKEN_CALLTARGETS;
".common"               return TOKEN_COMMON;
".entry"                return TOKEN_ENTRY;
".explicitcluster"      return TOKEN_EXPLICITCLUSTER;
".extern"               return TOKEN_EXTERN;
".file"                 return TOKEN_FILE;
".func"                 return TOKEN_FUNC;
".language"             return TOKEN_LANGUAGE;
".loc"                  return TOKEN_LOC;
".loc_intermediate"     return TOKEN_LOC_INTERMEDIATE;
".managed"              return TOKEN_MANAGED;
".maxclusterrank"       return TOKEN_MAXCLUSTERRANK;
".maxnctapersm"         return TOKEN_MAXNCTAPERSM;
".maxnreg"              return TOKEN_MAXNREG;
".maxntid"              return TOKEN_MAXNTID;
".metadata_section"     return TOKEN_METADATA_SECTION;
".minnctapersm"         return TOKEN_MINNCTAPERSM;
".minperctamemory"      return TOKEN_MINPERCTAMEMORY;
".noreturn"             return TOKEN_NORETURN;
".nv_intermediate_source_section" return TOKEN_SOURCE_SECTION;
".pragma"               return TOKEN_PRAGMA;
".ptr"                  return TOKEN_PTR;
".reg"                  return TOKEN_REG;
".reqnctapercluster"    return TOKEN_REQNCTAPERCLUSTER;
".reqntid"              return TOKEN_REQNTID;
".section"              return TOKEN_SECTION;
".source_begin"         return TOKEN_SOURCE_TEXT;
".target"               return TOKEN_TARGET;
".unified"              return TOKEN_UNIFIED;
".visible"              return TOKEN_VISIBLE;
".weak"                 return TOKEN_WEAK;

\.(const|global|local|param|shared|tex)         return TOKEN_SPACE;
\.([bus](8|16|32|64)|b128|f(16|16x2|32|64))     return TOKEN_TYPE;
\.(pred|texref|samplerref|surfref)              return TOKEN_TYPE;
\.v[24]                                         return TOKEN_VECTOR;

(0[xX]{hex}+|0[bB][01]+|0[0-7]*|[1-9][0-9]*)U?  return TOKEN_INTEGER;
"%#"[0-9]+                                      return TOKEN_PLACEHOLDER;
"WARP_SZ"                                       return TOKEN_INTEGER;
0[fF]{hex}{8}                                   return TOKEN_SINGLE;
0[dD]{hex}{16}                                  return TOKEN_DOUBLE;
([0-9]+\.[0-9]*|\.[0-9]+){exponent}?            return TOKEN_DOUBLE;
[0-9]+{exponent}                                return TOKEN_DOUBLE;

"function_name"         return TOKEN_FUNCTION_NAME;
"inlined_at"            return TOKEN_INLINED_AT;
"call"                  return TOKEN_CALL;
"call"{word}+           return TOKEN_DOTTED_CALL;
{name}                  return TOKEN_NAME;
{name}{word}+           return kind_of_dotted((Slice){yytext, (size_t)yyleng});
{word}                  return TOKEN_WORD;

"_"                     return TOKEN_SINK;
"@"                     return TOKEN_AT;
","                     return TOKEN_COMMA;
";"                     return TOKEN_SEMICOLON;
":"                     return TOKEN_COLON;
"="                     return TOKEN_ASSIGN;
"("                     return TOKEN_OPEN_PAREN;
")"                     return TOKEN_CLOSE_PAREN;
"["                     return TOKEN_OPEN_BRACKET;
"]"                     return TOKEN_CLOSE_BRACKET;
"{"                     return TOKEN_OPEN_BRACE;
"}"                     return TOKEN_CLOSE_BRACE;
"+"                     return TOKEN_PLUS;
"-"                     return TOKEN_MINUS;
"*"                     return TOKEN_TIMES;
"/"                     return TOKEN_DIVIDE;
"%"                     return TOKEN_REMAINDER;
"!"                     return TOKEN_NOT;
"~"                     return TOKEN_COMPLEMENT;
"&"                     return TOKEN_BIT_AND;
"|"                     return TOKEN_BIT_OR;
"^"                     return TOKEN_BIT_XOR;
"&&"                    return TOKEN_AND;
"||"                    return TOKEN_OR;
"<<"                    return TOKEN_SHIFT_LEFT;
">>"                    return TOKEN_SHIFT_RIGHT;
"<"                     return TOKEN_LESS;
">"                     return TOKEN_GREATER;
"<="                    return TOKEN_LESS_EQUAL;
">="                    return TOKEN_GREATER_EQUAL;
"=="                    return TOKEN_EQUAL;
"!="                    return TOKEN_NOT_EQUAL;
"?"                     return TOKEN_QUESTION;

.                       return TOKEN_STRAY;

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_allocate(yyget_extra(scanner)->arena, size);
}

// Only the buffer grows, since ours is never a stack of buffers.
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    const struct yyguts_t *yyg = scanner;
    return arena_grow(yyextra->arena, memory, (size_t)yyg->yy_n_chars, size);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory, (void)scanner;
}

Lexer *lexer_create(Arena *arena, Slice text)
{
    Lexer *lexer = ARENA_NEW(arena, Lexer);
    *lexer = (Lexer){.arena = arena, .text = text};
    yylex_init_extra(lexer, &lexer->flex);
    yy_switch_to_buffer(yy_create_buffer(NULL, FIRST_BUFFER_SIZE, lexer->flex), lexer->flex);
    return lexer;
}

static void empty_buffer(Lexer *lexer, uint32_t position)
{
    struct yyguts_t *yyg = lexer->flex;
    yy_flush_buffer(YY_CURRENT_BUFFER, lexer->flex);
    lexer->position = position;
}

void lexer_restart(Lexer *lexer, Slice text)
{
    lexer->text = text;
    empty_buffer(lexer, 0);
}

// flex has no call to move within its buffer, nor to take back the NUL that it puts after a token.
TokenKind lexer_match(Lexer *lexer, uint32_t start, uint32_t *length)
{
    struct yyguts_t *yyg = lexer->flex;
    if (start > lexer->position || lexer->position - start > (uint32_t)yyg->yy_n_chars)
        empty_buffer(lexer, start);
    lexer->start = start;
    yyg->yy_c_buf_p = YY_CURRENT_BUFFER->yy_ch_buf + yyg->yy_n_chars - (lexer->position - start);
    yyg->yy_hold_char = *yyg->yy_c_buf_p;
    TokenKind kind = match_token(lexer->flex);
    *yyg->yy_c_buf_p = yyg->yy_hold_char;
    *length = (uint32_t)yyleng;
    return kind;
}

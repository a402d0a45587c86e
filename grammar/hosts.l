/* The strings, comments, names and signs of the host languages other than C++. That is all it takes
 * to find their asm statements, so nothing else is told apart and nothing is an error. */

%top{
#include "host/common/lexeme.h"
}

%{
#define YY_DECL static LexemeKind match_lexeme(yyscan_t yyscanner)
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_exhausted(yyget_extra(yyscanner)->arena))
#define YY_USER_ACTION yyextra->end += (uint32_t)yyleng;
#define YY_INPUT(buffer, count, room) (count) = 0
#define yyterminate() return LEXEME_END

// Starts the next lexeme after what has just been matched.
#define SKIP (yyextra->start = yyextra->end)
#define ENTER(condition, count) (yyextra->language = YY_START, yyextra->depth = (count), BEGIN(condition))

typedef struct {
    Arena *arena;
    uint32_t start, end;
    bool starts_line;
    int language; // the start condition to return to
    int depth;    // of a nested comment, or the number of a raw string's # signs
} Scanner;
%}

%option reentrant prefix="host_yy" extra-type="Scanner *"
%option 8bit full ecs never-interactive nodefault warn
%option noyywrap noinput nounput nounistd noyyalloc noyyrealloc noyyfree

%s PYTHON RUST JULIA LLVM MLIR
%x RUST_COMMENT RUST_RAW JULIA_COMMENT

NAME        [A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*
IR_NAME     [-A-Za-z0-9_$.]+
ESCAPE      \\(.|\n|\r\n)
IN_LINE     ([^"\\\n]|{ESCAPE})*
IN_LINE_1   ([^'\\\n]|{ESCAPE})*
IN_LINES    ([^"\\]|{ESCAPE})*
IN_TRIPLE   (\"{0,2}([^"\\]|{ESCAPE}))*
IN_TRIPLE_1 ('{0,2}([^'\\]|{ESCAPE}))*
PREFIX      [rRbBuUfFtT]{0,2}
CHARACTER   '([^'\\\n]|\\.[^'\n]{0,8})'

%%

\n                                      { SKIP; yyextra->starts_line = true; }
[ \t\r\f]+|\xef\xbb\xbf                 SKIP;

<PYTHON>{
\\\r?\n                                 SKIP;
#.*                                     SKIP;
{PREFIX}\"\"\"{IN_TRIPLE}\"\"\"         |
{PREFIX}'''{IN_TRIPLE_1}'''             |
{PREFIX}\"{IN_LINE}\"                   |
{PREFIX}'{IN_LINE_1}'                   return LEXEME_STRING;
{PREFIX}\"\"\"{IN_TRIPLE}               |
{PREFIX}'''{IN_TRIPLE_1}                return LEXEME_UNCLOSED;
{PREFIX}\"{IN_LINE}                     |
{PREFIX}'{IN_LINE_1}                    return LEXEME_SIGN;
"//"|"**"|"<<"|">>"                     return LEXEME_SIGN;
}

<RUST>{
"//".*                                  SKIP;
"/*"                                    ENTER(RUST_COMMENT, 1);
[bc]?r#*\"                              ENTER(RUST_RAW, yyleng - 2 - (*yytext != 'r'));
[bc]?\"{IN_LINES}\"                     return LEXEME_STRING;
[bc]?\"{IN_LINES}                       return LEXEME_UNCLOSED;
{CHARACTER}|"=>"|"::"                   return LEXEME_SIGN;
}

<RUST_RAW>\"#*                          if (yyleng > yyextra->depth) {
                                            BEGIN(yyextra->language);
                                            return LEXEME_STRING;
                                        }
<RUST_RAW>[^"]+                         ;

<JULIA>{
"#="                                    ENTER(JULIA_COMMENT, 1);
#([^=\n].*)?                            SKIP;
(raw)?\"\"\"{IN_TRIPLE}\"\"\"           |
(raw)?\"{IN_LINES}\"                    return LEXEME_STRING;
(raw)?\"\"\"{IN_TRIPLE}                 |
(raw)?\"{IN_LINES}                      return LEXEME_UNCLOSED;
{CHARACTER}|`[^`\n]*`|"..."             return LEXEME_SIGN;
@{NAME}                                 return LEXEME_NAME;
}

<RUST_COMMENT>"/*"                      |
<JULIA_COMMENT>"#="                     yyextra->depth++;
<RUST_COMMENT>"*/"                      |
<JULIA_COMMENT>"=#"                     if (!--yyextra->depth) {
                                            BEGIN(yyextra->language);
                                            SKIP;
                                        }
<RUST_COMMENT,JULIA_COMMENT>[^*/#=]+|.  ;
<RUST_COMMENT,JULIA_COMMENT,RUST_RAW><<EOF>> {
                                            BEGIN(yyextra->language);
                                            return LEXEME_UNCLOSED;
                                        }

<LLVM>{
;.*                                     SKIP;
\"[^"]*\"                               return LEXEME_STRING;
\"[^"]*                                 return LEXEME_UNCLOSED;
}

<MLIR>{
"//".*                                  SKIP;
\"{IN_LINE}\"                           return LEXEME_STRING;
\"{IN_LINE}                             return LEXEME_SIGN;
}

<LLVM,MLIR>-[0-9]+                      return LEXEME_NUMBER;
<LLVM,MLIR>[%@!#]{IR_NAME}(#[0-9]+)?    |
<LLVM,MLIR>{NAME}(\.{NAME})+            return LEXEME_NAME;

{NAME}                                  return LEXEME_NAME;
[0-9][A-Za-z0-9_]*(\.[0-9]+)?           return LEXEME_NUMBER;
[-+*/%&|^<>=!]=|"->"|.                  return LEXEME_SIGN;

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return arena_allocate(yyget_extra(scanner)->arena, size);
}

// The one buffer holds all the text from the start, so it never grows.
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)memory, (void)size;
    arena_exhausted(yyget_extra(scanner)->arena);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory, (void)scanner;
}

void scan_lexemes(Arena *arena, Language language, Slice text, LexemeList *list)
{
    Scanner scanner = {arena, .starts_line = true};
    yyscan_t flex;
    yylex_init_extra(&scanner, &flex);
    yy_scan_bytes(text.bytes, (int)text.length, flex);
    struct yyguts_t *yyg = flex;
    BEGIN(language == LANGUAGE_RUST    ? RUST
          : language == LANGUAGE_JULIA ? JULIA
          : language == LANGUAGE_LLVM  ? LLVM
          : language == LANGUAGE_MLIR  ? MLIR
                                       : PYTHON);
    for (LexemeKind kind; (kind = match_lexeme(flex)); scanner.start = scanner.end) {
        VECTOR_PUSH(arena, list, (Lexeme){{text.bytes + scanner.start, scanner.end - scanner.start},
                                          .kind = kind, .starts_line = scanner.starts_line});
        scanner.starts_line = false;
    }
}

// The tokens of C++, each with its place in a file.
#ifndef PTXTIDY_HOST_CUDA_TOKEN_H
#define PTXTIDY_HOST_CUDA_TOKEN_H

#include "base/ascii.h"
#include "base/names.h"
#include "base/source.h"

// What a token is. One ASCII punctuator is its own word, so that code can say `word == '('`.
// Keywords that are treated alike share a word.
typedef enum {
    WORD_END,
    WORD_IDENTIFIER,
    WORD_NUMBER,
    WORD_STRING,
    WORD_CHARACTER,
    WORD_STRAY,
    WORD_UNROLL, // stands for #pragma unroll

    WORD_SCOPE = 128, // ::
    WORD_ARROW,
    WORD_ELLIPSIS,
    WORD_PASTE,
    WORD_SHIFT_LEFT,
    WORD_SHIFT_RIGHT,
    WORD_LESS_EQUAL,
    WORD_GREATER_EQUAL,
    WORD_EQUAL,
    WORD_NOT_EQUAL,
    WORD_AND,
    WORD_OR,
    WORD_STEP,   // ++ and --
    WORD_UPDATE, // += and the like

    WORD_DEFINED,
    WORD_HAS_INCLUDE,
    WORD_VA_ARGS,
    WORD_VA_OPT,

    WORD_ASM,
    WORD_ATTRIBUTE, // takes parentheses and does not change a type: alignas, __launch_bounds__
    WORD_AUTO,
    WORD_BREAK, // also continue
    WORD_CASE,  // also default
    WORD_CAST,
    WORD_CLASS, // also struct and union
    WORD_CONST,
    WORD_CONSTEXPR,
    WORD_DECLTYPE,
    WORD_DO,
    WORD_ELSE,
    WORD_ENUM,
    WORD_EXTERN,
    WORD_FALSE,
    WORD_FOR,
    WORD_GOTO,
    WORD_IF,
    WORD_INLINE,
    WORD_NAMESPACE,
    WORD_OPERATOR,
    WORD_QUALIFIER, // says nothing that matters here: __restrict__, typename
    WORD_RESERVED,  // any other keyword
    WORD_RETURN,
    WORD_SIZEOF,
    WORD_STATIC,
    WORD_SUFFIX, // may follow a function's parameters: noexcept, requires
    WORD_SWITCH,
    WORD_TEMPLATE,
    WORD_TRUE,
    WORD_TYPEDEF,
    WORD_USING,
    WORD_VISIBILITY,
    WORD_VOLATILE,
    WORD_WHILE,

    WORD_BOOL,
    WORD_CHAR,
    WORD_DOUBLE,
    WORD_FLOAT,
    WORD_INT,
    WORD_INT128,
    WORD_LONG,
    WORD_SHORT,
    WORD_SIGNED,
    WORD_UNSIGNED,
    WORD_VOID,

    WORD_CONSTANT, // also __managed__
    WORD_DEVICE,
    WORD_GLOBAL,
    WORD_HOST,
    WORD_NOINLINE,
    WORD_SHARED,
    WORD_THREAD_INDEX, // also blockIdx, blockDim and gridDim
    WORD_DEVICE_SYNCHRONIZE,
} Word;

enum {
    TOKEN_NAME = 1 << 0,       // an identifier or keyword
    TOKEN_SPACED = 1 << 1,     // white space comes before it
    TOKEN_FROM_MACRO = 1 << 2, // its place is that of the macro's use
    TOKEN_PAINTED = 1 << 3,    // names a macro that must not expand again
    TOKEN_GUARDED = 1 << 4,    // is there because of a test of the architecture
    TOKEN_LOOKALIKE = 1 << 5,  // not ASCII; `word` is the punctuator that it resembles
};

typedef struct {
    const Name *name; // as spelt
    uint32_t offset;
    uint16_t file; // an index into its unit's files
    uint8_t word;
    uint8_t flags;
} CToken;

typedef VECTOR(CToken) CTokens;

static inline bool is_opening(const CToken *token)
{
    return token->word == '(' || token->word == '[' || token->word == '{';
}

// Indexes into an array of tokens. `end` is exclusive.
typedef struct {
    uint32_t start, end;
} TokenRange;

// Interns spellings and knows the words among them.
typedef struct {
    Names names;
    VECTOR(uint8_t) words; // by the id of a name
    const Name *punctuators[128];
} Lexicon;

void lexicon_init(Lexicon *lexicon, Arena *arena);

#endif

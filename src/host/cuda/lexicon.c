// The table of keywords and operators, which gives each spelling its Word.
#include "host/cuda/token.h"

static const struct {
    Word word;
    const char *spellings;
} WORDS[] = {
    {WORD_SCOPE, "::"},
    {WORD_ARROW, "->"},
    {WORD_ELLIPSIS, "..."},
    {WORD_PASTE, "##"},
    {WORD_SHIFT_LEFT, "<<"},
    {WORD_SHIFT_RIGHT, ">>"},
    {WORD_LESS_EQUAL, "<="},
    {WORD_GREATER_EQUAL, ">="},
    {WORD_EQUAL, "=="},
    {WORD_NOT_EQUAL, "!= not_eq"},
    {WORD_AND, "&& and"},
    {WORD_OR, "|| or"},
    {(Word)'!', "not"},
    {(Word)'~', "compl"},
    {(Word)'&', "bitand"},
    {(Word)'|', "bitor"},
    {(Word)'^', "xor"},
    {WORD_STEP, "++ --"},
    {WORD_UPDATE, "+= -= *= /= %= &= |= ^= <<= >>="},
    {WORD_DEFINED, "defined"},
    {WORD_HAS_INCLUDE, "__has_include __has_include_next"},
    {WORD_VA_ARGS, "__VA_ARGS__"},
    {WORD_VA_OPT, "__VA_OPT__"},
    {WORD_ASM, "asm __asm __asm__"},
    {WORD_ATTRIBUTE, "__attribute__ __declspec alignas __align__ __builtin_align__ "
                     "__launch_bounds__ __cluster_dims__ __maxnreg__"},
    {WORD_AUTO, "auto"},
    {WORD_BREAK, "break continue"},
    {WORD_CASE, "case default"},
    {WORD_CAST, "static_cast reinterpret_cast const_cast"},
    {WORD_CLASS, "class struct union"},
    {WORD_CONST, "const"},
    {WORD_CONSTEXPR, "constexpr consteval"},
    {WORD_DECLTYPE, "decltype typeof __typeof__"},
    {WORD_DO, "do"},
    {WORD_ELSE, "else"},
    {WORD_ENUM, "enum"},
    {WORD_EXTERN, "extern"},
    {WORD_FALSE, "false"},
    {WORD_FOR, "for"},
    {WORD_GOTO, "goto"},
    {WORD_IF, "if"},
    {WORD_INLINE, "inline __inline __inline__ __forceinline__"},
    {WORD_NAMESPACE, "namespace"},
    {WORD_OPERATOR, "operator"},
    {WORD_QUALIFIER, "__restrict__ __restrict typename register mutable friend virtual explicit "
                     "thread_local __grid_constant__ __extension__"},
    {WORD_RESERVED, "new delete this nullptr static_assert try catch"},
    {WORD_RETURN, "return"},
    {WORD_SIZEOF, "sizeof alignof"},
    {WORD_STATIC, "static"},
    {WORD_SUFFIX, "noexcept throw requires override final"},
    {WORD_SWITCH, "switch"},
    {WORD_TEMPLATE, "template"},
    {WORD_TRUE, "true"},
    {WORD_TYPEDEF, "typedef"},
    {WORD_USING, "using"},
    {WORD_VISIBILITY, "public protected private"},
    {WORD_VOLATILE, "volatile __volatile __volatile__"},
    {WORD_WHILE, "while"},
    {WORD_BOOL, "bool"},
    {WORD_CHAR, "char"},
    {WORD_DOUBLE, "double"},
    {WORD_FLOAT, "float"},
    {WORD_INT, "int"},
    {WORD_INT128, "__int128"},
    {WORD_LONG, "long"},
    {WORD_SHORT, "short"},
    {WORD_SIGNED, "signed"},
    {WORD_UNSIGNED, "unsigned"},
    {WORD_VOID, "void"},
    {WORD_CONSTANT, "__constant__ __managed__"},
    {WORD_DEVICE, "__device__"},
    {WORD_GLOBAL, "__global__"},
    {WORD_HOST, "__host__"},
    {WORD_NOINLINE, "__noinline__ noinline"},
    {WORD_SHARED, "__shared__"},
    {WORD_THREAD_INDEX, "threadIdx blockIdx blockDim gridDim"},
    {WORD_DEVICE_SYNCHRONIZE, "cudaDeviceSynchronize"},
};

void lexicon_init(Lexicon *lexicon, Arena *arena)
{
    *lexicon = (Lexicon){.names = {.arena = arena}};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        WORDS_EACH (spelling, WORDS[i].spellings) {
            const Name *name = names_intern(&lexicon->names, spelling);
            VECTOR_RESERVE(arena, &lexicon->words, (size_t)name->id + 1);
            lexicon->words.items[name->id] = (uint8_t)WORDS[i].word;
            lexicon->words.count = lexicon->names.count;
        }
    }
    for (size_t i = 0; i < COUNT_OF(lexicon->punctuators); i++)
        lexicon->punctuators[i] = names_intern(&lexicon->names, (Slice){&(char){(char)i}, 1});
}

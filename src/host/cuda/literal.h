// The text of string literals, and the way back from each of its bytes to the source.
#ifndef PTXTIDY_HOST_CUDA_LITERAL_H
#define PTXTIDY_HOST_CUDA_LITERAL_H

#include "host/cuda/token.h"

typedef struct {
    uint32_t token;
    Span span; // within the token's spelling
} ByteOrigin;

typedef VECTOR(ByteOrigin) ByteOrigins;

// The strings in `range`, decoded and joined; a NUL follows. Other tokens are passed over.
// `origins`, unless NULL, gets one item for each byte.
Slice literal_text(Arena *arena, const CToken *tokens, TokenRange range, ByteOrigins *origins);
// Of a plain literal of one ASCII character, or else -1.
int literal_character(const CToken *token);
bool literal_is_raw(const CToken *token);
// The inside of its quotes, or of a raw string's parentheses, within its spelling.
Span literal_contents(const CToken *token);

typedef enum { ASSEMBLY_UNSURE, ASSEMBLY_PTX, ASSEMBLY_AMDGCN } AssemblyLanguage;

// What the text of an asm statement shows by itself.
AssemblyLanguage assembly_language(Slice text);

#endif

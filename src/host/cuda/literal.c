// Decodes string literals, and tells PTX from the assembly of other processors.
#include "host/cuda/literal.h"

#include "host/cuda/lex.h"
#include "isa/scalar.h"

bool literal_is_raw(const CToken *token)
{
    const char *text = token->name->text;
    size_t quote = strcspn(text, "\"");
    return quote && text[quote - 1] == 'R' && strchr(text, '(');
}

Span literal_contents(const CToken *token)
{
    const Name *spelling = token->name;
    uint32_t start = (uint32_t)strcspn(spelling->text, "\"") + 1;
    uint32_t closing = 1;
    if (literal_is_raw(token)) {
        uint32_t opening = (uint32_t)strcspn(spelling->text + start, "(") + 1;
        start += opening;
        closing += opening;
    }
    bool is_closed =
        spelling->length >= start + closing && spelling->text[spelling->length - 1] == '"';
    return (Span){MIN(start, spelling->length), spelling->length - (is_closed ? closing : 0)};
}

static int digit_value(char character)
{
    if (ascii_is_digit(character))
        return character - '0';
    return ascii_is_letter(character) ? (character | 0x20) - 'a' + 10 : INT8_MAX;
}

// `*at` is after the backslash, and moves past the escape.
static char read_escape(const char **at, const char *end)
{
    static const char LETTERS[] = "abefnrtv";
    static const char MEANINGS[] = "\a\b\033\f\n\r\t\v";
    char first = **at;
    bool is_universal = first == 'u' || first == 'U';
    int base = first == 'x' || is_universal ? 16 : 8;
    if (base == 8 && digit_value(first) >= 8) {
        const char *letter = first ? strchr(LETTERS, first) : NULL;
        ++*at;
        return letter ? MEANINGS[letter - LETTERS] : first;
    }
    *at += base == 16;
    int digits = first == 'x' ? INT32_MAX : first == 'u' ? 4 : first == 'U' ? 8 : 3;
    unsigned value = 0;
    for (; digits > 0 && *at < end && digit_value(**at) < base; digits--)
        value = value * (unsigned)base + (unsigned)digit_value(*(*at)++);
    return (char)(is_universal ? MIN(value, UINT8_MAX) : value);
}

int literal_character(const CToken *token)
{
    const char *at = token->name->text, *end = at + token->name->length - 1;
    if (*at++ != '\'' || at >= end)
        return -1;
    unsigned char character = (unsigned char)*at++;
    if (character == '\\')
        character = (unsigned char)read_escape(&at, end);
    return at == end && character <= INT8_MAX ? character : -1;
}

// Returns the end of what it wrote to `out`.
static char *decode(Arena *arena, const CToken *tokens, uint32_t index, char *out,
                    ByteOrigins *origins)
{
    const char *spelling = tokens[index].name->text;
    Span contents = literal_contents(&tokens[index]);
    bool is_raw = literal_is_raw(&tokens[index]);
    for (const char *at = spelling + contents.start, *end = spelling + contents.end; at < end;) {
        const char *start = at;
        char byte = *at++;
        if (byte == '\\' && !is_raw && lex_splice_length(start)) {
            at = start + lex_splice_length(start);
            continue;
        }
        if (byte == '\\' && !is_raw && at < end)
            byte = read_escape(&at, end);
        else if (byte == '\r' && *at == '\n')
            byte = *at++;
        *out++ = byte;
        if (origins) {
            ByteOrigin origin = {index, {(uint32_t)(start - spelling), (uint32_t)(at - spelling)}};
            VECTOR_PUSH(arena, origins, origin);
        }
    }
    return out;
}

Slice literal_text(Arena *arena, const CToken *tokens, TokenRange range, ByteOrigins *origins)
{
    size_t size = 1;
    for (uint32_t i = range.start; i < range.end; i++)
        size += tokens[i].name->length;
    char *text = arena_allocate(arena, size);
    char *end = text;
    for (uint32_t i = range.start; i < range.end; i++)
        if (tokens[i].word == WORD_STRING)
            end = decode(arena, tokens, i, end, origins);
    *end = '\0';
    return (Slice){text, (size_t)(end - text)};
}

// Whether the word has a suffix that the assembly languages of hosts lack.
static bool has_ptx_suffix(Slice word)
{
    if (words_match(".globl* .global*", word))
        return false;
    // ARM's vector instructions end in the same types.
    bool may_be_arm = word.length && word.bytes[0] == 'v';
    slice_split(&word, '.');
    while (word.length) {
        Slice suffix = slice_split(&word, '.');
        if ((scalar_find(suffix) && !may_be_arm) ||
            words_match("sync* aligned* async* global* shared* cta* cluster* gl* sys* gpu* bf16* "
                        "proxy* arrive* wait* commit* launch* tensormap* reg* fence*",
                        suffix))
            return true;
    }
    return false;
}

// Whether only blanks lie between `at` and the line end, semicolon or label before it.
static bool is_opcode(Slice text, const char *at)
{
    while (at > text.bytes && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == text.bytes || strchr("\n;:", at[-1]);
}

AssemblyLanguage assembly_language(Slice text)
{
    static const char BREAKS[] = " \t\r\n{};,";
    bool has_semicolon = memchr(text.bytes, ';', text.length);
    AssemblyLanguage language = ASSEMBLY_UNSURE;
    for (const char *at = text.bytes + strspn(text.bytes, BREAKS); *at; at += strspn(at, BREAKS)) {
        Slice word = {at, strcspn(at, BREAKS)};
        if (is_opcode(text, at) && !memchr(at, ':', word.length) &&
            words_match("v_* s_* ds_* buffer_* global_* flat_* image_* scratch_*", word))
            language = ASSEMBLY_AMDGCN;
        if (has_semicolon && has_ptx_suffix(word))
            return ASSEMBLY_PTX;
        at += word.length;
    }
    return language;
}

#include "base/demangle.h"

#include "base/ascii.h"

// Of the Itanium C++ ABI, whose header is for C++ only. CUDA mangles this way on Windows too.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

enum { LONGEST_SHOWN = 160 };

// The user knows a function's own variable by its last word.
static const char *without_function(const char *name)
{
    const char *last = name + strlen(name);
    while (last > name && ascii_is_in_name(last[-1]))
        last--;
    return *last && last > name && last[-1] == ':' ? last : name;
}

static bool append_demangled(Text *out, const char *name)
{
    char *plain = __cxa_demangle(name, NULL, NULL, NULL);
    if (!plain)
        return false;
    const char *shown = string_starts_with(name, "_ZZ") ? without_function(plain) : plain;
    text_format(out, "%.*s%s", LONGEST_SHOWN, shown, strlen(shown) > LONGEST_SHOWN ? "..." : "");
    free(plain);
    return true;
}

// The library refuses a name of over 1,024 bytes, as CUTLASS has them. This is such a name up to
// its template arguments, or NULL.
static const char *without_arguments(Arena *arena, const char *name)
{
    const char *start = name + strspn(name, "_ZNL");
    const char *at = start;
    while (ascii_is_digit(*at)) {
        char *word;
        unsigned long length = strtoul(at, &word, 10);
        at = word + strnlen(word, length);
    }
    return *at == 'I' ? string_format(arena, "_ZN%.*sE", (int)(at - start), start) : NULL;
}

static void append_name(Text *out, char *name)
{
    // Compilers call a function's parameters NAME_param_0 and so on.
    char *parameter = strstr(name, "_param_");
    if (append_demangled(out, name))
        return;
    if (parameter) {
        *parameter = '\0';
        append_name(out, name);
        text_format(out, "::%s", parameter + 1);
        return;
    }
    const char *stem = without_arguments(out->arena, name);
    text_append_string(out, stem && append_demangled(out, stem) ? "<...>" : name);
}

const char *demangle_all(Arena *arena, const char *text)
{
    Text out = {.arena = arena};
    while (*text) {
        Slice word = {text, 1};
        while (ascii_is_in_name(*text) && ascii_is_in_name(text[word.length]))
            word.length++;
        if (slice_starts_with(word, "_Z"))
            append_name(&out, slice_copy(arena, word));
        else
            text_append(&out, word);
        text += word.length;
    }
    return text_string(&out);
}

#include "project/language.h"

#include <strings.h>

#include "base/ascii.h"
#include "base/file.h"
#include "isa/isa.h"
#include "project/foreign.h"

static const struct {
    Language language;
    const char *extensions[12];
} EXTENSIONS[] = {
    {LANGUAGE_PTX, {".ptx"}},
    {LANGUAGE_SOURCE, {".cu", ".hip", ".cpp", ".cc", ".cxx", ".c++"}},
    {LANGUAGE_HEADER, {".cuh", ".h", ".hpp", ".hh", ".hxx", ".h++", ".inl", ".ipp", ".tpp"}},
};

// `markers` are texts of which a file with inline PTX has at least one.
static const struct {
    const char *extensions, *editor_name;
    const char *markers[10];
} HOSTS[] = {
    [LANGUAGE_PYTHON] = {".py",
                         "python",
                         {"inline_asm", "inline_ptx", "InlineAsm", "asm(", "asm (", "asm volatile",
                          "__asm", ".target sm_", ".address_size"}},
    [LANGUAGE_RUST] = {".rs", "rust", {"asm!"}},
    [LANGUAGE_LLVM] = {".ll .llir", "llvm", {" asm "}},
    [LANGUAGE_MLIR] = {".mlir .ttir .ttgir", "mlir", {"inline_asm", "inline_ptx"}},
    [LANGUAGE_JULIA] = {".jl", "julia", {"@asmcall"}},
    [LANGUAGE_MOJO] = {".mojo .\xf0\x9f\x94\xa5", "mojo", {"inlined_assembly"}},
};

// Their strings may hold C++ or PTX, so their text would mislead. `marker` shows inline asm.
typedef struct {
    const char *extension, *name, *marker;
} OtherLanguage;

static const OtherLanguage OTHER_LANGUAGES[] = {
    {".zig", "Zig", "asm volatile"},
    {".ipynb", "a notebook"},
    {".go", "Go"},
    {".java", "Java"},
    {".cs", "C#"},
    {".js", "JavaScript"},
    {".ts", "TypeScript"},
    {".json", "JSON"},
    {".md", "Markdown"},
    {".rst", "reStructuredText"},
    {".cmake", "CMake"},
    {".sh", "a shell script"},
};

// Words that give a language away, the most telling language first. Only a line that starts with
// .version proves a module, since a template may hold any other directive.
static const struct {
    Language language;
    const char *words[8];
} KEYWORDS[] = {
    {LANGUAGE_SOURCE, {"__global__", "__device__", "#include", "void"}},
    {LANGUAGE_STATEMENTS, {"asm", "__asm", "__asm__"}},
    {LANGUAGE_PTX, {".version", ".target", ".address_size", ".entry", ".func"}},
};

Language language_of_name(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(EXTENSIONS); i++)
        for (const char *const *known = EXTENSIONS[i].extensions; *known; known++)
            if (strcasecmp(extension, *known) == 0)
                return EXTENSIONS[i].language;
    return LANGUAGE_UNKNOWN;
}

Language language_of_host(const char *path, const char *editor_name)
{
    const char *extension = strrchr(path, '.');
    for (Language host = LANGUAGE_PYTHON; host < COUNT_OF(HOSTS); host++)
        if ((extension && words_match(HOSTS[host].extensions, slice_of(extension))) ||
            (editor_name && string_equals(editor_name, HOSTS[host].editor_name)))
            return host;
    return LANGUAGE_UNKNOWN;
}

bool language_may_hold_asm(Language host, const char *text)
{
    for (const char *const *marker = HOSTS[host].markers; *marker; marker++)
        if (strstr(text, *marker))
            return true;
    return false;
}

static const OtherLanguage *find_other_language(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(OTHER_LANGUAGES); i++)
        if (strcasecmp(extension, OTHER_LANGUAGES[i].extension) == 0)
            return &OTHER_LANGUAGES[i];
    return NULL;
}

const char *language_skip_cause(Arena *arena, const char *path)
{
    const OtherLanguage *other = find_other_language(path);
    return other ? string_format(arena, "it is %s, which is not read", other->name)
                 : "neither its name nor its text is that of PTX or C++";
}

bool language_is_wanted(Arena *arena, const char *path)
{
    const OtherLanguage *other = find_other_language(path);
    Language host = language_of_host(path, NULL);
    if (!host && (!other || !other->marker))
        return language_of_name(path);
    Arena *scratch = arena_create_child(arena);
    Slice text;
    bool holds_asm =
        !file_read_text(scratch, path, &text) && (host ? language_may_hold_asm(host, text.bytes)
                                                       : strstr(text.bytes, other->marker) != NULL);
    arena_destroy(scratch);
    return holds_asm;
}

static bool has_word(Slice line, const char *word)
{
    size_t length = strlen(word);
    for (size_t i = 0; i + length <= line.length; i++) {
        const char *at = line.bytes + i;
        if (at[0] == '/' && at[1] == '/')
            break;
        if (*at == *word && memcmp(at, word, length) == 0 &&
            !(i && (ascii_is_in_name(at[-1]) || at[-1] == '%')) && !ascii_is_in_name(at[length]))
            return true;
    }
    return false;
}

// The index of the first keyword that the line has, or `limit` if none before that one.
static size_t first_keyword(Slice line, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        for (const char *const *word = KEYWORDS[i].words; *word; word++)
            if (has_word(line, *word))
                return i;
    return limit;
}

static Language language_of_text(const Source *source)
{
    if (source->problem || foreign_kind(source))
        return LANGUAGE_PTX;
    Slice text = source_text(source);
    size_t best = COUNT_OF(KEYWORDS);
    bool is_blank = true;
    while (text.length) {
        Slice line = slice_trim(slice_split(&text, '\n'));
        if (slice_starts_with(line, ".version"))
            return LANGUAGE_PTX;
        is_blank &= !line.length;
        best = first_keyword(line, best);
    }
    if (best < COUNT_OF(KEYWORDS))
        return KEYWORDS[best].language;
    // No text at all is what a failed command leaves in a pipe, and must not pass.
    return is_blank ? LANGUAGE_PTX : LANGUAGE_INSTRUCTIONS;
}

static bool starts_as_module(Slice text)
{
    Slice line = {0};
    while (text.length && (!line.length || slice_starts_with(line, "//")))
        line = slice_trim(slice_split(&text, '\n'));
    return slice_starts_with(line, ".version");
}

// A program that compiles at run time tends to call its PTX after the source that it came from.
Language language_of_snippet(const Source *source)
{
    if (starts_as_module(source_text(source)))
        return LANGUAGE_PTX;
    if (language_of_host(source->path, NULL))
        return language_of_host(source->path, NULL);
    if (find_other_language(source->path))
        return LANGUAGE_OTHER;
    Language language = language_of_name(source->path);
    return language ? language : language_of_text(source);
}

static bool has_instruction(Slice text)
{
    while (text.length) {
        Slice line = slice_trim(slice_split(&text, '\n'));
        Slice word = {line.bytes, MIN(line.length, strcspn(line.bytes, " \t\n;"))};
        if (memchr(line.bytes, ';', line.length) && (*line.bytes == '.' || isa_longest_op(word)))
            return true;
    }
    return false;
}

Language language_of_file(const Source *source)
{
    Language language = language_of_snippet(source);
    if (language == LANGUAGE_STATEMENTS)
        return LANGUAGE_SOURCE;
    if (language == LANGUAGE_INSTRUCTIONS)
        return has_instruction(source_text(source)) ? LANGUAGE_PTX : LANGUAGE_OTHER;
    return language;
}

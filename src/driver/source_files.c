#include "driver/source_files.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"

typedef struct {
    SourceFile *file;
    bool is_own;
} Mention;

// Headers that come with the system or a toolkit, wherever the project lies.
static const char *const INSTALLED[] = {
    "/usr/include/*",       "/usr/lib*/*",         "/usr/local/include/*",  "*/lib*/clang/*",
    "*/lib*/gcc/*",         "*/include/c++/*",     "*/targets/*/include/*", "*/cuda/include/*",
    "*/cuda-*.*/include/*", "*/CUDA/v*/include/*",
};

// The same for libraries. These count only where the path has left that of the project.
static const char *const BORROWED[] = {
    "*/third[-_]party/*",  "*/thirdparty/*",       "*/3rdparty/*",
    "*/extern/*",          "*/external/*",         "*/vendor/*",
    "*/_deps/*",           "*/*-packages/*",       "*/include/cute/*",
    "*/include/cutlass/*", "*/include/cuda/std/*", "*/cub/*",
    "*/thrust/*",
};

static bool matches_any(const char *path, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (os_matches(patterns[i], path))
            return true;
    return false;
}

// From the slash after the last folder that the two share.
static const char *after_shared_folders(const char *path, const char *other)
{
    const char *rest = path;
    for (; *path && *path == *other; path++, other++)
        if (*path == '/')
            rest = path;
    return rest;
}

// The top of the repository or submodule that holds `path`, or NULL.
static const char *repository_of(Arena *arena, const char *path)
{
    const char *folder = path_folder(arena, path);
    while (folder && !path_holds(arena, folder, ".git"))
        folder = path_folder(arena, folder);
    return folder;
}

// A build folder may lie in no repository, and then says nothing about the sources.
static bool is_in_other_repository(Arena *arena, const char *path, const char *anchor)
{
    const char *ours = repository_of(arena, anchor);
    const char *theirs = ours ? repository_of(arena, path) : NULL;
    return theirs && !string_equals(ours, theirs);
}

static bool is_own(SourceFiles *files, const Provenance *from, const char *path)
{
    Arena *arena = files->arena;
    if (workspace_excludes(files->workspace, path))
        return false;
    if (language_of_name(path) == LANGUAGE_SOURCE)
        return true;
    Strings system_folders = from->toolchain ? from->toolchain->system_folders : (Strings){0};
    VECTOR_EACH (const char *const, folder, &system_folders)
        if (path_below(path_real(arena, *folder), path))
            return false;
    const char *anchor = path_real(arena, from->path);
    return !matches_any(path, INSTALLED, COUNT_OF(INSTALLED)) &&
           !matches_any(after_shared_folders(path, anchor), BORROWED, COUNT_OF(BORROWED)) &&
           !is_in_other_repository(arena, path, anchor);
}

static const Mention *look_up(SourceFiles *files, const Provenance *from, const SourceFrame *frame)
{
    Arena *arena = files->arena;
    uint64_t key = key_with_text(key_of_string(from->path), slice_of(frame->path));
    Mention *mention = MAP_OBTAIN(arena, &files->mentions, key, Mention);
    if (!mention->file) {
        const char *path = provenance_resolve(arena, from, frame->path);
        *mention = (Mention){MAP_OBTAIN(arena, &files->by_path, key_of_string(path), SourceFile),
                             is_own(files, from, path)};
        mention->file->path = path;
    }
    return mention;
}

SourceFile *source_files_find(SourceFiles *files, const Provenance *from, const SourceFrame *frame)
{
    return look_up(files, from, frame)->file;
}

bool source_files_is_own(SourceFiles *files, const Provenance *from, const SourceFrame *frame)
{
    return look_up(files, from, frame)->is_own;
}

// A binary from elsewhere must not get a line of just any file printed in a log.
static bool is_named_like_code(const char *path)
{
    static const char *const OTHERS[] = {"*.c",    "*.inc",    "*.def", "*.tcc",
                                         "*.py",   "*.rs",     "*.jl",  "*.zig",
                                         "*.mojo", "*.[fF]90", "*.cuf", "*/include/*"};
    return language_of_name(path) || matches_any(path, OTHERS, COUNT_OF(OTHERS));
}

static void read_file(Arena *arena, SourceFile *file)
{
    Slice text = {0};
    file->problem = is_named_like_code(file->path) ? file_read_text(arena, file->path, &text)
                                                   : "it is not named like a source";
    file->source = source_from_text(arena, path_shown(arena, file->path), text);
    source_unify_line_ends(file->source);
    file->lines = source_line(file->source, file->source->size);
}

// The places that were given out stay valid. Doubling keeps the copies few.
static void lengthen(Source *source, uint32_t lines)
{
    Text text = {.arena = source->arena};
    text_append(&text, source_text(source));
    while (text.length < source->size + 2 * (size_t)lines)
        text_append_char(&text, '\n');
    *source = *source_adopt(source->path, text);
}

Location source_files_locate(SourceFiles *files, const Provenance *from, const SourceFrame *frame)
{
    enum { LAST_LINE = 1 << 22 }; // that is made up
    SourceFile *file = source_files_find(files, from, frame);
    if (!file->source)
        read_file(files->arena, file);
    Source *source = file->source;
    uint32_t number = MIN(frame->line, MAX(file->lines, LAST_LINE));
    if (number > source_line(source, source->size))
        lengthen(source, number);

    Span line = source_line_span(source, number);
    const char *bytes = source->bytes;
    if (!frame->column || frame->column > line.end - line.start) {
        line.start += (uint32_t)strspn(bytes + line.start, " \t");
        return (Location){source, line};
    }
    Span token = {line.start + frame->column - 1, line.start + frame->column};
    while (ascii_is_in_name(bytes[token.start]) && ascii_is_in_name(bytes[token.end]))
        token.end++;
    return (Location){source, token};
}

const char *source_files_doubt(SourceFiles *files, const Provenance *from, const SourceFrame *frame)
{
    Arena *arena = files->arena;
    const char *path = source_files_locate(files, from, frame).source->path;
    const SourceFile *file = source_files_find(files, from, frame);
    if (file->problem && !path_exists(file->path))
        return string_format(arena, "the source %s is missing, so its line cannot be shown", path);
    if (file->problem)
        return string_format(arena, "the source %s is not read: %s", path, file->problem);

    if (provenance_is_outdated(from, file->path))
        return string_format(arena, "%s is newer than %s, so the line may have moved; build again",
                             path, from->path);
    if (frame->line > file->lines)
        return string_format(arena, "%s has no such line; it has changed since the build", path);
    return NULL;
}

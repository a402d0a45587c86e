// The file has a heading and then one line for each finding: "PATH RULE FINGERPRINT". Sorted lines
// merge well under version control.
#include "project/baseline.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "project/save.h"

#define HEADING "ptx-tidy baseline "
#define BASELINE_VERSION "1"

enum { FINGERPRINT_DIGITS = 16 };

// Finds the entries of one source's findings, which come in the order of the text.
typedef struct {
    Source *source;
    const char *path;
    uint32_t line; // the last one, which may be long and have many findings
    uint64_t fingerprint;
} Namer;

static Namer namer_for(const char *baseline, const Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    const char *folder = path_real(arena, path_folder(arena, baseline));
    const char *way = path_from(arena, folder, path_real(arena, diagnostics->source->path));
    char *path = string_copy(arena, way);
    for (char *at = path; *at; at++)
        if ((unsigned char)*at < ' ' || (at == path && strchr(" #", *at)))
            *at = '?';
    return (Namer){diagnostics->source, path};
}

// FNV-1a of all but the white space. Stored baselines depend on it, so it can never change.
static uint64_t fingerprint_of(Slice line)
{
    line = without_byte_order_mark(line);
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < line.length; i++)
        if ((uint8_t)line.bytes[i] > ' ')
            hash = (hash ^ (uint8_t)line.bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static void append_entry(Text *out, Namer *namer, const Diagnostic *diagnostic)
{
    Source *source = namer->source;
    uint32_t line = source_line(source, diagnostic->location.span.start);
    if (line != namer->line)
        namer->fingerprint = fingerprint_of(source_slice(source, source_line_span(source, line)));
    namer->line = line;
    text_format(out, "%s %s %016" PRIx64, namer->path, rule_get(diagnostic->rule)->name,
                namer->fingerprint);
}

static bool is_entry(Slice line)
{
    if (line.length <= FINGERPRINT_DIGITS + strlen("a b"))
        return false;
    size_t start = line.length - FINGERPRINT_DIGITS;
    for (size_t i = start; i < line.length; i++)
        if (!line.bytes[i] || !strchr("0123456789abcdef", line.bytes[i]))
            return false;
    return line.bytes[start - 1] == ' ' && memchr(line.bytes, ' ', start - 1);
}

static uint32_t *count_of(Arena *arena, Map *counts, Slice entry)
{
    return MAP_OBTAIN(arena, counts, key_with_text(0, entry), uint32_t);
}

static const char *check_heading(Arena *arena, Slice line)
{
    if (!slice_starts_with(line, HEADING))
        return "this is not a baseline, which starts with \"" HEADING BASELINE_VERSION "\"";
    Slice version = slice_after(line, strlen(HEADING));
    if (slice_is(version, BASELINE_VERSION))
        return NULL;
    return string_format(
        arena, "this ptx-tidy reads version " BASELINE_VERSION " of the baseline, not \"%.*s\"",
        SLICE_ARGS(version));
}

const char *baseline_read(Baseline *baseline, Arena *arena, const char *path, Slice text)
{
    *baseline = (Baseline){.path = path};
    const char *cause = NULL;
    bool has_heading = false;
    unsigned number = 0;
    while (text.length && !cause) {
        Slice line = slice_trim(slice_split(&text, '\n'));
        number++;
        if (!line.length || *line.bytes == '#')
            continue;
        if (!has_heading)
            cause = check_heading(arena, line);
        else if (is_entry(line))
            ++*count_of(arena, &baseline->counts, line);
        else
            cause = "expected a path, a rule and 16 hexadecimal digits; mend the line, or write "
                    "the baseline again with --write-baseline";
        has_heading = true;
    }
    if (!has_heading)
        cause = "the baseline is empty; write it with --write-baseline";
    return cause ? string_format(arena, "%s:%u: %s", path_shown(arena, path), MAX(number, 1), cause)
                 : NULL;
}

uint32_t baseline_apply(const Baseline *baseline, Diagnostics *diagnostics)
{
    uint32_t total = diagnostics->found.count;
    if (!total)
        return 0;
    Namer namer = namer_for(baseline->path, diagnostics);
    Text entry = {.arena = diagnostics->arena};
    Map used = {0};
    diagnostics->found.count = 0;
    for (uint32_t i = 0; i < total; i++) {
        Diagnostic *diagnostic = diagnostics->found.items[i];
        entry.length = 0;
        append_entry(&entry, &namer, diagnostic);
        const uint32_t *listed = map_find(&baseline->counts, key_with_text(0, text_slice(&entry)));
        if (!listed || ++*count_of(entry.arena, &used, text_slice(&entry)) > *listed)
            diagnostics->found.items[diagnostics->found.count++] = diagnostic;
    }
    return total - diagnostics->found.count;
}

void baseline_write_entries(Text *out, const char *path, const Diagnostics *diagnostics)
{
    Namer namer = namer_for(path_absolute(diagnostics->arena, path), diagnostics);
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        if ((*diagnostic)->severity != SEVERITY_NOTE) {
            append_entry(out, &namer, *diagnostic);
            text_append_char(out, '\n');
        }
    }
}

// One that is damaged, or has a merge's conflict in it, still starts like one.
static bool starts_as_baseline(Slice text)
{
    Slice line = {0};
    while (text.length &&
           (!line.length || *line.bytes == '#' || slice_starts_with(line, "<<<<<<<")))
        line = slice_trim(slice_split(&text, '\n'));
    return slice_starts_with(line, HEADING);
}

const char *baseline_save(Arena *arena, const char *path, Slice entries)
{
    Strings lines = {0};
    while (entries.length) {
        const char *line = slice_copy(arena, slice_split(&entries, '\n'));
        VECTOR_PUSH(arena, &lines, line);
    }
    strings_sort(&lines);
    Text contents = {.arena = arena};
    text_append_string(&contents, HEADING BASELINE_VERSION "\n");
    VECTOR_EACH (const char *const, line, &lines)
        text_format(&contents, "%s\n", *line);

    if (access(path, F_OK) != 0)
        return file_create(arena, path, text_slice(&contents));
    Text saved = {.arena = arena};
    const char *cause = file_read_regular(path, &saved);
    if (cause)
        return cause;
    // A slip on the command line must not cost a source file.
    const Source *decoded = source_from_saved(path, saved);
    if (decoded->size && !starts_as_baseline(without_byte_order_mark(source_text(decoded))))
        return "it exists and is not a baseline";
    return file_replace(arena, path, decoded->saved, text_slice(&contents));
}

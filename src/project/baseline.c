// The file has a heading and then one line for each finding:
//
//     PATH RULE FINGERPRINT SEVERITY[:TARGET,...]
//
// Version 1 lacks the last word, and such a line accepts any severity and target. Sorted lines
// merge well under version control.
#include "project/baseline.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/path.h"
#include "project/save.h"

#define HEADING "ptx-tidy baseline "

enum { FINGERPRINT_DIGITS = 16 };

typedef struct {
    Slice identity; // "PATH RULE FINGERPRINT"
    Slice path, rule;
    Severity severity;
    Slice targets; // none: all
} Entry;

// Spells the identities of one source's findings.
typedef struct {
    Source *source;
    const char *path;
    uint32_t line; // the last one, which may be long and have many findings
    uint64_t fingerprint;
} Speller;

static const char *real_folder(Arena *arena, const char *baseline)
{
    return path_real(arena, path_folder(arena, path_absolute(arena, baseline)));
}

// What would end a line or make it a comment becomes "?".
static const char *entry_path(Arena *arena, const char *folder, const char *file)
{
    char *path = string_copy(arena, path_from(arena, folder, path_real(arena, file)));
    for (char *at = path; *at; at++)
        if ((unsigned char)*at < ' ' || (at == path && strchr(" #", *at)))
            *at = '?';
    return path;
}

static Speller speller_for(const char *baseline, const Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    Source *source = diagnostics->source;
    return (Speller){source, entry_path(arena, real_folder(arena, baseline), source->path)};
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

static void append_identity(Text *out, Speller *speller, const Diagnostic *diagnostic)
{
    Source *source = speller->source;
    uint32_t line = source_line(source, diagnostic->location.span.start);
    if (line != speller->line)
        speller->fingerprint = fingerprint_of(source_slice(source, source_line_span(source, line)));
    speller->line = line;
    text_format(out, "%s %s %016" PRIx64, speller->path, rule_get(diagnostic->rule)->name,
                speller->fingerprint);
}

// A path may hold blanks, so a line is read from its end.
static Slice take_last_word(Slice *line)
{
    size_t start = line->length;
    while (start && line->bytes[start - 1] != ' ')
        start--;
    Slice word = slice_after(*line, start);
    line->length = start ? start - 1 : 0;
    return word;
}

static bool is_fingerprint(Slice word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!word.bytes[i] || !strchr("0123456789abcdef", word.bytes[i]))
            return false;
    return word.length == FINGERPRINT_DIGITS;
}

static bool read_entry(Slice line, Entry *entry)
{
    *entry = (Entry){line, .severity = SEVERITY_ERROR};
    Slice word = take_last_word(&line);
    if (!is_fingerprint(word)) {
        Slice severity = slice_split(&word, ':');
        if (slice_is(severity, severity_name(SEVERITY_WARNING)))
            entry->severity = SEVERITY_WARNING;
        else if (!slice_is(severity, severity_name(SEVERITY_ERROR)))
            return false;
        entry->identity = line;
        entry->targets = word;
        word = take_last_word(&line);
    }
    entry->rule = take_last_word(&line);
    entry->path = line;
    return is_fingerprint(word) && line.length;
}

// Each target of an entry is counted by itself, and so is each entry as a whole.
#define WHOLE_ENTRY slice_of("*")
#define ALL_TARGETS slice_of("")

static uint64_t key_of(Slice identity, Severity severity, Slice target)
{
    return key_with_text(key_with_text(severity, identity), target);
}

static void count_entry(Arena *arena, Map *counts, const Entry *entry)
{
    ++*MAP_OBTAIN(arena, counts, key_of(entry->identity, entry->severity, WHOLE_ENTRY), uint32_t);
    Slice rest = entry->targets;
    do {
        uint64_t key = key_of(entry->identity, entry->severity, slice_split(&rest, ','));
        ++*MAP_OBTAIN(arena, counts, key, uint32_t);
    } while (rest.length);
}

static const char *check_heading(Arena *arena, Slice line)
{
    if (!slice_starts_with(line, HEADING))
        return "this is not a baseline, which starts with \"" HEADING "2\"";
    Slice version = slice_after(line, strlen(HEADING));
    if (slice_is(version, "1") || slice_is(version, "2"))
        return NULL;
    return string_format(arena,
                         "this ptx-tidy reads versions 1 and 2 of the baseline, not \"%.*s\"",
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
        Entry entry;
        number++;
        if (!line.length || *line.bytes == '#')
            continue;
        if (!has_heading)
            cause = check_heading(arena, line);
        else if (read_entry(line, &entry))
            count_entry(arena, &baseline->counts, &entry);
        else
            cause = "expected a path, a rule, 16 hexadecimal digits and a severity; mend the line, "
                    "or write the baseline again with --write-baseline";
        has_heading = true;
    }
    if (!has_heading)
        cause = "the baseline is empty; write it with --write-baseline";
    return cause ? string_format(arena, "%s:%u: %s", path_shown(arena, path), MAX(number, 1), cause)
                 : NULL;
}

// Holds one source's findings against the baseline, in which each entry accepts one.
typedef struct {
    const Baseline *baseline;
    Text identity; // of the finding at hand
    Map used;
} Matcher;

// An entry for an error accepts a warning too.
static bool use_entry(Matcher *matcher, Severity severity, Slice target)
{
    for (; severity <= SEVERITY_ERROR; severity++) {
        uint64_t key = key_of(text_slice(&matcher->identity), severity, target);
        const uint32_t *listed = map_find(&matcher->baseline->counts, key);
        if (listed &&
            ++*MAP_OBTAIN(matcher->identity.arena, &matcher->used, key, uint32_t) <= *listed)
            return true;
    }
    return false;
}

// Of a finding that is accepted for some of its targets, the others remain.
static bool is_accepted(Matcher *matcher, Diagnostic *diagnostic)
{
    if (!diagnostic->targets.count)
        return use_entry(matcher, diagnostic->severity, WHOLE_ENTRY);
    Strings accepted = {0}, others = {0};
    VECTOR_EACH (const char *const, target, &diagnostic->targets) {
        Strings *list =
            use_entry(matcher, diagnostic->severity, slice_of(*target)) ? &accepted : &others;
        VECTOR_PUSH(diagnostic->arena, list, *target);
    }
    if (!others.count || use_entry(matcher, diagnostic->severity, ALL_TARGETS))
        return true;
    if (accepted.count)
        diag_note(diagnostic, "the baseline accepts this for %s, but not for %s",
                  string_join(diagnostic->arena, &accepted, "and"),
                  string_join(diagnostic->arena, &others, "or"));
    return false;
}

uint32_t baseline_apply(const Baseline *baseline, Diagnostics *diagnostics)
{
    uint32_t total = diagnostics->found.count;
    if (!total)
        return 0;
    Speller speller = speller_for(baseline->path, diagnostics);
    Matcher matcher = {baseline, {.arena = diagnostics->arena}};
    // Errors go first, so that no warning uses up an entry that an error needs.
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        uint32_t kept = 0;
        VECTOR_EACH (Diagnostic *const, each, &diagnostics->found) {
            if ((int)(*each)->severity == severity) {
                matcher.identity.length = 0;
                append_identity(&matcher.identity, &speller, *each);
                if (is_accepted(&matcher, *each))
                    continue;
            }
            diagnostics->found.items[kept++] = *each;
        }
        diagnostics->found.count = kept;
    }
    return total - diagnostics->found.count;
}

static void end_entry(Text *out, Severity severity, const Strings *targets)
{
    text_format(out, " %s", severity_name(severity));
    VECTOR_EACH (const char *const, target, targets)
        text_format(out, "%c%s", target == targets->items ? ':' : ',', *target);
    text_append_char(out, '\n');
}

void baseline_write_entries(Text *out, const char *path, const Diagnostics *diagnostics)
{
    Speller speller = speller_for(path, diagnostics);
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found) {
        if ((*diagnostic)->severity != SEVERITY_NOTE) {
            append_identity(out, &speller, *diagnostic);
            end_entry(out, (*diagnostic)->severity, &(*diagnostic)->targets);
        }
        VECTOR_EACH (Diagnostic *const, repeat, &(*diagnostic)->repeats) {
            append_identity(out, &speller, *repeat);
            end_entry(out, (*repeat)->severity, &(*repeat)->targets);
        }
    }
}

static bool was_deleted(const BaselineUpdate *update, const char *folder, Slice name)
{
    Arena *arena = update->entries.arena;
    const char *path = path_absolute(arena, path_join(arena, folder, slice_copy(arena, name)));
    VECTOR_EACH (const char *const, searched, &update->folders)
        if (path_below(*searched, path))
            return !path_exists(path);
    return false;
}

// Version 1 does not say whether an entry is a warning, but its rule mostly does.
static bool was_looked_for(const CheckedFile *file, const Entry *entry)
{
    RuleId rule = rule_find(entry->rule);
    return rule == RULE_COUNT ||
           (file->rules->enabled[rule] &&
            !(file->hides_warnings &&
              MIN(entry->severity, rule_get(rule)->severity) < SEVERITY_ERROR));
}

static void keep_other_targets(Text *out, const CheckedFile *file, const Entry *entry)
{
    Strings others = {0};
    for (Slice rest = entry->targets; file->targets.count && rest.length;) {
        const char *target = slice_copy(out->arena, slice_split(&rest, ','));
        if (!strings_contain(&file->targets, target))
            VECTOR_PUSH(out->arena, &others, target);
    }
    if (others.count) {
        text_append(out, entry->identity);
        end_entry(out, entry->severity, &others);
    }
}

// Lines that are no entries, such as the marks of a merge's conflict, are dropped.
static void keep_uncovered(BaselineUpdate *update, const char *folder, Slice old)
{
    Arena *arena = update->entries.arena;
    Map files = {0};
    VECTOR_EACH (CheckedFile, file, &update->files)
        *map_slot(arena, &files, key_of_string(entry_path(arena, folder, file->path))) = file;
    while (old.length) {
        Slice line = slice_trim(slice_split(&old, '\n'));
        Entry entry;
        if (slice_starts_with(line, "#") || !read_entry(line, &entry))
            continue;
        const CheckedFile *file = map_find(&files, key_with_text(0, entry.path));
        if (file && was_looked_for(file, &entry))
            keep_other_targets(&update->entries, file, &entry);
        else if (file || !was_deleted(update, folder, entry.path))
            text_format(&update->entries, "%.*s\n", SLICE_ARGS(line));
    }
}

static Slice sorted_with_heading(Arena *arena, Slice entries)
{
    Strings lines = {0};
    while (entries.length) {
        const char *line = slice_copy(arena, slice_split(&entries, '\n'));
        VECTOR_PUSH(arena, &lines, line);
    }
    strings_sort(&lines);
    Text contents = {.arena = arena};
    text_append_string(&contents, HEADING "2\n");
    VECTOR_EACH (const char *const, line, &lines)
        text_format(&contents, "%s\n", *line);
    return text_slice(&contents);
}

// One that is damaged, or has a merge's conflict in it, still starts like one.
static Slice first_line(Slice text)
{
    Slice line = {0};
    while (text.length &&
           (!line.length || *line.bytes == '#' || slice_starts_with(line, "<<<<<<<")))
        line = slice_trim(slice_split(&text, '\n'));
    return line;
}

const char *baseline_save(const char *path, BaselineUpdate *update)
{
    Arena *arena = update->entries.arena;
    if (!path_exists(path))
        return file_create(arena, path, sorted_with_heading(arena, text_slice(&update->entries)));
    Text saved = {.arena = arena};
    const char *cause = file_read_regular(path, &saved);
    if (cause)
        return cause;
    const Source *source = source_from_saved(path, saved);
    Slice old = without_byte_order_mark(source_text(source));
    // A typo on the command line must cost neither a source file nor a later release's baseline.
    if (old.length && !slice_starts_with(first_line(old), HEADING))
        return "it exists and is not a baseline";
    if (old.length && (cause = check_heading(arena, first_line(old))))
        return cause;
    keep_uncovered(update, real_folder(arena, path), old);
    return file_replace(arena, path, source->saved,
                        sorted_with_heading(arena, text_slice(&update->entries)));
}

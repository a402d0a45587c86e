#include "report/diff.h"

enum { CONTEXT_LINES = 3 };

// Each with its line end.
typedef VECTOR(Slice) Lines;

// Ranges of line indices, of which the new replaces the old.
typedef struct {
    Span before, after;
} Change;

typedef struct {
    Arena *arena;
    Lines before, after;
    VECTOR(Change) changes;
} Diff;

static Lines split_lines(Arena *arena, Slice text)
{
    Lines lines = {0};
    while (text.length) {
        Slice line = slice_split(&text, '\n');
        VECTOR_PUSH(arena, &lines, (Slice){line.bytes, (size_t)(text.bytes - line.bytes)});
    }
    return lines;
}

static uint32_t offset_of(const Lines *lines, uint32_t index)
{
    return (uint32_t)(lines->items[index].bytes - lines->items[0].bytes);
}

static bool lines_equal(const Diff *diff, uint32_t before, uint32_t after)
{
    return slice_equals(diff->before.items[before], diff->after.items[after]);
}

static void add_change(Diff *diff, Span before, Span after)
{
    while (before.start < before.end && after.start < after.end &&
           lines_equal(diff, before.start, after.start)) {
        before.start++;
        after.start++;
    }
    while (before.start < before.end && after.start < after.end &&
           lines_equal(diff, before.end - 1, after.end - 1)) {
        before.end--;
        after.end--;
    }
    if (before.start < before.end || after.start < after.end)
        VECTOR_PUSH(diff->arena, &diff->changes, (Change){before, after});
}

// A line is unchanged if its first byte was kept and still starts the same line.
static void find_changes(Diff *diff, const Runs *kept)
{
    uint32_t before_done = 0;
    uint32_t after_done = 0;
    for (uint32_t before = 0, after = 0, index = 0; before < diff->before.count; before++) {
        uint32_t offset = offset_of(&diff->before, before);
        while (index < kept->count &&
               kept->items[index].old_start + kept->items[index].length <= offset)
            index++;
        if (index == kept->count || kept->items[index].old_start > offset)
            continue;
        uint32_t moved = kept->items[index].new_start + offset - kept->items[index].old_start;
        while (after < diff->after.count && offset_of(&diff->after, after) < moved)
            after++;
        if (after < diff->after.count && offset_of(&diff->after, after) == moved &&
            lines_equal(diff, before, after)) {
            add_change(diff, (Span){before_done, before}, (Span){after_done, after});
            before_done = before + 1;
            after_done = after + 1;
        }
    }
    add_change(diff, (Span){before_done, diff->before.count},
               (Span){after_done, diff->after.count});
}

static void write_lines(Text *out, char sign, const Lines *lines, Span range)
{
    for (uint32_t i = range.start; i < range.end; i++) {
        text_append_char(out, sign);
        text_append(out, lines->items[i]);
        if (!slice_ends_with(lines->items[i], "\n"))
            text_append_string(out, "\n\\ No newline at end of file\n");
    }
}

// An empty range is named by the line before it.
static void write_range(Text *out, char sign, uint32_t start, uint32_t end)
{
    text_format(out, " %c%u,%u", sign, start + (end > start), end - start);
}

static void write_hunk(Text *out, const Diff *diff, const Change *first, const Change *last)
{
    uint32_t leading = MIN(first->before.start, CONTEXT_LINES);
    uint32_t trailing = MIN(diff->before.count - last->before.end, CONTEXT_LINES);
    text_append_string(out, "@@");
    write_range(out, '-', first->before.start - leading, last->before.end + trailing);
    write_range(out, '+', first->after.start - leading, last->after.end + trailing);
    text_append_string(out, " @@\n");

    uint32_t done = first->before.start - leading;
    for (const Change *change = first; change <= last; change++) {
        write_lines(out, ' ', &diff->before, (Span){done, change->before.start});
        write_lines(out, '-', &diff->before, change->before);
        write_lines(out, '+', &diff->after, change->after);
        done = change->before.end;
    }
    write_lines(out, ' ', &diff->before, (Span){done, done + trailing});
}

static bool needs_escape(char byte)
{
    return (unsigned char)byte < ' ' || byte == '\177' || byte == '"' || byte == '\\';
}

// As git writes names: in C's quotes if need be, and with a tab after one that has a space.
static void write_name(Text *out, const char *marker, char side, const char *path)
{
    const char *quote = "";
    for (const char *at = path; *at; at++)
        if (needs_escape(*at))
            quote = "\"";
    text_format(out, "%s %s%c/", marker, quote, side);
    for (const char *at = path; *at; at++) {
        if (needs_escape(*at))
            text_format(out, "\\%03o", (unsigned)*at);
        else
            text_append_char(out, *at);
    }
    text_format(out, "%s%s\n", quote, strchr(path, ' ') ? "\t" : "");
}

void diff_write(Text *out, const char *path, Slice old_text, Slice new_text, const Runs *kept)
{
    Arena *arena = arena_create_child(out->arena);
    Diff diff = {arena, split_lines(arena, old_text), split_lines(arena, new_text), {0}};
    find_changes(&diff, kept);
    if (diff.changes.count) {
        write_name(out, "---", 'a', path);
        write_name(out, "+++", 'b', path);
    }
    const Change *changes = diff.changes.items;
    for (uint32_t first = 0, last = 0; first < diff.changes.count; first = ++last) {
        while (last + 1 < diff.changes.count &&
               changes[last + 1].before.start - changes[last].before.end <= 2 * CONTEXT_LINES)
            last++;
        write_hunk(out, &diff, &changes[first], &changes[last]);
    }
    arena_destroy(arena);
}

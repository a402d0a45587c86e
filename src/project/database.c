// The entries are parsed one at a time. That gives each its line, which jansson does not keep, and
// spares the memory for a tree of the whole file.
#include "project/database.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>

#include "base/encoding.h"
#include "base/path.h"
#include "project/config.h"
#include "project/words.h"

typedef struct {
    Database *database;
    const char *folder; // of the database
    Slice rest;
    uint32_t line;
} Reader;

// Build tools write paths and flags as the bytes that they are, and jansson takes only UTF-8. So
// each other byte goes through it as a private character, this far above its value.
enum { ESCAPED_BYTES = 0x10FE00 };

// Python writes such a byte as half of a surrogate pair, from \udc80 to \udcff. Returns it, or 0.
static int32_t python_escape(Slice text)
{
    if (text.length < strlen("\\udc80") || !slice_starts_with(text, "\\udc"))
        return 0;
    long byte = strtol((char[]){text.bytes[4], text.bytes[5], '\0'}, NULL, 16);
    return byte > INT8_MAX ? (int32_t)byte : 0;
}

static Slice escape_bytes(Arena *arena, Slice text)
{
    Text escaped = {.arena = arena};
    while (text.length) {
        Character character = utf8_character(text);
        int32_t byte = character.code == NOT_A_CHARACTER ? (uint8_t)*text.bytes : 0;
        if (character.code == '\\' && (byte = python_escape(text)))
            character.length = strlen("\\udc80");
        else if (slice_starts_with(text, "\\\\"))
            character.length = 2;
        else if (slice_starts_with(text, "\\ud8")) // a whole pair, whose second half is no byte
            character.length = (uint32_t)MIN(text.length, strlen("\\ud83d\\udc80"));
        if (byte)
            utf8_append(&escaped, ESCAPED_BYTES + byte);
        else
            text_append(&escaped, (Slice){text.bytes, character.length});
        text = slice_after(text, character.length);
    }
    return text_slice(&escaped);
}

static void advance(Reader *reader, size_t length)
{
    for (size_t i = 0; i < length; i++)
        reader->line += reader->rest.bytes[i] == '\n';
    reader->rest = slice_after(reader->rest, length);
}

static void skip_blanks(Reader *reader)
{
    while (reader->rest.length && isspace((unsigned char)*reader->rest.bytes))
        advance(reader, 1);
}

static bool take(Reader *reader, const char *sign)
{
    skip_blanks(reader);
    if (!slice_starts_with(reader->rest, sign))
        return false;
    advance(reader, strlen(sign));
    skip_blanks(reader);
    return true;
}

// NULL unless it is a string.
static const char *copy_string(Arena *arena, const json_t *value)
{
    if (!json_is_string(value))
        return NULL;
    char *copy = string_copy(arena, json_string_value(value)), *end = copy;
    for (Slice rest = slice_of(json_string_value(value)); rest.length;) {
        Character character = utf8_character(rest);
        if (character.code >> CHAR_BIT == ESCAPED_BYTES >> CHAR_BIT)
            *end++ = (char)character.code;
        else
            end = (char *)memcpy(end, rest.bytes, character.length) + character.length;
        rest = slice_after(rest, character.length);
    }
    *end = '\0';
    return copy;
}

// Like the rest, returns NULL or the cause.
static const char *read_words(Arena *arena, const json_t *object, DatabaseEntry *entry)
{
    const json_t *arguments = json_object_get(object, "arguments");
    if (!arguments) {
        entry->command_line = copy_string(arena, json_object_get(object, "command"));
        return entry->command_line
                   ? NULL
                   : "this entry needs \"command\" with a string, or \"arguments\" with a list";
    }
    bool are_strings = json_is_array(arguments);
    for (size_t i = 0; are_strings && i < json_array_size(arguments); i++) {
        VECTOR_PUSH(arena, &entry->words, copy_string(arena, json_array_get(arguments, i)));
        are_strings = entry->words.items[i];
    }
    return are_strings ? NULL : "this entry's \"arguments\" must be a list of strings";
}

static const char *add_entry(Reader *reader, const json_t *object)
{
    Database *database = reader->database;
    Arena *arena = database->arena;
    if (!json_is_object(object))
        return "expected an entry, with \"directory\", \"file\" and \"command\" in { }";
    const char *folder = copy_string(arena, json_object_get(object, "directory"));
    const char *file = copy_string(arena, json_object_get(object, "file"));
    if (!folder || !file)
        return string_format(arena, "this entry needs \"%s\" with a string",
                             folder ? "file" : "directory");
    DatabaseEntry *entry = ARENA_NEW(arena, DatabaseEntry);
    entry->name = file;
    entry->line = reader->line;
    entry->folder = path_join(arena, reader->folder, folder);
    entry->file = path_real(arena, path_join(arena, entry->folder, file));
    VECTOR_PUSH(arena, &database->entries, entry);
    return read_words(arena, object, entry);
}

static const char *read_entry(Reader *reader)
{
    json_error_t error;
    json_t *object = json_loadb(reader->rest.bytes, reader->rest.length,
                                JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &error);
    if (!object) {
        reader->line += (uint32_t)MAX(error.line - 1, 0);
        return string_format(reader->database->arena, "this is not valid JSON: %s", error.text);
    }
    const char *cause = add_entry(reader, object);
    json_decref(object);
    if (!cause)
        advance(reader, (size_t)error.position);
    return cause;
}

// Scripts that join databases often leave a comma after the last entry, which does no harm.
static const char *read_entries(Reader *reader)
{
    if (!take(reader, "["))
        return reader->rest.length ? "expected a list of compile commands, which starts with ["
                                   : "the file is empty; generate it again";
    for (bool may_go_on = true; !take(reader, "]"); may_go_on = take(reader, ",")) {
        if (!reader->rest.length)
            return "the file ends before its list does; generate it again";
        const char *cause = may_go_on ? read_entry(reader) : "expected , or ] after an entry";
        if (cause)
            return cause;
    }
    return reader->rest.length ? "there is more text after the list has ended" : NULL;
}

const char *database_read(Database *database, Slice text)
{
    Arena *arena = database->arena;
    Reader reader = {database, path_folder(arena, database->path), escape_bytes(arena, text), 1};
    const char *cause = read_entries(&reader);
    if (cause) {
        database->entries.count = 0;
        return string_format(arena, "%s:%u: %s", path_shown(arena, database->path), reader.line,
                             cause);
    }
    for (uint32_t i = database->entries.count; i-- > 0;) {
        DatabaseEntry *entry = database->entries.items[i];
        void **first = map_slot(arena, &database->first_entries, key_of_string(entry->file));
        entry->next = *first;
        *first = entry;
    }
    return NULL;
}

DatabaseEntry *database_find(const Database *database, const char *file)
{
    return map_find(&database->first_entries, key_of_string(file));
}

const char *database_project_folder(const Database *database)
{
    Arena *arena = database->arena;
    const char *own = path_folder(arena, database->path);
    const char *folder = own;
    while (folder && !path_holds(arena, folder, ".git") && !path_holds(arena, folder, CONFIG_NAME))
        folder = path_folder(arena, folder);
    if (!folder)
        folder = strstr(path_name(own), "build") ? path_folder(arena, own) : own;
    folder = path_real(arena, folder);
    return path_folder(arena, folder) ? folder : NULL;
}

const CompileCommand *database_command(const Database *database, DatabaseEntry *entry)
{
    if (entry->command)
        return entry->command;
    Arena *arena = database->arena;
    bool is_whole = !entry->command_line ||
                    words_of_command(arena, slice_of(entry->command_line), &entry->words);
    CompileCommand *command = ARENA_NEW(arena, CompileCommand);
    *command =
        compile_command_read(arena, database->catalog, entry->folder, entry->name, &entry->words);
    command->file = entry->file;
    if (!is_whole)
        VECTOR_PUSH(arena, &command->warnings,
                    "a quotation in it is not closed, so the flags after that are missing");
    command->origin = string_format(arena, "%s:%u", path_shown(arena, database->path), entry->line);
    return entry->command = command;
}

#include "project/config.h"

#include "base/encoding.h"
#include "base/lookalike.h"
#include "base/path.h"
#include "base/spelling.h"
#include "project/pattern.h"
#include "project/words.h"
#include "target/target.h"

#define CONFIG_VERSION "1"

typedef enum {
    // These may stand under a heading too.
    KEY_OPTION,
    KEY_LIST,
    KEY_TARGETS,
    KEY_MACROS,
    KEY_FOLDERS,
    KEY_LAUNCH,
    KEY_PARAMETERS,
    // These hold for the whole project.
    KEY_VERSION,
    KEY_EXCLUDE,
    KEY_DATABASE,
    KEY_BASELINE,
} KeyKind;

typedef struct {
    const char *name;
    KeyKind kind;
} Key;

static const Key KEYS[] = {
    {"version", KEY_VERSION},    {"target", KEY_TARGETS},   {"cuda", KEY_OPTION},
    {"relocatable", KEY_OPTION}, {"enable", KEY_LIST},      {"disable", KEY_LIST},
    {"no-warnings", KEY_OPTION}, {"include", KEY_FOLDERS},  {"define", KEY_MACROS},
    {"undefine", KEY_LIST},      {"exclude", KEY_EXCLUDE},  {"compile-commands", KEY_DATABASE},
    {"baseline", KEY_BASELINE},  {"block", KEY_LAUNCH},     {"cluster", KEY_LAUNCH},
    {"shared", KEY_LAUNCH},      {"param", KEY_PARAMETERS},
};

static const Key *find_key(Settings *settings, const Setting *setting)
{
    Nearest nearest = {.written = slice_of(setting->key)};
    Strings names = {0};
    for (const Key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (string_equals(setting->key, key->name))
            return key;
        nearest_offer(&nearest, key->name);
        VECTOR_PUSH(settings->arena, &names, key->name);
    }
    if (nearest.best)
        settings_refuse(settings, setting->line, "unknown key \"%s\" (did you mean %s?)",
                        setting->key, nearest.best);
    else
        settings_refuse(settings, setting->line, "unknown key \"%s\"; there are %s", setting->key,
                        string_join(settings->arena, &names, "and"));
    return NULL;
}

static const char *unquote(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
        return text;
    return slice_copy(arena, (Slice){text + 1, length - 2});
}

// People who know TOML or YAML write ["a", "b"] or "a, b", and those on Windows a\b.
static Strings read_items(Arena *arena, const char *value, KeyKind kind)
{
    Slice list = slice_of(value);
    if (slice_starts_with(list, "[") && slice_ends_with(list, "]"))
        list = (Slice){value + 1, list.length - 2};
    else if (list.length && strchr(value + 1, *value) == value + list.length - 1)
        list = slice_of(unquote(arena, value));
    Strings items = words_of_list(arena, list);
    VECTOR_EACH (const char *, item, &items) {
        char *copy = string_copy(arena, unquote(arena, *item));
        for (char *at = copy; kind != KEY_MACROS && (at = strchr(at, '\\'));)
            *at = '/';
        *item = copy;
    }
    return items;
}

static Strings read_patterns(Settings *settings, const char *value, unsigned line)
{
    Strings patterns = read_items(settings->arena, value, KEY_EXCLUDE);
    VECTOR_EACH (const char *const, pattern, &patterns)
        if (**pattern == '!' || !**pattern || string_starts_with(*pattern, "../"))
            settings_refuse(settings, line,
                            "the pattern \"%s\" can match nothing; a pattern names files or "
                            "folders below this file's folder",
                            *pattern);
    return patterns;
}

static const char *resolve(const Config *config, const char *path)
{
    Arena *arena = config->settings.arena;
    return path_absolute(arena, path_join(arena, config->folder, path));
}

static void add_choices(Config *config, Setting setting, KeyKind kind)
{
    Arena *arena = config->settings.arena;
    ConfigSection *section = VECTOR_LAST(&config->sections);
    Strings items = {0};
    if (kind == KEY_OPTION)
        VECTOR_PUSH(arena, &items, unquote(arena, setting.value));
    else
        items = read_items(arena, setting.value, kind);
    VECTOR_EACH (const char *const, item, &items) {
        bool is_path =
            kind == KEY_FOLDERS || (kind == KEY_TARGETS && names_profile_file(slice_of(*item)));
        setting.value = is_path ? resolve(config, *item) : *item;
        VECTOR_PUSH(arena, &section->choices, setting);
    }
}

static void add_launch(Config *config, Setting setting, KeyKind kind)
{
    Arena *arena = config->settings.arena;
    ConfigSection *section = VECTOR_LAST(&config->sections);
    Strings items = read_items(arena, setting.value, kind);
    Text sizes = {.arena = arena};
    VECTOR_EACH (const char *const, item, &items) {
        text_format(&sizes, "%s%s", item == items.items ? "" : ",", *item);
        setting.value = *item;
        if (kind == KEY_PARAMETERS)
            VECTOR_PUSH(arena, &section->launch, setting);
    }
    setting.value = text_string(&sizes);
    if (kind == KEY_LAUNCH)
        VECTOR_PUSH(arena, &section->launch, setting);
}

// With no launch under it, [kernel tests] names a folder that has a blank in its name.
static void find_kernel_sections(Config *config)
{
    static const char KEYWORD[] = "kernel ";
    Settings *settings = &config->settings;
    VECTOR_EACH (ConfigSection, section, &config->sections) {
        const char *heading = section->launch.count ? section->launch.items->section : "";
        if (!string_starts_with(heading, KEYWORD))
            continue;
        heading += strlen(KEYWORD);
        section->kernels = unquote(settings->arena, heading + strspn(heading, " "));
        section->patterns.count = 0;
        VECTOR_EACH (const Setting, choice, &section->choices)
            settings_refuse(settings, choice->line,
                            "%s holds for whole files; a [kernel] heading takes block, cluster, "
                            "shared and param",
                            choice->key);
    }
}

static void read_setting(Config *config, const Setting *setting, KeyKind kind)
{
    Settings *settings = &config->settings;
    const char *value = unquote(settings->arena, setting->value);
    if (kind == KEY_LAUNCH || kind == KEY_PARAMETERS) {
        add_launch(config, *setting, kind);
    } else if (kind < KEY_VERSION) {
        add_choices(config, *setting, kind);
    } else if (*setting->section) {
        settings_refuse(settings, setting->line,
                        "%s holds for the whole project, so it belongs above the first [heading]",
                        setting->key);
    } else if (kind == KEY_EXCLUDE) {
        Strings patterns = read_patterns(settings, setting->value, setting->line);
        VECTOR_EACH (const char *const, pattern, &patterns)
            VECTOR_PUSH(settings->arena, &config->excluded, *pattern);
    } else if (kind == KEY_VERSION) {
        if (!string_equals(value, CONFIG_VERSION))
            settings_refuse(settings, setting->line,
                            "this ptx-tidy reads version " CONFIG_VERSION
                            " of the configuration, not \"%s\"",
                            value);
    } else if (!*value) {
        settings_refuse(settings, setting->line, "%s needs a path", setting->key);
    } else {
        *(kind == KEY_DATABASE ? &config->database : &config->baseline) = resolve(config, value);
    }
}

// Input methods and web pages bring other commas and spaces, and a lone CR would let the first
// comment swallow the file.
static Slice with_plain_signs(Arena *arena, Slice text)
{
    Text plain = {.arena = arena};
    while (text.length) {
        Lookalike odd = lookalike_at(text);
        Character character = utf8_character(text);
        if (character.length > 1 && odd.length && odd.twin && strchr(" ,=", odd.twin))
            text_append_char(&plain, odd.twin);
        else if (character.code == '\r' && !slice_starts_with(text, "\r\n"))
            text_append_char(&plain, '\n');
        else
            text_append(&plain, (Slice){text.bytes, character.length});
        text = slice_after(text, character.length);
    }
    return text_slice(&plain);
}

Config config_read(Arena *arena, const char *path, Slice text)
{
    Config config = {
        .settings = settings_read(arena, path_shown(arena, path), with_plain_signs(arena, text)),
        .folder = path_folder(arena, path)};
    VECTOR_PUSH(arena, &config.sections, (ConfigSection){0});
    const char *heading = "";
    VECTOR_EACH (const Setting, setting, &config.settings.list) {
        if (!string_equals(setting->section, heading)) {
            heading = setting->section;
            ConfigSection section = {read_patterns(&config.settings, heading, setting->line)};
            VECTOR_PUSH(arena, &config.sections, section);
        }
        const Key *key = find_key(&config.settings, setting);
        if (key)
            read_setting(&config, setting, key->kind);
    }
    find_kernel_sections(&config);
    return config;
}

static bool any_matches(const Config *config, const Strings *patterns, const char *path)
{
    const char *below = patterns->count ? path_below(config->folder, path) : NULL;
    VECTOR_EACH (const char *const, pattern, patterns)
        if (below ? pattern_matches_path(*pattern, below)
                  : !strchr(*pattern, '/') && pattern_matches_path(*pattern, path_name(path)))
            return true;
    return false;
}

bool config_excludes(const Config *config, const char *path)
{
    return any_matches(config, &config->excluded, path);
}

bool config_section_applies(const Config *config, const ConfigSection *section, const char *path)
{
    return !section->patterns.count || any_matches(config, &section->patterns, path);
}

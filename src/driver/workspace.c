#include "driver/workspace.h"

#include "base/os.h"
#include "base/path.h"
#include "driver/includers.h"
#include "project/config.h"
#include "project/finder.h"

static const char *const CONFIG_NAMES[] = {CONFIG_NAME, NULL};
static const char *const DATABASE_NAMES[] = {DATABASE_NAME, "build/" DATABASE_NAME, NULL};

// A file of the project, of which only one member is used.
typedef struct {
    const char *problem;
    Config config;
    Baseline baseline;
    Database database;
    Includers includers; // listed at the first need
} Loaded;

struct Workspace {
    Arena *arena;
    WorkspaceSetup setup;
    const char *here;
    Finder finder;
    Map configs, baselines, databases; // of Loaded, by path
    Map watched;                       // the paths that workspace_watch() was given
    Map setups;                        // by the configuration and its sections that apply
};

static const char *absolute(const Workspace *workspace, const char *path)
{
    return path_absolute(workspace->arena, path_join(workspace->arena, workspace->here, path));
}

Workspace *workspace_create(Arena *arena, const WorkspaceSetup *setup)
{
    Workspace *workspace = ARENA_NEW(arena, Workspace);
    *workspace = (Workspace){arena, *setup, path_absolute(arena, "."), {.arena = arena}};
    workspace->setup.root = absolute(workspace, setup->root ? setup->root : ".");
    if (setup->config && *setup->config)
        workspace->setup.config = absolute(workspace, setup->config);
    if (setup->database)
        workspace->setup.database = absolute(workspace, setup->database);
    if (setup->baseline && *setup->baseline)
        workspace->setup.baseline = absolute(workspace, setup->baseline);
    return workspace;
}

// `text->bytes` is set only the first time, and only if the file could be read.
static Loaded *load(Workspace *workspace, Map *known, const char *path, Slice *text)
{
    void **slot = map_slot(workspace->arena, known, key_of_string(path));
    *text = (Slice){0};
    if (!*slot) {
        Loaded *loaded = ARENA_NEW(workspace->arena, Loaded);
        loaded->problem = finder_read(&workspace->finder, path, text);
        *slot = loaded;
    }
    return *slot;
}

static void watch_profiles(Workspace *workspace, const char *targets)
{
    for (Slice rest = slice_of(targets); rest.length;) {
        Slice name = slice_trim(slice_split(&rest, ','));
        if (names_profile_file(name))
            finder_watch(&workspace->finder,
                         absolute(workspace, slice_copy(workspace->arena, name)));
    }
}

// Targets replace those of earlier layers. All else adds to them.
static void apply_layer(Workspace *workspace, Options *options, const Setting *choices,
                        uint32_t count, Settings *blamed)
{
    bool has_targets = false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_target = string_equals(choices[i].key, "target");
        if (is_target && !has_targets)
            options->targets.count = 0;
        has_targets |= is_target;
        if (is_target)
            watch_profiles(workspace, choices[i].value);
        const char *problem =
            options_set(options, workspace->arena, choices[i].key, choices[i].value);
        if (problem)
            settings_refuse(blamed, choices[i].line, "%s", problem);
    }
}

static void apply_section(Workspace *workspace, Options *options, const Config *config,
                          const ConfigSection *section, Settings *blamed)
{
    Arena *arena = workspace->arena;
    apply_layer(workspace, options, section->choices.items, section->choices.count, blamed);
    VECTOR_EACH (const Setting, part, &section->launch) {
        const char *origin = string_format(arena, "%s:%u", config->settings.path, part->line);
        const char *problem = given_launch_add(arena, &options->launches, section->kernels,
                                               part->key, part->value, origin);
        if (problem)
            settings_refuse(blamed, part->line, "%s", problem);
    }
}

// Every section is tried at once, so that a typo shows before a file happens to match it.
static const Loaded *load_config(Workspace *workspace, const char *path)
{
    Slice text;
    Loaded *loaded = load(workspace, &workspace->configs, path, &text);
    if (text.bytes) {
        loaded->config = config_read(workspace->arena, path, text);
        Options tried = options_default(workspace->setup.catalog);
        VECTOR_EACH (const ConfigSection, section, &loaded->config.sections)
            apply_section(workspace, &tried, &loaded->config, section, &loaded->config.settings);
        loaded->problem = loaded->config.settings.problem;
    }
    return loaded;
}

static const Loaded *config_for(Workspace *workspace, const char *path)
{
    static const Loaded NONE;
    const char *found = workspace->setup.config;
    if (!found)
        found = finder_look_upward(&workspace->finder, path_folder(workspace->arena, path),
                                   CONFIG_NAMES);
    return found && *found ? load_config(workspace, found) : &NONE;
}

static const Loaded *load_baseline(Workspace *workspace, const char *path)
{
    Slice text;
    Loaded *loaded = load(workspace, &workspace->baselines, path, &text);
    if (text.bytes)
        loaded->problem = baseline_read(&loaded->baseline, workspace->arena, path, text);
    return loaded;
}

static Loaded *load_database(Workspace *workspace, const char *path)
{
    FileInfo info = os_file_info(path);
    if (info.error ? !string_ends_with(path, ".json") : info.is_folder)
        path = path_join(workspace->arena, path, DATABASE_NAME);
    Slice text;
    Loaded *loaded = load(workspace, &workspace->databases, path, &text);
    if (text.bytes) {
        loaded->database = (Database){workspace->arena, workspace->setup.catalog, path};
        loaded->problem = database_read(&loaded->database, text);
    }
    return loaded;
}

// A build may lie outside its sources, so the one that the user stands in is tried too.
static Loaded *database_for(Workspace *workspace, const Config *config, const char *path)
{
    Finder *finder = &workspace->finder;
    const char *found = workspace->setup.database ? workspace->setup.database : config->database;
    if (!found)
        found = finder_look_upward(finder, path_folder(workspace->arena, path), DATABASE_NAMES);
    if (!found)
        found = finder_look_upward(finder, workspace->setup.root, DATABASE_NAMES);
    return found ? load_database(workspace, found) : NULL;
}

static FileSetup combine(Workspace *workspace, const Loaded *loaded, const char *path)
{
    const WorkspaceSetup *given = &workspace->setup;
    const Config *config = &loaded->config;
    FileSetup setup = {options_default(given->catalog), .problem = loaded->problem};
    Settings checked_before = {.arena = workspace->arena, .path = ""};
    VECTOR_EACH (const ConfigSection, section, &config->sections)
        if (config_section_applies(config, section, path))
            apply_section(workspace, &setup.options, config, section, &checked_before);
    apply_layer(workspace, &setup.options, given->choices.items, given->choices.count,
                &checked_before);
    const char *conflict = options_conflict(&setup.options, workspace->arena);
    if (conflict && !setup.problem)
        setup.problem = config->folder ? string_format(workspace->arena, "%s: %s",
                                                       config->settings.path, conflict)
                                       : conflict;

    const char *baseline_path = given->baseline ? given->baseline : config->baseline;
    if (baseline_path && *baseline_path && !setup.problem) {
        const Loaded *baseline = load_baseline(workspace, baseline_path);
        setup.problem = baseline->problem;
        setup.options.baseline = setup.problem ? NULL : &baseline->baseline;
    }
    return setup;
}

FileSetup workspace_configure(Workspace *workspace, const char *path)
{
    path = absolute(workspace, path);
    const Loaded *loaded = config_for(workspace, path);
    uint64_t key = (uintptr_t)loaded;
    VECTOR_EACH (const ConfigSection, section, &loaded->config.sections)
        key = key_with_number(key, config_section_applies(&loaded->config, section, path));
    const FileSetup *shared = map_find(&workspace->setups, key);
    if (!shared) {
        FileSetup made = combine(workspace, loaded, path);
        shared = *map_slot(workspace->arena, &workspace->setups, key) =
            arena_copy(workspace->arena, &made, sizeof made);
    }
    FileSetup setup = *shared;
    setup.is_excluded = config_excludes(&loaded->config, path);
    if (setup.is_excluded)
        setup.exclusion =
            string_format(workspace->arena, "%s excludes it", loaded->config.settings.path);
    return setup;
}

// `options` are those of the file that is compiled.
static void add_builds(Workspace *workspace, const Database *database, DatabaseEntry *first,
                       const Options *options, Builds *builds)
{
    LIST_EACH (DatabaseEntry, entry, first) {
        const CompileCommand *command = database_command(database, entry);
        VECTOR_EACH (const char *const, path, &command->response_files)
            finder_watch(&workspace->finder, *path);
        if (command->has_ptx)
            VECTOR_PUSH(workspace->arena, builds,
                        options_build(options, workspace->arena, command));
    }
}

static Includers list_includers(Workspace *workspace, const Database *database)
{
    Includers includers = {workspace->arena};
    VECTOR_EACH (DatabaseEntry *const, entry, &database->entries) {
        const char *file = (*entry)->file;
        if (*entry != database_find(database, file))
            continue;
        FileSetup setup = workspace_configure(workspace, file);
        Builds builds = {0};
        add_builds(workspace, database, *entry, &setup.options, &builds);
        VECTOR_EACH (Build, build, &builds) {
            build->includer = file;
            VECTOR_PUSH(workspace->arena, &includers.list, (Includer){*build});
        }
    }
    return includers;
}

static void add_builds_of_includers(Workspace *workspace, Loaded *loaded, const char *header,
                                    HeaderCache *cache, Options *options)
{
    if (!loaded->includers.arena)
        loaded->includers = list_includers(workspace, &loaded->database);
    Options reading = *options;
    reading.cache = cache;
    includers_add_builds(&loaded->includers, header, &reading);
    options->builds = reading.builds;
}

FileSetup workspace_lookup(Workspace *workspace, const char *path, HeaderCache *cache)
{
    FileSetup setup = workspace_configure(workspace, path);
    Language language = language_of_name(path);
    if (setup.is_excluded || language == LANGUAGE_PTX || (!language && !workspace->setup.database))
        return setup;
    path = absolute(workspace, path);
    Loaded *loaded = database_for(workspace, &config_for(workspace, path)->config, path);
    if (!loaded || loaded->problem) {
        setup.problem = loaded && !setup.problem ? loaded->problem : setup.problem;
        return setup;
    }
    const char *real = path_real(workspace->arena, path);
    DatabaseEntry *entry = database_find(&loaded->database, real);
    add_builds(workspace, &loaded->database, entry, &setup.options, &setup.options.builds);
    if (setup.options.builds.count) {
        setup.options.language = LANGUAGE_SOURCE;
    } else if (language == LANGUAGE_HEADER) {
        add_builds_of_includers(workspace, loaded, real, cache, &setup.options);
    } else if (entry) {
        setup.is_excluded = true;
        setup.exclusion = string_format(workspace->arena, "its command at %s compiles no PTX",
                                        entry->command->origin);
    }
    return setup;
}

void workspace_add_includers(Workspace *workspace, const char *header, HeaderCache *cache,
                             Options *options)
{
    header = absolute(workspace, header);
    Loaded *loaded = database_for(workspace, &config_for(workspace, header)->config, header);
    if (loaded && !loaded->problem)
        add_builds_of_includers(workspace, loaded, path_real(workspace->arena, header), cache,
                                options);
}

bool workspace_excludes(Workspace *workspace, const char *path)
{
    path = absolute(workspace, path);
    return config_excludes(&config_for(workspace, path)->config, path);
}

const Database *workspace_database(Workspace *workspace, const char **problem)
{
    const char *inside = path_join(workspace->arena, workspace->here, CONFIG_NAME);
    const Loaded *config = config_for(workspace, inside);
    const Loaded *loaded = database_for(workspace, &config->config, inside);
    *problem = loaded && !config->problem ? loaded->problem : config->problem;
    if (!loaded || *problem)
        return NULL;
    workspace->setup.database = loaded->database.path;
    return &loaded->database;
}

void workspace_watch(Workspace *workspace, const char *path)
{
    if (map_add(workspace->arena, &workspace->watched, key_of_string(path)))
        finder_watch(&workspace->finder, string_copy(workspace->arena, path));
}

bool workspace_is_stale(const Workspace *workspace)
{
    return finder_is_stale(&workspace->finder);
}

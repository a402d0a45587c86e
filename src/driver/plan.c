#include "driver/plan.h"

#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "driver/analysis.h"
#include "driver/pool.h"
#include "driver/sources.h"
#include "project/inputs.h"

static bool is_new_message(Plan *plan, const char *text)
{
    return map_add(plan->request->arena, &plan->messages, key_of_string(text));
}

void plan_note(Plan *plan, const char *format, ...)
{
    Arena *arena = plan->request->arena;
    const char *note;
    FORMAT_ARGUMENTS(note, arena, format);
    plan->request->output.message(arena, string_format(arena, "note: %s", note));
}

void plan_fail(Plan *plan, const char *format, ...)
{
    const char *problem;
    FORMAT_ARGUMENTS(problem, plan->request->arena, format);
    if (is_new_message(plan, problem))
        plan->request->output.message(plan->request->arena, problem);
    plan->status = EXIT_TROUBLE;
}

void plan_skip(Plan *plan, const char *path, Origin origin, const char *cause)
{
    plan->summary.files_skipped++;
    if (origin <= ORIGIN_NAMED)
        plan_fail(plan, "cannot check %s: %s", path, cause);
    else if (plan->request->is_verbose)
        plan_note(plan, "%s is not checked: %s", path, cause);
}

void plan_count(Plan *plan, const AsmOutcome *outcome)
{
    analysis_count_statements(plan->request->arena, outcome, &plan->tallies, &plan->summary);
}

static bool lies_in(Arena *arena, const char *folder, const char *path)
{
    return path_below(path_absolute(arena, folder), path_absolute(arena, path)) ||
           path_below(path_real(arena, folder), path_real(arena, path));
}

void plan_cover(Plan *plan, const char *path)
{
    if (!plan->empty_folders.count)
        return;
    Arena *scratch = arena_create_child(plan->request->arena);
    VECTOR_FILTER(const char *const, folder, &plan->empty_folders,
                  !lies_in(scratch, *folder, path));
    arena_destroy(scratch);
}

void plan_conclude(Plan *plan)
{
    VECTOR_EACH (const char *const, folder, &plan->empty_folders)
        plan_fail(plan, "found no .ptx file or source to check in %s", *folder);
}

// A warning tends to hold for every command of a project, so it is voiced for the first only.
static void describe_commands(Plan *plan, const PlannedFile *file)
{
    Arena *arena = plan->request->arena;
    VECTOR_EACH (const Build, build, &file->options.builds) {
        const CompileCommand *command = build->command;
        VECTOR_EACH (const char *const, warning, &command->warnings)
            if (is_new_message(plan, *warning))
                plan_note(plan, "%s: in this command, %s", command->origin, *warning);
        if (!plan->request->is_verbose)
            continue;
        Strings names = targets_names(arena, &build->targets);
        plan_note(plan, "%s is checked for %s, with the command for %s at %s", file->path,
                  names.count ? string_join(arena, &names, "and") : "any target",
                  build->includer ? path_shown(arena, build->includer) : "it", command->origin);
    }
}

static PlannedFile *add(Plan *plan, const char *path, Origin origin, const FileSetup *setup)
{
    Arena *arena = plan->request->arena;
    if (setup->problem) {
        plan_fail(plan, "%s", setup->problem);
        plan_cover(plan, path);
        plan->summary.files_skipped++;
        return NULL;
    }
    if (setup->is_excluded && origin > ORIGIN_STDIN) {
        if (origin == ORIGIN_NAMED || plan->request->is_verbose)
            plan_note(plan, "%s is not checked: %s", path, setup->exclusion);
        plan->leaves_some_out = true;
        plan->summary.files_skipped += origin == ORIGIN_NAMED;
        plan_cover(plan, path);
        return NULL;
    }
    PlannedFile *file = ARENA_NEW(arena, PlannedFile);
    *file = (PlannedFile){path, origin, setup->options};
    file->options.is_verbose = plan->request->is_verbose;
    file->options.retargets = file->options.skips_kernels = plan->request->port_writer;
    file->leads_to_excluded = origin > ORIGIN_NAMED && plan->request->fix_mode &&
                              workspace_excludes(plan->workspace, path_real(arena, path));
    VECTOR_PUSH(arena, &plan->files, file);
    describe_commands(plan, file);
    return file;
}

// Each module is a file of the plan. It was built for its own target, whatever is configured.
static void add_modules(Plan *plan, const Binary *binary, Origin origin, FileSetup setup)
{
    setup.options.language = LANGUAGE_PTX;
    setup.options.targets = plan->request->options.targets;
    plan->binaries++;
    plan_cover(plan, binary->path);
    VECTOR_EACH (const Embedded, module, &binary->modules) {
        if (!module_set_add(&plan->modules, &module->entry))
            continue;
        PlannedFile *file = add(plan, module->path, origin, &setup);
        assert(file);
        file->binary = binary;
        file->module = &module->entry;
        file->options.is_relocatable |= module->entry.is_relocatable;
    }
}

static void add_binary(Plan *plan, const char *path, Origin origin)
{
    Arena *arena = plan->request->arena;
    FileSetup setup = workspace_configure(plan->workspace, path);
    if (setup.problem || setup.is_excluded) {
        add(plan, path, origin, &setup); // to say why not
        return;
    }
    if (plan->request->fix_mode) {
        plan_fail(plan, "cannot fix %s: it is a binary; fix its sources", path);
        plan->summary.files_skipped++;
        return;
    }
    Binary *binary = ARENA_NEW(arena, Binary);
    *binary = binary_read_file(arena, path);
    VECTOR_EACH (const char *const, problem, &binary->problems)
        plan_fail(plan, "%s", *problem);
    if (binary->modules.count)
        add_modules(plan, binary, origin, setup);
    else if (binary->problems.count)
        plan->summary.files_skipped++;
    else if (origin == ORIGIN_NAMED || binary->other_images) // a folder may hold any host program
        plan_skip(plan, path, origin, binary_skip_cause(binary));
}

static void add_built(Plan *plan, const Built *built)
{
    VECTOR_EACH (const Binary, binary, &built->sources) {
        FileSetup setup = workspace_configure(plan->workspace, binary->path);
        if (setup.problem || setup.is_excluded) {
            add(plan, binary->path, ORIGIN_DATABASE, &setup); // to say why not
            continue;
        }
        VECTOR_EACH (const char *const, problem, &binary->problems)
            plan_fail(plan, "%s", *problem);
        if (binary->modules.count)
            add_modules(plan, binary, ORIGIN_NAMED, setup);
        else
            plan->summary.files_skipped++;
    }
}

static PlannedFile *add_file(Plan *plan, const char *path, Origin origin, HeaderCache *cache)
{
    FileSetup setup = workspace_lookup(plan->workspace, path, cache);
    return add(plan, path, origin, &setup);
}

// Whether the user has named the file with that real path, or a folder above it.
static bool is_given(const Plan *plan, const char *real, Arena *arena)
{
    VECTOR_EACH (const char *const, folder, &plan->folders)
        if (path_below(*folder, real))
            return true;
    VECTOR_EACH (const char *const, operand, &plan->request->operands)
        if (string_equals(path_real(arena, *operand), real))
            return true;
    return false;
}

// `file` may be NULL.
static void add_aliases(Plan *plan, PlannedFile *file, const Strings *aliases)
{
    Arena *arena = plan->request->arena;
    VECTOR_EACH (const char *const, alias, aliases) {
        plan_cover(plan, *alias);
        const char *real = path_real(arena, *alias);
        if (file && !string_equals(real, path_real(arena, file->path)) &&
            is_given(plan, real, arena) && !workspace_excludes(plan->workspace, *alias) &&
            !workspace_excludes(plan->workspace, real))
            strings_add_once(arena, &file->hard_links, real);
    }
}

PlannedFile *plan_add_header(Plan *plan, const char *path)
{
    FileSetup setup = workspace_configure(plan->workspace, path);
    setup.options.language = LANGUAGE_HEADER;
    return add(plan, path, ORIGIN_INCLUDE, &setup);
}

static bool leaves_out(void *context, const char *path)
{
    Plan *plan = context;
    bool is_excluded = workspace_excludes(plan->workspace, path);
    plan->leaves_some_out |= is_excluded;
    if (is_excluded)
        plan_cover(plan, path);
    return is_excluded;
}

static void add_operands(Plan *plan, HeaderCache *cache)
{
    const Request *request = plan->request;
    Inputs inputs = {.arena = request->arena,
                     .is_excluded = leaves_out,
                     .context = plan,
                     .threads = pool_size(request->jobs),
                     .takes_binaries = request->takes_binaries};
    VECTOR_EACH (const char *const, operand, &request->operands)
        if (path_holds(request->arena, *operand, "."))
            VECTOR_PUSH(request->arena, &plan->empty_folders, *operand);
    inputs_add(&inputs, &request->operands);
    VECTOR_EACH (const char *const, problem, &inputs.problems)
        plan_fail(plan, "%s", *problem);
    plan->summary.files_skipped += inputs.problems.count;
    VECTOR_EACH (const char *const, folder, &inputs.folders)
        VECTOR_PUSH(request->arena, &plan->folders, path_real(request->arena, *folder));
    VECTOR_EACH (Input *const, each, &inputs.files) {
        const Input *input = *each;
        Origin origin = input->is_named ? ORIGIN_NAMED : ORIGIN_FOLDER;
        PlannedFile *file = NULL;
        if (string_equals(input->path, "-"))
            add_file(plan, request->stdin_name, ORIGIN_STDIN, cache);
        else if (!language_of_name(input->path) && binary_is_at(request->arena, input->path))
            add_binary(plan, input->path, origin);
        else
            file = add_file(plan, input->path, origin, cache);
        add_aliases(plan, file, &input->aliases);
    }
}

static bool compiles_ptx(const Database *database, DatabaseEntry *first)
{
    LIST_EACH (DatabaseEntry, entry, first)
        if (database_command(database, entry)->has_ptx)
            return true;
    return false;
}

static void add_entries(Plan *plan, const Database *database, HeaderCache *cache)
{
    Arena *arena = plan->request->arena;
    VECTOR_EACH (DatabaseEntry *const, each, &database->entries) {
        DatabaseEntry *entry = *each;
        if (entry != database_find(database, entry->file) || !compiles_ptx(database, entry))
            continue;
        const char *path = path_shown(arena, entry->file);
        const char *cause = file_check_regular(arena, entry->file);
        if (!cause || workspace_excludes(plan->workspace, path)) {
            add_file(plan, path, ORIGIN_DATABASE, cache);
            continue;
        }
        plan_note(plan, "%s: %s is not checked: %s; the entry may be stale", entry->command->origin,
                  path, cause);
        plan->summary.files_skipped++;
    }
}

static void add_project(Plan *plan, HeaderCache *cache)
{
    Arena *arena = plan->request->arena;
    const char *problem;
    const Database *database = workspace_database(plan->workspace, &problem);
    if (!database) {
        plan_fail(plan, "%s",
                  problem ? problem
                          : "name a file, a folder, - for standard input, or with -p the "
                            "folder of " DATABASE_NAME "; `ptx-tidy --help` shows how");
        return;
    }
    const char *folder = database_project_folder(database);
    if (folder)
        VECTOR_PUSH(arena, &plan->folders, folder);
    if (plan->request->operands.count)
        return;
    add_entries(plan, database, cache);
    if (plan->files.count || plan->leaves_some_out || plan->status)
        return;
    const char *path = path_shown(arena, database->path);
    if (plan->summary.files_skipped)
        plan_fail(plan, "none of the CUDA sources in %s can be read", path);
    else
        plan_fail(plan, "no command in %s compiles PTX", path);
}

Plan plan_create(const Request *request)
{
    Plan plan = {request, workspace_create(request->arena, &request->setup)};
    plan.modules.arena = request->arena;
    Arena *scratch = arena_create_child(request->arena);
    HeaderCache *cache = header_cache_create(scratch);
    if (request->built)
        add_built(&plan, request->built);
    else if (request->snippet)
        add_file(&plan, "<asm>", ORIGIN_ARGUMENT, cache);
    else if (request->setup.database || !request->operands.count)
        add_project(&plan, cache);
    if (!plan.status)
        add_operands(&plan, cache);
    arena_destroy(scratch);
    return plan;
}

Source *plan_read(const Plan *plan, const PlannedFile *file, Arena *arena, const char **problem)
{
    Text saved = {.arena = arena};
    const char *cause = NULL;
    if (file->module)
        cause = fatbin_unpack(file->module, &saved);
    else if (file->origin == ORIGIN_ARGUMENT)
        text_format(&saved, "%s\n", plan->request->snippet);
    else if (file->origin == ORIGIN_STDIN)
        cause = file_read_descriptor(STDIN_FILENO, &saved);
    else if (file->origin == ORIGIN_NAMED)
        cause = file_read(file->path, &saved);
    else
        cause = file_read_regular(file->path, &saved);
    if (!cause)
        return source_from_saved(file->path, saved);
    *problem = string_format(arena, "cannot read %s: %s", file->path, cause);
    return NULL;
}

Language plan_language(const PlannedFile *file, const Source *source)
{
    if (file->options.language)
        return file->options.language;
    return file->origin >= ORIGIN_NAMED ? language_of_file(source) : language_of_snippet(source);
}

const char *plan_protection(const Plan *plan, const PlannedFile *file, Arena *arena)
{
    if (file->origin <= ORIGIN_NAMED)
        return NULL;
    if (file->leads_to_excluded)
        return "a link leads from it to an excluded file";
    return is_given(plan, path_real(arena, file->path), arena)
               ? NULL
               : "it lies outside the files and folders that were given";
}

// Decides which files of the plan take part in a link, and hands their modules to src/link in the
// order of the command line.
#include "driver/link_pass.h"

#include "link/link.h"
#include "syntax/parse.h"

static void add_modules(Link *link, PlannedFile *file, Source *source, Arena *lasting)
{
    Options *options = &file->options;
    CheckOptions check = {.catalog = options->catalog, .release = options->release};
    Spans modules = syntax_find_modules(source->arena, source);
    options->link_modules = ARENA_NEW_ARRAY(lasting, LinkModule *, modules.count);
    options->link_module_count = modules.count;
    for (uint32_t i = 0; i < modules.count; i++)
        options->link_modules[i] =
            link_add(link, check, source, modules.items[i], file->module || modules.count > 1);
}

typedef enum { FILE_LEFT_OUT, FILE_LINKED, FILE_REFUSED } Part;

static Part add_file(Plan *plan, Link *link, PlannedFile *file, Arena *scratch)
{
    if (file->origin < ORIGIN_NAMED) {
        plan_fail(plan, "cannot link standard input or --asm; name files");
        return FILE_REFUSED;
    }
    const char *problem = NULL; // the file's own check reports it
    Source *source = plan_read(plan, file, scratch, &problem);
    if (!source) {
        link_note_gap(link);
        return FILE_LEFT_OUT;
    }
    bool is_ptx = plan_language(file, source) == LANGUAGE_PTX;
    if (!is_ptx && file->origin == ORIGIN_NAMED) {
        plan_fail(plan,
                  "cannot link %s: it is a source; name the PTX or the object that `nvcc "
                  "-rdc=true` makes of it",
                  file->path);
        return FILE_REFUSED;
    }
    // A module that was compiled as a whole program keeps its symbols to itself.
    if (!is_ptx || (file->module && !file->module->is_relocatable))
        return FILE_LEFT_OUT;
    add_modules(link, file, source, plan->request->arena);
    return FILE_LINKED;
}

bool link_pass_run(Plan *plan)
{
    Arena *arena = plan->request->arena;
    Link *link = link_create(arena);
    if (plan->status == EXIT_TROUBLE || plan->summary.files_skipped)
        link_note_gap(link);
    bool has_modules = false;
    VECTOR_EACH (PlannedFile *const, file, &plan->files) {
        Arena *scratch = arena_create_child(arena);
        Part part = add_file(plan, link, *file, scratch);
        arena_destroy(scratch);
        if (part == FILE_REFUSED)
            return false;
        has_modules |= part == FILE_LINKED;
    }
    if (!has_modules)
        plan_fail(plan, "there is no module to link; --link takes PTX, and binaries that were "
                        "built with -rdc=true");
    link_resolve(link);
    return has_modules;
}

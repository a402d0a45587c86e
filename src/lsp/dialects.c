// The versions and targets that the code at one place of a document is written for.
#include "check/feature.h"
#include "lsp/session.h"

static Targets possible_targets(Arena *arena, const Options *options)
{
    Targets targets = {0};
    VECTOR_EACH (const Target *const, target, &options->catalog->targets)
        if (!(*target)->is_undocumented &&
            (!options->release || release_generates(options->release, *target)))
            VECTOR_PUSH(arena, &targets, *target);
    return targets;
}

static ModuleHeader header_at(const View *view, uint32_t offset)
{
    ModuleHeader found = {0};
    VECTOR_EACH (const ModuleHeader, header, &view->headers)
        if (header->start <= offset)
            found = *header;
    return found;
}

Dialects dialects_at(const Call *call, uint32_t view_offset)
{
    Arena *arena = call->arena;
    const Options *options = &project_setup(call, call->document)->options;
    ModuleHeader header = header_at(document_view(call->document), view_offset);
    const Target *written =
        header.target ? catalog_find_target(options->catalog, name_slice(header.target)) : NULL;
    Targets gpus = options_all_targets(options, arena);
    VECTOR_UNSHARE(arena, &gpus);
    if (!gpus.count && written)
        VECTOR_PUSH(arena, &gpus, written);
    if (!gpus.count)
        gpus = possible_targets(arena, options);

    Dialects dialects = {0};
    VECTOR_EACH (const Target *const, gpu, &gpus) {
        Dialect dialect = {.catalog = options->catalog,
                           .release = options->release,
                           .target = written ? written : *gpu,
                           .gpu = *gpu,
                           .address_size = header.has_narrow_addresses ? 32 : 64,
                           .independent_textures = header.has_independent_textures};
        dialect.version = header.version ? header.version : feature_newest_version(&dialect);
        VECTOR_PUSH(arena, &dialects, dialect);
    }
    return dialects;
}

FormEntries forms_at(const Call *call, Slice opcode, uint32_t view_offset)
{
    Arena *arena = call->arena;
    const Catalog *catalog = project_setup(call, call->document)->options.catalog;
    Dialects dialects = dialects_at(call, view_offset);
    Matches matches = partial_matches(arena, opcode, &dialects);
    FormEntries forms = {0};
    VECTOR_EACH (const Match, match, &matches) {
        FormEntry form = manual_match(arena, catalog, match);
        VECTOR_PUSH(arena, &forms, form);
    }
    // An unfinished or wrong spelling gets the forms of as much of it as makes sense.
    while (!forms.count && opcode.length) {
        forms = manual_forms(arena, catalog, opcode);
        while (opcode.length && opcode.bytes[--opcode.length] != '.')
            continue;
    }
    return forms;
}

// Gives each document the options that its project asks for, and follows the project's changes.
#include "driver/sources.h"
#include "lsp/session.h"

static void open_workspace(Server *server)
{
    Arena *arena = server->project_arena = arena_create_child(server->arena);
    server->headers = header_cache_create(arena);
    server->shown_problems = (Names){.arena = arena};
    server->workspace = workspace_create(arena, &server->setup);
}

// All the documents below a bad file have the same problem.
static void show_once(const Call *call, const char *problem)
{
    Names *shown = &call->server->shown_problems;
    if (names_find(shown, slice_of(problem)))
        return;
    names_intern(shown, slice_of(problem));
    call_show(call, MESSAGE_ERROR, problem);
}

const FileSetup *project_setup(const Call *call, Document *document)
{
    Server *server = call->server;
    if (document->setup)
        return document->setup;
    if (!server->workspace)
        open_workspace(server);
    FileSetup setup = workspace_lookup(server->workspace, document->path, server->headers);
    if (document->is_ptx)
        setup.options.language = LANGUAGE_PTX;
    else if (document->host)
        setup.options.language = document->host;
    else if (!language_is_cuda(language_of_name(document->path)))
        setup.options.language = LANGUAGE_SOURCE;
    setup.options.cache = server->headers;
    setup.options.is_for_editor = setup.options.skips_kernels = true;
    setup.options.is_file = document->is_file;
    if (setup.problem)
        show_once(call, setup.problem);
    document->setup = arena_copy(server->project_arena, &setup, sizeof setup);
    return document->setup;
}

void project_forget(Server *server)
{
    LIST_EACH (Document, document, server->documents) {
        document_forget_derived(document);
        document->setup = NULL;
    }
    server->workspace = NULL;
    // A run of the kernels that is under way still reads its options from there.
    if (server->pass && server->project_arena)
        arena_move(server->project_arena, server->pass->arena);
    else
        arena_destroy(server->project_arena);
    server->project_arena = NULL;
}

static void check_again(const Server *server)
{
    LIST_EACH (Document, document, server->documents) {
        document_forget_derived(document);
        document->is_published = false;
    }
}

static void reload(Server *server)
{
    project_forget(server);
    check_again(server);
    LIST_EACH (Document, document, server->documents)
        document->wants_run = document->may_run = true;
}

void project_reload_if_stale(Server *server)
{
    if (server->workspace && workspace_is_stale(server->workspace))
        reload(server);
    else if (server->workspace && header_cache_refresh(server->headers))
        check_again(server);
}

json_t *handle_project_change(Call *call)
{
    reload(call->server);
    return NULL;
}

json_t *handle_save(Call *call)
{
    const char *uri = json_string_value(member(call->params, "textDocument.uri"));
    Document *document = uri ? document_find(call->server, uri) : NULL;
    if (document)
        document->may_run = true;
    project_reload_if_stale(call->server);
    return NULL;
}

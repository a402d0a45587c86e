// Runs the block machine over one document at a time. That can take seconds, so it has a thread of
// its own, which reads only a copy of the text and options that never change.
#include "driver/analysis.h"
#include "driver/last_build.h"
#include "lsp/session.h"

static void find(Arena *arena, void *context)
{
    KernelPass *pass = context;
    const char *path = string_copy(arena, pass->path);
    Diagnostics all =
        pass->text
            ? analysis_run_verdict(&pass->options,
                                   source_from_text(arena, path, (Slice){pass->text, pass->length}))
            : last_build_findings(arena, workspace_create(arena, &pass->setup), &pass->options,
                                  path);
    pass->found = (Diagnostics){arena, all.source};
    VECTOR_EACH (Diagnostic *const, each, &all.found) {
        if (!(*each)->is_from_machine)
            continue;
        // A profile's name goes with the project.
        VECTOR_UNSHARE(arena, &(*each)->targets);
        VECTOR_EACH (const char *, target, &(*each)->targets)
            *target = string_copy(arena, *target);
        VECTOR_PUSH(arena, &pass->found.found, *each);
    }
}

static void *work(void *context)
{
    KernelPass *pass = context;
    pass->outcome = arena_create(NULL);
    if (!arena_try(pass->outcome, find, pass) || !pass->found.found.count) {
        arena_destroy(pass->outcome);
        pass->outcome = NULL;
        pass->found = (Diagnostics){0};
    }
    pass->is_done = true;
    return NULL;
}

// Takes over `arena`, which is NULL if nothing was found.
static void replace_findings(Document *document, Arena *arena, Diagnostics found)
{
    if (!arena && !document->run_arena)
        return;
    document_forget_derived(document);
    document->is_published = false;
    arena_destroy(document->run_arena);
    document->run_arena = arena;
    document->of_run = found;
    if (arena)
        arena_move(arena, document->arena);
}

void kernels_start(const Call *call, Document *document)
{
    Server *server = call->server;
    assert(!server->pass);
    document->wants_run = false;
    const FileSetup *setup = project_setup(call, document);
    Options options = setup->options;
    options.skips_kernels = false;
    options.cache = NULL;
    bool has_ptx = document_holds_ptx(document);
    if (setup->is_excluded || !module_runs_kernels(&options) ||
        (!has_ptx && !options.builds.count)) {
        replace_findings(document, NULL, (Diagnostics){0});
        return;
    }
    Arena *arena = arena_create_child(call->arena);
    Slice text = text_slice(&document->buffer.text);
    KernelPass *pass = ARENA_NEW(arena, KernelPass);
    *pass = (KernelPass){.arena = arena,
                         .document = document,
                         .setup = server->setup,
                         .options = options,
                         .path = string_copy(arena, document->path),
                         .text = has_ptx ? slice_copy(arena, text) : NULL,
                         .length = text.length};
    if (!threads_start(&pass->thread, work, pass))
        arena_exhausted(arena);
    arena_move(arena, server->arena);
    server->pass = pass;
}

void kernels_collect(Server *server, bool waits)
{
    KernelPass *pass = server->pass;
    if (!pass || (!waits && !pass->is_done))
        return;
    pthread_join(pass->thread, NULL);
    if (pass->document)
        replace_findings(pass->document, pass->outcome, pass->found);
    else
        arena_destroy(pass->outcome);
    server->pass = NULL;
    arena_destroy(pass->arena);
}

static bool has_errors(const Document *document)
{
    VECTOR_EACH (Diagnostic *const, each, &document->findings->all.found)
        if ((*each)->severity == SEVERITY_ERROR)
            return true;
    return false;
}

// A kernel with a half-typed line cannot be run, and would lose its findings at each pause.
void kernels_notice_pauses(const Server *server)
{
    LIST_EACH (Document, document, server->documents) {
        if (document->seen_revision == document->revision && document->findings &&
            !has_errors(document))
            document->may_run = true;
        document->seen_revision = document->revision;
    }
}

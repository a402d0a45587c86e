// The start and the end of a session.
#include "base/path.h"
#include "config.h"
#include "lsp/session.h"
#include "lsp/uri.h"

enum { SYNC_INCREMENTAL = 2 };

static const char *const UNIT_NAMES[] = {
    [UNIT_UTF8] = "utf-8", [UNIT_UTF16] = "utf-16", [UNIT_UTF32] = "utf-32"};

// The client lists its favourite first, and always knows UTF-16.
static PositionUnit choose_unit(const json_t *offered)
{
    for (size_t i = 0; i < json_array_size(offered); i++) {
        const char *name = json_string_value(json_array_get(offered, i));
        for (PositionUnit unit = 0; name && unit < COUNT_OF(UNIT_NAMES); unit++)
            if (string_equals(name, UNIT_NAMES[unit]))
                return unit;
    }
    return UNIT_UTF16;
}

static bool says(const json_t *capabilities, const char *path)
{
    return json_is_true(member(capabilities, path));
}

static bool prefers_markdown(const json_t *formats)
{
    const char *first = json_string_value(json_array_get(formats, 0));
    return first && string_equals(first, "markdown");
}

// The protocol has had three ways to say it, of which the newest is tried first.
static const char *read_root(Arena *arena, const json_t *params)
{
    const json_t *folder = json_array_get(member(params, "workspaceFolders"), 0);
    const char *uri = json_string_value(folder ? member(folder, "uri") : member(params, "rootUri"));
    const char *path =
        uri ? uri_to_path(arena, uri) : json_string_value(member(params, "rootPath"));
    return path_absolute(arena, path ? path : ".");
}

static Client read_client(const json_t *params, json_int_t process)
{
    const json_t *workspace = member(params, "capabilities.workspace");
    const json_t *text = member(params, "capabilities.textDocument");
    if (json_is_integer(member(params, "processId")))
        process = json_integer_value(member(params, "processId"));
    return (Client){
        .unit = choose_unit(member(params, "capabilities.general.positionEncodings")),
        .has_versioned_edits = says(workspace, "workspaceEdit.documentChanges"),
        .applies_edits = says(workspace, "applyEdit"),
        .has_action_literals = json_is_object(member(text, "codeAction.codeActionLiteralSupport")),
        .shows_related_places = says(text, "publishDiagnostics.relatedInformation"),
        .hovers_in_markdown = prefers_markdown(member(text, "hover.contentFormat")),
        .has_label_offsets = says(
            text, "signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport"),
        .has_symbol_trees = says(text, "documentSymbol.hierarchicalDocumentSymbolSupport"),
        .prepares_renames = says(text, "rename.prepareSupport"),
        // From inside a container the editor's process cannot be seen at all.
        .process = os_process_is_alive(process) ? process : 0,
    };
}

static json_t *describe_capabilities(const Client *client)
{
    json_t *sync =
        json_pack("{s:b, s:i, s:b}", "openClose", true, "change", SYNC_INCREMENTAL, "save", true);
    // The protocol allows these two their options only if the client asked.
    json_t *actions = client->has_action_literals
                          ? json_pack("{s:[s, s]}", "codeActionKinds", "quickfix", FIX_ALL_KIND)
                          : json_true();
    json_t *rename =
        client->prepares_renames ? json_pack("{s:b}", "prepareProvider", true) : json_true();
    // clang-format off
    return json_pack("{s:s, s:o, s:o, s:{s:[s]}, s:{s:[s, s]}, s:{s:[s, s]}, s:o, s:b, s:b, s:b, s:b, s:b, s:b}",
                     "positionEncoding", UNIT_NAMES[client->unit],
                     "textDocumentSync", sync,
                     "codeActionProvider", actions,
                     "executeCommandProvider", "commands", APPLY_COMMAND,
                     "completionProvider", "triggerCharacters", ".", "%",
                     "signatureHelpProvider", "triggerCharacters", " ", ",",
                     "renameProvider", rename,
                     "hoverProvider", true,
                     "inlayHintProvider", true,
                     "definitionProvider", true,
                     "referencesProvider", true,
                     "documentHighlightProvider", true,
                     "documentSymbolProvider", true);
    // clang-format on
}

json_t *handle_initialize(Call *call)
{
    if (!json_is_object(call->params))
        return call_fail(call, RPC_INVALID_PARAMS, "initialize needs the client's capabilities");
    Server *server = call->server;
    server->client = read_client(call->params, server->client.process);
    server->setup.root = read_root(server->arena, call->params);
    server->state = SERVER_RUNNING;
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", describe_capabilities(&server->client),
                     "serverInfo", "name", PACKAGE_NAME, "version", PACKAGE_VERSION);
}

json_t *handle_shutdown(Call *call)
{
    // A script may send a whole session at once, and never leave the server idle.
    LIST_EACH (Document, document, call->server->documents) {
        if (document->is_published)
            continue;
        if (document->wants_run && document->may_run) {
            kernels_collect(call->server, true);
            kernels_start(call, document);
            kernels_collect(call->server, true);
        }
        diagnostics_publish(call, document);
    }
    call->server->state = SERVER_SHUT_DOWN;
    return json_null();
}

json_t *handle_exit(Call *call)
{
    Server *server = call->server;
    server->state = server->state == SERVER_SHUT_DOWN ? SERVER_EXITED : SERVER_ABANDONED;
    return NULL;
}

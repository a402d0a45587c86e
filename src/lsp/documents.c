// Keeps the texts of the open documents the same as the client's.
#include "base/file.h"
#include "lsp/session.h"
#include "lsp/uri.h"

// Two spellings of one URI, such as with %2B and with +, are the same document.
Document *document_find(const Server *server, const char *uri)
{
    Arena *arena = arena_create_child(server->arena);
    const char *path = uri_to_path(arena, uri);
    Document *document = server->documents;
    while (document && !string_equals(document->uri, uri) &&
           !(path && document->is_file && string_equals(document->path, path)))
        document = document->next;
    arena_destroy(arena);
    return document;
}

bool document_is_about_to_change(const Server *server, const Document *document)
{
    LIST_EACH (const Pending, pending, server->queue) {
        const RpcMessage *message = &pending->message;
        const char *uri = json_string_value(member(message->params, "textDocument.uri"));
        if (uri && message->method && string_equals(message->method, "textDocument/didChange") &&
            document_find(server, uri) == document)
            return true;
    }
    return false;
}

bool document_takes_edits(const Call *call)
{
    return !call->document->has_diverged &&
           (call->server->client.has_versioned_edits ||
            !document_is_about_to_change(call->server, call->document));
}

static bool names_ptx(const char *path, const char *language)
{
    return language_of_name(path) == LANGUAGE_PTX || (language && string_equals(language, "ptx"));
}

static Document *document_create(Server *server, Arena *parent, const char *uri, Slice text)
{
    Arena *arena = arena_create_child(parent);
    Document *document = ARENA_NEW(arena, Document);
    document->arena = arena;
    document->uri = string_copy(arena, uri);
    document->path = uri_to_path(arena, uri);
    document->is_file = document->path;
    if (!document->is_file)
        document->path = uri_place_unsaved(arena, uri, server->setup.root);
    document->is_ptx = names_ptx(document->path, NULL);
    document->host = language_of_host(document->path, NULL);
    document->buffer = (Buffer){.text = {.arena = arena}, .unit = server->client.unit};
    buffer_replace(&document->buffer, span_at(0), text);
    document->revision = ++server->serial;
    document->derived = arena_create_child(arena);
    return document;
}

Document *document_read(Call *call, const char *uri)
{
    const char *path = uri_to_path(call->arena, uri);
    Text saved = {.arena = call->arena};
    if (!path || file_read_regular(path, &saved) || !utf8_is_valid(text_slice(&saved)))
        return NULL;
    // Editors do not count a byte-order mark.
    Slice text = without_byte_order_mark(text_slice(&saved));
    return document_create(call->server, call->arena, uri, text);
}

void document_forget_derived(Document *document)
{
    document->findings = NULL;
    document->fixable = NULL;
    document->view = NULL;
    arena_reset(document->derived);
}

void document_diverge(const Call *call, Document *document, const char *cause)
{
    if (!document->has_diverged)
        call_show(call, MESSAGE_WARNING,
                  string_format(call->arena,
                                "%s, so nothing is fixed or renamed in %s until it is opened again",
                                cause, document->path));
    document->has_diverged = true;
    document->revision = ++call->server->serial;
}

Source *document_source(const Document *document, Arena *arena)
{
    const Text *text = &document->buffer.text;
    return source_from_text(arena, document->path, (Slice){text->bytes, text->length});
}

const View *document_view(Document *document)
{
    if (!document->view) {
        Source *source = document_source(document, document->derived);
        document->view = document->is_ptx ? view_of_ptx(source)
                         : document->host ? view_of_sites(source, document->host)
                                          : view_of_templates(source);
    }
    return document->view;
}

json_t *document_location(Document *document, Span span)
{
    return json_pack("{s:s, s:o}", "uri", document->uri, "range",
                     buffer_range(&document->buffer, span));
}

static void remove_document(Server *server, Document *document)
{
    Document **link = &server->documents;
    while (*link != document)
        link = &(*link)->next;
    *link = document->next;
    if (server->pass && server->pass->document == document)
        server->pass->document = NULL;
    arena_destroy(document->arena);
}

json_t *handle_open(Call *call)
{
    Server *server = call->server;
    const char *uri;
    const char *language = NULL;
    json_int_t version;
    Slice text;
    if (json_unpack(member(call->params, "textDocument"), "{s:s, s?s, s:I, s:s%}", "uri", &uri,
                    "languageId", &language, "version", &version, "text", &text.bytes,
                    &text.length) != 0)
        return call_fail(call, RPC_INVALID_PARAMS,
                         "textDocument needs a uri, a version and a text");
    Document *earlier = document_find(server, uri);
    if (earlier)
        remove_document(server, earlier);
    Document *document = document_create(server, server->arena, uri, text);
    document->is_ptx = names_ptx(document->path, language);
    document->host = language_of_host(document->path, language);
    document->is_open = document->wants_run = document->may_run = true;
    document->version = version;
    document->next = server->documents;
    server->documents = document;
    return NULL;
}

// Returns false if the change is malformed.
static bool apply_change(Document *document, json_t *change, bool *is_in_step)
{
    Buffer *buffer = &document->buffer;
    const json_t *range = member(change, "range");
    bool is_whole = !range || json_is_null(range);
    Span span = buffer_span(buffer);
    Slice text;
    if (json_unpack(change, "{s:s%}", "text", &text.bytes, &text.length) != 0 ||
        (!is_whole && !buffer_read_range(buffer, range, &span)) ||
        buffer->text.length - (span.end - span.start) + text.length > SOURCE_MAX_SIZE)
        return false;
    buffer_replace(buffer, span, text);
    *is_in_step |= is_whole;
    return true;
}

json_t *handle_change(Call *call)
{
    Document *document = call->document;
    const json_t *changes = member(call->params, "contentChanges");
    const json_t *version = member(call->params, "textDocument.version");
    if (json_is_integer(version) && json_integer_value(version) < document->version) {
        document_diverge(call, document, "a change came with an older version and was not applied");
        return NULL;
    }
    document_forget_derived(document);
    document->is_published = false;
    if (document_holds_ptx(document)) {
        document->wants_run = true;
        document->may_run = false;
    }
    document->revision = ++call->server->serial;
    if (json_is_integer(version))
        document->version = json_integer_value(version);

    // Should memory run out half-way, the document is left marked.
    bool is_in_step = !document->has_diverged;
    document->has_diverged = true;
    bool is_sound = json_is_array(changes) && json_is_integer(version);
    for (size_t i = 0; is_sound && i < json_array_size(changes); i++)
        is_sound = apply_change(document, json_array_get(changes, i), &is_in_step);
    document->has_diverged = !is_in_step;
    if (!is_sound)
        document_diverge(call, document, "a change lacks its version, its text or a valid range");
    return NULL;
}

json_t *handle_close(Call *call)
{
    call_send(call,
              rpc_notification(PUBLISH_DIAGNOSTICS, json_pack("{s:s, s:[]}", "uri",
                                                              call->document->uri, "diagnostics")));
    remove_document(call->server, call->document);
    return NULL;
}

// Quick fixes and fix-all. No edit may reach a text other than the one that it was made for: it
// names that text's version, or, for a client that cannot check one, is a command that comes back
// here to be checked.
#include "driver/analysis.h"
#include "driver/repair.h"
#include "lsp/edits.h"
#include "lsp/session.h"

enum { TRIGGERED_AUTOMATICALLY = 2, MOST_ACTIONS = 200 };

json_t *workspace_edit(const Call *call, const Document *document, json_t *edits)
{
    if (!call->server->client.has_versioned_edits)
        return json_pack("{s:{s:o}}", "changes", document->uri, edits);
    json_t *version = document->is_open ? json_integer(document->version) : json_null();
    return json_pack("{s:[{s:{s:s, s:o}, s:o}]}", "documentChanges", "textDocument", "uri",
                     document->uri, "version", version, "edits", edits);
}

// Takes over `edits`.
static json_t *make_action(const Call *call, const char *title, const char *kind, json_t *edits)
{
    const Client *client = &call->server->client;
    const Document *document = call->document;
    json_t *name = value_string(call->arena, title);
    if (!client->applies_edits || (client->has_versioned_edits && client->has_action_literals))
        return json_pack("{s:o, s:s, s:o}", "title", name, "kind", kind, "edit",
                         workspace_edit(call, document, edits));
    json_t *command = json_pack("{s:o, s:s, s:[s, I, o]}", "title", name, "command", APPLY_COMMAND,
                                "arguments", document->uri, document->revision, edits);
    if (!client->has_action_literals)
        return command;
    return json_pack("{s:O, s:s, s:o}", "title", member(command, "title"), "kind", kind, "command",
                     command);
}

static void add_quick_fixes(const Call *call, json_t *actions, const Diagnostic *diagnostic)
{
    VECTOR_EACH (Fix *const, each, &diagnostic->fixes) {
        const Fix *fix = *each;
        json_t *edits =
            edits_of_fix(call->arena, &call->document->buffer, fix, diagnostic->location.source);
        if (!edits)
            continue;
        bool is_safe = fix->safety == FIX_SAFE;
        const char *title =
            string_format(call->arena, "%s%s", fix->title, is_safe ? "" : " (unsafe)");
        json_t *action = make_action(call, title, "quickfix", edits);
        if (member(action, "kind")) {
            json_object_set_new(
                action, "diagnostics",
                json_pack("[o]", diagnostic_describe(call, call->document, diagnostic)));
            // An editor may apply a preferred fix without showing it.
            if (is_safe && each == diagnostic->fixes.items)
                json_object_set_new(action, "isPreferred", json_true());
        }
        json_array_append_new(actions, action);
    }
}

static const Diagnostics *find_fixable(Document *document)
{
    if (!document->fixable) {
        Diagnostics found =
            analysis_run(&document->setup->options, document_source(document, document->derived));
        document->fixable = arena_copy(document->derived, &found, sizeof found);
    }
    return document->fixable;
}

static void add_fix_all(const Call *call, json_t *actions)
{
    // The rounds of the repair are to go with the call, not with the document.
    Diagnostics found = *find_fixable(call->document);
    found.arena = call->arena;
    RepairOutcome repair = repair_source(&call->document->setup->options, &found, FIX_SAFE);
    if (!repair.applied)
        return;
    const char *title =
        repair.applied == 1
            ? "apply the one safe fix in this file"
            : string_format(call->arena, "apply all %zu safe fixes in this file", repair.applied);
    json_t *edits = edits_between(&call->document->buffer, &repair.kept, repair.remaining.source);
    json_array_append_new(actions, make_action(call, title, FIX_ALL_KIND, edits));
}

// Asking for "source" is asking for "source.fixAll" too.
static bool is_asked_for(const json_t *only, const char *kind)
{
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *asked = json_string_value(json_array_get(only, i));
        if (asked && string_starts_with(kind, asked) &&
            (!*asked || !kind[strlen(asked)] || kind[strlen(asked)] == '.'))
            return true;
    }
    return false;
}

// The cursor may be anywhere on a diagnostic's line.
static Span whole_lines(const Source *source, Span span)
{
    while (span.start && source->bytes[span.start - 1] != '\n')
        span.start--;
    if (span.end == span.start || source->bytes[span.end - 1] != '\n')
        span.end += (uint32_t)strcspn(source->bytes + span.end, "\n");
    else
        span.end--;
    return span;
}

static bool touches(Span a, Span b)
{
    return a.start <= b.end && b.start <= a.end;
}

static bool any_touches(const Diagnostics *diagnostics, Span lines)
{
    VECTOR_EACH (Diagnostic *const, diagnostic, &diagnostics->found)
        if (touches((*diagnostic)->location.span, lines))
            return true;
    return false;
}

static void add_fixes_within(const Call *call, json_t *actions, Span lines)
{
    VECTOR_EACH (Diagnostic *const, diagnostic, &find_fixable(call->document)->found)
        if (touches((*diagnostic)->location.span, lines) && json_array_size(actions) < MOST_ACTIONS)
            add_quick_fixes(call, actions, *diagnostic);
}

json_t *handle_code_action(Call *call)
{
    Span range;
    if (!buffer_read_range(&call->document->buffer, member(call->params, "range"), &range))
        return call_fail(call, RPC_INVALID_PARAMS,
                         "range needs a start, and an end that is not before it");
    const Findings *findings = diagnostics_find(call, call->document);
    json_t *actions = json_array();
    if (!findings->all.found.count || !document_takes_edits(call))
        return actions;

    const json_t *only = member(call->params, "context.only");
    bool is_filtered = json_array_size(only);
    Span lines = whole_lines(findings->all.source, range);
    if ((!is_filtered || is_asked_for(only, "quickfix")) && any_touches(&findings->shown, lines))
        add_fixes_within(call, actions, lines);
    // Fix-all costs several checks, too many for each move of the cursor.
    bool is_automatic =
        json_integer_value(member(call->params, "context.triggerKind")) == TRIGGERED_AUTOMATICALLY;
    if (is_filtered ? is_asked_for(only, FIX_ALL_KIND) : !is_automatic)
        add_fix_all(call, actions);
    return actions;
}

json_t *handle_execute_command(Call *call)
{
    const char *command;
    const char *uri;
    json_int_t revision;
    json_t *edits;
    if (json_unpack(call->params, "{s:s, s:[s, I, o]}", "command", &command, "arguments", &uri,
                    &revision, &edits) != 0 ||
        !string_equals(command, APPLY_COMMAND) || !json_is_array(edits))
        return call_fail(call, RPC_INVALID_PARAMS,
                         "the only command is %s, as a code action gives it", APPLY_COMMAND);
    const Document *document = document_find(call->server, uri);
    if (!document || document->revision != revision ||
        document_is_about_to_change(call->server, document))
        return call_fail(call, RPC_REQUEST_FAILED,
                         "the text has changed since this fix was offered; ask for it again");
    json_t *params = json_pack("{s:o}", "edit", workspace_edit(call, document, json_incref(edits)));
    call_send(call, rpc_request(++call->server->serial, "workspace/applyEdit", params));
    return json_null();
}

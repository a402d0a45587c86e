// What the parts of the server share. Only this folder includes it.
#ifndef PTXTIDY_LSP_SESSION_H
#define PTXTIDY_LSP_SESSION_H

#include <stdatomic.h>

#include "base/os.h"
#include "base/threads.h"
#include "diag/diagnostic.h"
#include "lsp/buffer.h"
#include "lsp/partial.h"
#include "lsp/rpc.h"
#include "lsp/server.h"
#include "lsp/view.h"
#include "manual/manual.h"

// What the client said that it can do.
typedef struct {
    PositionUnit unit;
    bool has_versioned_edits;
    bool applies_edits;
    bool has_action_literals;
    bool shows_related_places;
    bool hovers_in_markdown;
    bool has_label_offsets;
    bool has_symbol_trees;
    bool prepares_renames;
    json_int_t process; // that the server must not outlive, or 0
} Client;

typedef struct {
    Diagnostics all, shown;
} Findings;

typedef struct Document Document;

struct Document {
    Arena *arena;
    const char *uri; // as the client spells it
    const char *path;
    bool is_file;  // otherwise `path` is only a name
    Language host; // its language, if that is neither PTX nor C++
    bool is_ptx;   // otherwise it is a source with inline assembly
    bool is_open;  // otherwise it was read from disk, for one request
    Buffer buffer;
    json_int_t version;  // the client's
    json_int_t revision; // ours, which no other text of this session shares
    bool has_diverged;   // a change was lost, so the client's text may differ
    bool is_published;

    const FileSetup *setup; // NULL until it is needed

    // Made from the text on demand, and forgotten at each change.
    Arena *derived;
    const View *view;
    const Findings *findings;
    const Diagnostics *fixable; // the findings once more, with their fixes

    // The findings of the last build, which outlast changes.
    Arena *build_arena;
    uint64_t build_stamp;
    Diagnostics built;

    // Likewise those of the block machine's last run.
    Arena *run_arena;
    Diagnostics of_run;
    bool wants_run;           // its PTX or its project has changed since
    bool may_run;             // it was opened or saved, or its user has paused
    json_int_t seen_revision; // at the last look around

    Document *next;
};

typedef struct KernelPass KernelPass;
typedef struct Pending Pending;

struct Pending {
    RpcMessage message;
    bool is_cancelled;
    const char *malformed; // the content, if the message has an error
    Pending *next;
};

// A run of the block machine, on a thread of its own.
struct KernelPass {
    Arena *arena;       // the server's thread alone uses it
    Document *document; // likewise; NULL once it is closed
    pthread_t thread;
    atomic_bool is_done;

    WorkspaceSetup setup;
    Options options;
    const char *path;
    const char *text; // or NULL for the PTX of the last build
    size_t length;

    Arena *outcome; // a root, or NULL if memory ran out
    Diagnostics found;
};

struct Server {
    Arena *arena;
    ServerOutput output;
    ServerState state;
    Client client;

    Framer framer;
    Arena *queue_arena;
    Pending *queue, *queue_end;
    json_int_t serial; // counts revisions and our own requests

    Document *documents;
    KernelPass *pass; // that is under way, or NULL

    WorkspaceSetup setup;
    Arena *project_arena; // of what follows, or NULL
    Workspace *workspace;
    HeaderCache *headers;
    Names shown_problems;
};

// The handling of one message.
typedef struct {
    Server *server;
    Arena *arena;
    json_t *params;
    Document *document; // if the method names one
    uint32_t offset;    // likewise for a position
    RpcError error;
} Call;

// Returns the result, or NULL after call_fail(). That of a notification is ignored.
typedef json_t *Handler(Call *call);

#define PUBLISH_DIAGNOSTICS "textDocument/publishDiagnostics"

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING } MessageType;

// call.c
json_t *call_fail(Call *call, RpcCode code, const char *format, ...) PRINTF_LIKE(3);
// Takes over `message`.
void call_send(const Call *call, json_t *message);
void call_tell(const Call *call, const char *method, MessageType type, const char *text);
void call_show(const Call *call, MessageType type, const char *text);

// methods.c
// Returns the result of a request.
json_t *method_call(Call *call, const RpcMessage *message);

// lifecycle.c
Handler handle_initialize, handle_shutdown, handle_exit;

// documents.c
Handler handle_open, handle_change, handle_close;
Document *document_find(const Server *server, const char *uri);
// For a request about a file that is not open. It lives in the call's arena.
Document *document_read(Call *call, const char *uri);
// Whether a change of it is waiting in the queue.
bool document_is_about_to_change(const Server *server, const Document *document);
// Whether an edit that is made now is sure to meet the text that it was made for, or be refused.
bool document_takes_edits(const Call *call);
void document_forget_derived(Document *document);
void document_diverge(const Call *call, Document *document, const char *cause);
Source *document_source(const Document *document, Arena *arena);
const View *document_view(Document *document);
json_t *document_location(Document *document, Span span);

// A source has PTX only in its last build.
static inline bool document_holds_ptx(const Document *document)
{
    return document->is_ptx || document->host;
}

// project.c
Handler handle_project_change, handle_save;
const FileSetup *project_setup(const Call *call, Document *document);
// Drops all that was read from disk, and all that was concluded from it.
void project_forget(Server *server);
void project_reload_if_stale(Server *server);

// diagnostics.c
// Leaves the fixes out, since trying them would double the time of a keystroke.
const Findings *diagnostics_find(const Call *call, Document *document);
// For a place in a file that need not be open.
json_t *location_on_disk(const Call *call, Location location);
json_t *diagnostic_describe(const Call *call, Document *document, const Diagnostic *diagnostic);
void diagnostics_publish(const Call *call, Document *document);

// kernels.c
// No other pass may be under way.
void kernels_start(const Call *call, Document *document);
// Gives the findings of a pass that has ended to its document, which is then to be published.
void kernels_collect(Server *server, bool waits);
void kernels_notice_pauses(const Server *server);

// built.c
void built_add_findings(const Call *call, Document *document, Diagnostics *findings);

// dialects.c
Dialects dialects_at(const Call *call, uint32_t view_offset);
// The forms that `opcode` spells there, or else those that it comes nearest to.
FormEntries forms_at(const Call *call, Slice opcode, uint32_t view_offset);

// actions.c
#define APPLY_COMMAND "ptx-tidy.applyFix"
#define FIX_ALL_KIND "source.fixAll.ptx-tidy"
Handler handle_code_action, handle_execute_command;
// Takes over `edits`. The result names the document's version if the client can check it.
json_t *workspace_edit(const Call *call, const Document *document, json_t *edits);

// Each in a file of its own.
Handler handle_hover, handle_completion, handle_signature_help, handle_document_symbol,
    handle_inlay_hints;
// navigation.c
Handler handle_definition, handle_references, handle_highlight;
// rename.c
Handler handle_prepare_rename, handle_rename;

#endif

// Plays the editor for the language server's tests, in the same process.
#ifndef PTXTIDY_TESTS_EDITOR_H
#define PTXTIDY_TESTS_EDITOR_H

#include "lsp/rpc.h"
#include "lsp/server.h"
#include "tests/suite.h"

// JSON is written with ' for " in these tests, and ` for \".
#define MODERN_CLIENT                                                                              \
    "{'workspace': {'applyEdit': true, 'workspaceEdit': {'documentChanges': true}},"               \
    " 'textDocument': {'codeAction': {'codeActionLiteralSupport': {}},"                            \
    "  'publishDiagnostics': {'relatedInformation': true},"                                        \
    "  'hover': {'contentFormat': ['markdown']},"                                                  \
    "  'documentSymbol': {'hierarchicalDocumentSymbolSupport': true}}}"

// The body starts on line 5, counted from 0.
#define KERNEL_FOR(target, body)                                                                   \
    ".version 8.8\n.target " target "\n.address_size 64\n.visible .entry k()\n{\n" body "\n}\n"
#define KERNEL(body) KERNEL_FOR("sm_80", body)

typedef struct {
    Server *server;
    json_t *received;   // every message from the server
    const char *folder; // for its files, which exist only if a test writes them
    // The document that was opened last.
    const char *uri, *text;
    json_t *cursor;
} Editor;

extern Editor editor;

// Adds the fixture that starts a server before each test.
void editor_attach(TCase *tests);
void editor_initialize(const char *capabilities);

// Queues a message. Nothing is handled before editor_wait().
void editor_send(const char *format, ...) PRINTF_LIKE(1);
// Lets the server finish its work, and returns the last message that it has sent.
json_t *editor_wait(void);
// The parameters of the last message with that method, or NULL.
json_t *editor_last(const char *method);

// A ^ in `text` is left out, and marks the cursor. Returns the diagnostics.
json_t *editor_open(const char *name, const char *text);
json_t *editor_change(int version, const char *changes);
// Asks about the document, at the cursor. `more` has further parameters. Returns the response.
json_t *editor_ask(const char *method, const char *more);
void editor_write_file(const char *name, const char *text);

// The document's text after `edits`.
const char *editor_applied(const json_t *edits);
// The document's text in a range.
const char *editor_text_in(const json_t *range);
// What `path` leads to, where a number is an index. A string comes bare; all else as in these
// tests.
const char *show(const json_t *value, const char *path);
json_t *pick(const json_t *value, const char *path);
// What `path` leads to from each item, with a blank before and after each.
const char *show_each(const json_t *array, const char *path);

#define assert_shows(value, path, expected) ck_assert_str_eq(show(value, path), expected)
#define assert_holds(text, part)                                                                   \
    ck_assert_msg(strstr(text, part), "no \"%s\" in: %.2000s", part, text)
#define assert_lacks(text, part)                                                                   \
    ck_assert_msg(!strstr(text, part), "\"%s\" in: %.2000s", part, text)

#endif

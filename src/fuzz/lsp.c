// The target for the language server. A mutation nearly always spoils a Content-Length, so the
// bytes are tried twice: as a stream for the framing, and as one message a line for the server.
#include <jansson.h>

#include "fuzz/fuzz.h"
#include "lsp/framing.h"
#include "lsp/server.h"

static Slice list_frames(Arena *arena, Slice stream, size_t piece_size)
{
    Framer framer = {.buffer = {.arena = arena}};
    Text list = {.arena = arena};
    while (stream.length) {
        Slice piece = {stream.bytes, MIN(piece_size, stream.length)};
        stream = slice_after(stream, piece.length);
        framer_feed(&framer, piece);
        for (Frame frame; framer_next(&framer, &frame);)
            frame_append(&list, frame.problem ? slice_of(frame.problem) : frame.content);
    }
    return text_slice(&list);
}

static void check_reply(void *framer, Slice bytes)
{
    Frame frame;
    framer_feed(framer, bytes);
    fuzz_require(framer_next(framer, &frame) && !frame.problem, "a reply is one whole frame");
    json_t *reply = json_loadb(frame.content.bytes, frame.content.length, JSON_ALLOW_NUL, NULL);
    fuzz_require(json_is_object(reply), "a reply is a JSON object");
    json_decref(reply);
}

static void serve_lines(const FuzzInput *input)
{
    Framer replies = {.buffer = {.arena = input->arena}};
    WorkspaceSetup setup = {.catalog = input->options.catalog};
    Server *server = server_create(input->arena, &setup, (ServerOutput){check_reply, &replies});
    for (Slice rest = input->bytes; rest.length && server_state(server) < SERVER_EXITED;) {
        Text framed = {.arena = input->arena};
        Slice line = slice_split(&rest, '\n');
        frame_append(&framed, line);
        server_receive(server, text_slice(&framed));
        // A line that ends in a space stays queued, to be cancelled or overtaken.
        while ((!rest.length || !slice_ends_with(line, " ")) && server_step(server))
            continue;
    }
    server_destroy(server);
}

void fuzz_lsp(FuzzInput *input)
{
    fuzz_require(slice_equals(list_frames(input->arena, input->bytes, SIZE_MAX),
                              list_frames(input->arena, input->bytes, 1 + input->bytes.length % 7)),
                 "how a stream is cut up changes nothing");
    serve_lines(input);
}

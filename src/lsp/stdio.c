// Drives the server from standard input.
#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/os.h"
#include "lsp/server.h"

enum { LOOK_INTERVAL = 500, PASS_INTERVAL = 20 }; // in milliseconds
enum { READ_SIZE = 64 * 1024 };

typedef struct {
    Server *server;
    bool is_input_closed, is_output_closed;
} Streams;

static void write_output(void *context, Slice bytes)
{
    Streams *streams = context;
    streams->is_output_closed = streams->is_output_closed || os_write(STDOUT_FILENO, bytes);
}

static void read_input(Streams *streams, int patience)
{
    if (!os_wait_for_input(patience))
        return;
    char bytes[READ_SIZE];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0)
        server_receive(streams->server, (Slice){bytes, (size_t)count});
    else
        streams->is_input_closed = count == 0 || (errno != EINTR && errno != EAGAIN);
}

bool server_run(Arena *arena, const WorkspaceSetup *setup, uint32_t client_process)
{
    Streams streams = {0};
    Server *server = server_create(arena, setup, (ServerOutput){write_output, &streams});
    streams.server = server;
    server_watch_process(server, client_process);
    int64_t last_look = clock_milliseconds();
    while (server_state(server) < SERVER_EXITED && !streams.is_output_closed) {
        bool is_busy = server_step(server);
        if (!is_busy && streams.is_input_closed)
            break;
        if (!is_busy && clock_milliseconds() - last_look >= LOOK_INTERVAL) {
            server_look_around(server);
            last_look = clock_milliseconds();
        } else if (!streams.is_input_closed && server_state(server) < SERVER_EXITED) {
            read_input(&streams, is_busy                      ? 0
                                 : server_run_kernels(server) ? PASS_INTERVAL
                                                              : LOOK_INTERVAL);
        }
    }
    ServerState state = server_state(server);
    server_destroy(server);
    return state == SERVER_SHUT_DOWN || state == SERVER_EXITED;
}

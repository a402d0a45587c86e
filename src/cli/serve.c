// The lsp command.
#include "cli/command.h"
#include "lsp/server.h"

ExitStatus command_lsp(const Request *request)
{
    // The protocol asks for status 1 after an end that the client did not prepare.
    return server_run(request->arena, &request->setup, request->client_process) ? EXIT_CLEAN
                                                                                : EXIT_FINDINGS;
}

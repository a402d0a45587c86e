// Takes the place of wrap.c on Windows, which has no fork().
#include "cli/command.h"

ExitStatus command_wrap(const Arguments *arguments)
{
    return console_fail(arguments->request.arena, "wrap does not run on Windows; compile with -ptx "
                                                  "-lineinfo, and check that PTX with --at-source");
}

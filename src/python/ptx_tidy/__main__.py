"""`python -m ptx_tidy` is the command, for when its folder is not on PATH."""

import os
import signal
import subprocess
import sys

from ._program import CheckError, find_program


def main() -> int:
    try:
        command = [str(find_program()), *sys.argv[1:]]
        # Windows has no exec that keeps the exit status. The program answers Ctrl-C there.
        if sys.platform == "win32":
            signal.signal(signal.SIGINT, lambda *_: None)
            return subprocess.call(command)
        # Python ignores SIGPIPE, and the compiler that `wrap` starts would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(command[0], command)
    except (CheckError, OSError) as problem:
        print(f"ptx-tidy: {problem}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())

"""The `arena` command, also as `python -m arena`."""

import signal
import sys

from . import _arena


def main() -> None:
    """Runs the command line on this process's arguments, and exits."""
    # Python's handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    # What a game prints must not get into a table.
    sys.stdout = sys.stderr
    program = "arena" if sys.argv[0].endswith("__main__.py") else sys.argv[0]
    sys.exit(_arena.main([program, *sys.argv[1:]]))


if __name__ == "__main__":
    main()

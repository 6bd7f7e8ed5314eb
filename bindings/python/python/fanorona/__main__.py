"""The `fanorona` command."""

import os
import signal
import sys

from fanorona._native import run_command


def main() -> None:
    # Python's own handler would only note Ctrl-C for later. One that is ignored, as under nohup, stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The package holds the certificate that is too large to be built in.
    os.environ.setdefault("FANORONA_PROOFS", os.path.dirname(__file__))
    run_command(sys.argv[1:])


if __name__ == "__main__":
    main()

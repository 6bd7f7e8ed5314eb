"""Building tables."""

import os
import sys
from collections.abc import Callable, Iterable

from fanorona import _native
from fanorona._results import Progress


def build(
    folder: str | os.PathLike[str] | None = None,
    board: str = "sivy",
    rules: str = "standard",
    *,
    stones: int | None = None,
    slices: str | Iterable[str] = (),
    dte: bool = False,
    memory: int | None = None,
    threads: int | None = None,
    progress: bool | Callable[[Progress], object] = True,
) -> None:
    """Builds the tables that a folder lacks. The folder is the command's unless one is given.

    It builds every slice of up to `stones` stones, and the `slices` such as "4v3" with all that they need. `dte` adds
    the distances to the end, and `memory` is a limit in bytes.

    `progress` is shown on standard error, unless it is False or a function, which is called on this thread. Ctrl-C, or
    an exception from that function, stops the build. The next one goes on from the finished tables.
    """
    named = [slices] if isinstance(slices, str) else list(slices)
    if stones is None and not named:
        raise TypeError('say what to build, as with stones=5 or slices=["4v3"]')
    if stones is not None and stones < 2:
        raise ValueError(f"stones counts both sides together, and must be at least 2, not {stones}")
    shown = ""

    def show(state: Progress) -> None:
        nonlocal shown
        line = f"\rbuilding {board} {state.slice:<5} {100 * state.done // max(state.total, 1):3}%"
        if progress and line != shown and sys.stderr:
            shown = line
            print(line, end="", file=sys.stderr, flush=True)

    try:
        listener = progress if callable(progress) else show
        _native.build(folder, board, rules, stones or 0, named, dte, memory, threads, listener)
    finally:
        if shown:
            print(file=sys.stderr)

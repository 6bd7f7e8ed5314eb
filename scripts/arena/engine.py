"""A program that speaks the engine protocol."""

import contextlib
import queue
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

RELEASE = Path(__file__).resolve().parents[2] / "target" / "release" / "fanorona"
FANORONA = str(RELEASE) if RELEASE.exists() else "fanorona"
# Seconds for any reply but a turn. An engine may have a machine to start, or a network to load.
PATIENCE = 60.0


class EngineError(Exception):
    """An engine did not do its part."""


class Engine:
    """A running engine. Options are written NAME=VALUE."""

    def __init__(self, command: Sequence[str], options: Sequence[str] = ()) -> None:
        self.command, self.options = command, options
        self.start()

    def start(self) -> None:
        try:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, errors="replace"
            )
        except OSError as error:
            raise EngineError(f"cannot start {self.command[0]}: {error.strerror}") from error
        self.lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=forward, args=(self.process, self.lines), daemon=True).start()
        self.ask("uci", "uciok")
        for option in self.options:
            name, _, value = option.partition("=")
            for reply in self.ask(f"setoption name {name} value {value}\nisready", "readyok"):
                if "unknown option" in reply or " is unchanged: " in reply:
                    self.close()
                    raise EngineError(f"{self.command[0]} refuses {option}: {reply.removeprefix('info string ')}")

    def ask(self, lines: str, last: str, seconds: float = PATIENCE) -> list[str]:
        """Sends lines, and gives the replies up to the first that begins with `last`."""
        deadline = time.monotonic() + seconds
        replies: list[str] = []
        # An engine that has ended shows as the end of its output.
        with contextlib.suppress(BrokenPipeError):
            print(lines, file=self.process.stdin, flush=True)
        while not (replies and replies[-1].startswith(last)):
            try:
                reply = self.lines.get(timeout=max(0.0, deadline - time.monotonic()))
            except queue.Empty:
                raise EngineError(f"{self.command[0]} gave no answer in {seconds:g} s") from None
            if reply is None:
                raise EngineError(f"{self.command[0]} has ended")
            replies.append(reply)
        return replies

    def new_game(self) -> None:
        self.ask("ucinewgame\nisready", "readyok")

    def best(self, position: str, limits: str, seconds: float = PATIENCE) -> str:
        return self.ask(f"position {position}\ngo {limits}", "bestmove", seconds)[-1].partition(" ")[2].split(" ")[0]

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError, ValueError), self.process.stdin or contextlib.nullcontext():
            print("quit", file=self.process.stdin)
        try:
            self.process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def forward(process: subprocess.Popen[str], lines: queue.SimpleQueue[str | None]) -> None:
    assert process.stdout
    with process.stdout:
        for line in process.stdout:
            lines.put(line.strip())
    lines.put(None)

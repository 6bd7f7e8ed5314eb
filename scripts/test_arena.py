"""The match runner and the targets' runner, on the binary that `cargo test` builds."""

import math
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from arena.elo import interval

SCRIPTS = Path(__file__).resolve().parent
FANORONA = str(SCRIPTS.parent / "target" / "debug" / "fanorona")
FAULTY = """
import sys
for line in sys.stdin:
    if line.startswith("go"): exec(sys.argv[1])
    print({"uci": "uciok", "isready": "readyok"}.get(line.strip(), ""), flush=True)
"""


class Arena(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def call(self, *command: str, status: int = 0) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done)
        return done.stderr + done.stdout

    def match(self, other: str, options: str, status: int = 0) -> str:
        ours = shlex.quote(FANORONA)
        common = ["--referee", ours, "--movetime", "2", "--option", "Variant=dimy", "--option", "TablePath="]
        command = [str(SCRIPTS / "match.py"), ours, other or ours, *common, *options.split()]
        return self.call(sys.executable, *command, status=status)

    def test_the_interval(self) -> None:
        low, likeliest, high = interval([1.0, 0.5] * 200)
        # The normal interval for a score of 0.75 with a standard error of 0.0125.
        self.assertEqual([round(elo / 5) * 5 for elo in (low, likeliest, high)], [170, 190, 215])
        low, likeliest, high = interval([1.0] * 100)
        self.assertEqual((round(low), likeliest, high), (566, math.inf, math.inf))

    def test_a_match_resumes_and_its_games_read_back(self) -> None:
        self.match("", "--games 2 --out games.fgn")
        self.assertEqual(self.match("", "--games 6 --jobs 2 --out games.fgn").count("\ngame "), 4)
        self.assertEqual(self.call(FANORONA, "analyze", "games.fgn", "--json", "--nodes", "0").count("\n"), 6)
        self.assertIn("other than games of this match", self.match("", "--seed 2 --out games.fgn", status=1))
        self.assertIn("refuses Colour=red", self.match("", "--option2 Colour=red --games 2", status=1))

    def test_options_become_tags(self) -> None:
        options = "--option mandatorycontinuation=TRUE --option Vela=white --option VelaThreshold=0 --option Hash=2"
        self.match("", f"--games 2 --balance 0 --out games.fgn {options}")
        record = self.call(FANORONA, "analyze", "games.fgn", "--nodes", "0")
        for tag in ['[Rules "forced-chain"]', '[VelaThreshold "4"]', '[NoCaptureLimit "100"]']:
            self.assertEqual(record.count(tag), 2, record)
        self.assertIn("No closing quotation", self.match("'engine", "", status=2))

    def test_faults_forfeit(self) -> None:
        for fault, cause in [("print('bestmove a1e5')", "illegal turn a1e5"), ("exit()", "ended"), ("", "no answer")]:
            report = self.match(shlex.join([sys.executable, "-c", FAULTY, fault]), "--games 2 --patience 1")
            self.assertEqual(report.count(cause), 2, report)
            self.assertIn("+2 =0 -0", report.splitlines()[-1])

    def test_endings_are_won_with_their_tables(self) -> None:
        command = [sys.executable, str(SCRIPTS / "targets.py"), "endings", "--tables", ".", "--fanorona", FANORONA]
        self.assertIn("do not give the value", self.call(*command, status=1))
        self.call(FANORONA, "build", "--board", "sivy", "--stones", "4", "--tables", ".")
        self.assertIn("10 of 10 won", self.call(*command, "--stones", "4", "--count", "10", "--movetime", "9000"))

"""Perfect play for Fanorona, the national board game of Madagascar: endgame tables, proofs and an engine."""

from fanorona._arrays import NO_DISTANCE, UNKNOWN, Classes, Probes, Sample, Successors, canonical
from fanorona._build import build
from fanorona._errors import CertificateError, MissingTableError, TableError
from fanorona._methods import require_calls as _require_calls
from fanorona._native import VERSION, Certificate, Engine, Game, Oracle, Position, Proof, Turn, read_games
from fanorona._results import (
    Answer,
    BestTurn,
    Chances,
    Claim,
    Color,
    Line,
    Note,
    Performance,
    Probe,
    Progress,
    RatedTurn,
    Refutation,
    Review,
    Source,
    Traps,
    Value,
    Verdict,
)
from fanorona._svg import svg
from fanorona._tables import LineTurn, Tablebase

__version__ = VERSION

_require_calls(Game, "is_over", "is_in_vela", "winner", "turns", "comments")
_require_calls(Position, "is_quiet", "turns", "stones")
_require_calls(Turn, "is_capture")
_require_calls(Tablebase, "installed")

__all__ = [
    "NO_DISTANCE",
    "UNKNOWN",
    "Answer",
    "BestTurn",
    "Certificate",
    "CertificateError",
    "Chances",
    "Claim",
    "Classes",
    "Color",
    "Engine",
    "Game",
    "LineTurn",
    "Line",
    "MissingTableError",
    "Note",
    "Oracle",
    "Performance",
    "Position",
    "Probe",
    "Probes",
    "Progress",
    "Proof",
    "RatedTurn",
    "Refutation",
    "Review",
    "Sample",
    "Source",
    "Successors",
    "TableError",
    "Tablebase",
    "Traps",
    "Turn",
    "Value",
    "Verdict",
    "build",
    "canonical",
    "read_games",
    "svg",
]

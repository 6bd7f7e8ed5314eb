"""Perfect play for Fanorona, the national board game of Madagascar: endgame tables, proofs and an engine."""

from fanorona._build import build
from fanorona._errors import CertificateError, MissingTableError, TableError
from fanorona._native import VERSION, Certificate, Engine, Game, Oracle, Position, Proof, read_games
from fanorona._results import Answer, BestTurn, Claim, Color, Probe, Progress, RatedTurn, Source, Turn, Value
from fanorona._svg import svg
from fanorona._tables import NO_DISTANCE, UNKNOWN, Probes, Sample, Tablebase

__version__ = VERSION

__all__ = [
    "NO_DISTANCE",
    "UNKNOWN",
    "Answer",
    "BestTurn",
    "Certificate",
    "CertificateError",
    "Claim",
    "Color",
    "Engine",
    "Game",
    "MissingTableError",
    "Oracle",
    "Position",
    "Probe",
    "Probes",
    "Progress",
    "Proof",
    "RatedTurn",
    "Sample",
    "Source",
    "TableError",
    "Tablebase",
    "Turn",
    "Value",
    "build",
    "read_games",
    "svg",
]

"""The oracle, the engine and certificates."""

import multiprocessing
import os
import pickle
import random
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

import fanorona
from fanorona import Certificate, Engine, Game, Oracle, Position, Tablebase

CASES = Path(__file__).parents[3] / "tests/data/cases"


def test_the_oracle_says_what_is_proved_and_how() -> None:
    start = Oracle("none").probe(Position.start(), time=0)
    assert (start.value, start.source, len(start.turns), start.turns[0].value) == ("draw", "book", 5, "draw")
    assert pickle.loads(pickle.dumps(start)) == start
    ending = Oracle().probe("2W6/1W7/3B5/9/9 w")
    assert (ending.claim, ending.source, ending.dtc) == ("win", "tables", 28)
    unknown = Oracle().probe(Position.start("catat"), time=0)
    assert (unknown.value, unknown.claim, unknown.source) == (None, None, None)
    for time in -1, float("nan"), float("inf"):
        with pytest.raises(ValueError, match="time must be"):
            Oracle().probe(Position.start(), time=time)


def test_the_oracle_says_why() -> None:
    answer = Oracle().probe("9/W6W1/9/9/2B1B4 w", line=True, traps=True, refute=True)
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert answer.line is not None and (answer.line.end, answer.line.needs) == ("repetition", None)
    assert all(one.turn.after == other.turn.before for one, other in pairwise(answer.line.turns))
    assert [turn.traps is not None for turn in answer.turns] == [turn.value == "draw" for turn in answer.turns]
    refuted = {note.turn: note.refutation for note in answer.notes if note.refutation}
    assert set(refuted) == {turn.turn for turn in answer.turns if turn.value == "loss"} != set()
    assert all(mistake and it.wins and it.turns[0].before == mistake.after for mistake, it in refuted.items())

    threat = Oracle().probe("5/5/5/5/W1B2 w").notes[0]
    assert threat.turn is not None and threat.turn.before.side_to_move == "black"
    assert (threat.kind, str(threat)) == ("threat", "Threat: if White could pass, Black would win by c1-b1A.")

    chances = Oracle().probe(Position.start(), time=0, estimate=True).turns[-1].estimate
    assert chances is not None and chances.win == 0 and chances.draw + chances.loss == pytest.approx(1)


def test_a_file_that_is_passed_over_gives_a_warning() -> None:
    Path("tables/proofs").mkdir(parents=True)
    Path("tables/proofs/odd.proof").write_text("text")
    with pytest.warns(UserWarning, match=r"odd\.proof is not a certificate"):
        assert Oracle("tables").probe(Position.start("dimy"), time=0).value == "draw"


def claim_with_a_new_cache(position: str) -> str | None:
    os.environ["HOME"] = str(Path(f"home of {os.getpid()}").absolute())
    best = Engine(Oracle("tables")).best_turn(position, nodes=100)
    return best.claim if best else None


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_a_forked_process_checks_a_certificate_after_its_parent_has(folder: Path) -> None:
    drawn = "B2W1/5/4W/B1B2/4W w"
    shutil.copytree(folder, "tables")
    subprocess.run([sys.executable, "-m", "fanorona", "prove", drawn, "--tables", "tables"], check=True)
    assert claim_with_a_new_cache(drawn) == "draw"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(claim_with_a_new_cache, (drawn,)).get(timeout=120) == "draw"


def test_the_engine_wins_a_won_ending_in_time() -> None:
    game, engines = Game("4W/5/B2B1/2W2/5 w"), [Engine(level="hard", seed=3), Engine(Oracle())]
    while best := engines[len(game.played) % 2].best_turn(game, nodes=2000):
        assert best.value == "win" or game.position.side_to_move == "white"
        game.push(best.turn)
        assert len(game.played) <= 20
    assert game.winner() == "black"


def test_an_estimate_is_not_a_value() -> None:
    best = Engine().best_turn(Position.start(), depth=2)
    assert best and best.estimate is not None and (best.value, best.claim) == (None, None)
    with pytest.raises(ValueError, match="only one of"):
        Engine().best_turn(Game(), depth=2, time=1)
    with pytest.raises(ValueError, match="unknown level"):
        Engine(level="master")


def test_dimy_s_draw_is_checked_and_followed() -> None:
    certificate, rng = Certificate.built_in("dimy"), random.Random(1)
    fanorona.build("new", certificate.board, slices=certificate.slices, progress=False)
    tables = Tablebase("new")
    assert not certificate.check(tables, trust_tables=True).is_verified
    proof = certificate.check(tables)
    assert (proof.start, proof.claims[Position.start("dimy")], proof.is_verified) == ("draw", "draw", True)
    for _ in range(20):
        game = Game(Position.start("dimy"))
        while game.position.slice not in [None, *certificate.slices] and not game.is_over():
            turn = proof.turn(game) if game.position.side_to_move == "white" else rng.choice(game.turns())
            assert turn
            game.push(turn)
        lost = "loss" if game.position.side_to_move == "white" else "win"
        assert game.result == "1/2-1/2" or tables.value(game.position) != lost
    with pytest.raises(ValueError, match="sivy"):
        proof.turn(Game())


def test_what_proves_nothing_is_named(tables: Tablebase) -> None:
    with pytest.raises(fanorona.CertificateError, match=r"false-not-win\.proof is wrong"):
        Certificate(CASES / "false-not-win.proof").check(tables)
    with pytest.raises(fanorona.MissingTableError, match="9x5"):
        Certificate.built_in().check(tables)
    with pytest.raises(FileNotFoundError, match=r"none\.proof"):
        Certificate("none.proof")

"""Positions, turns, games and records."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

import fanorona
from fanorona import Game, Position

CHAIN = Position("9/9/2BW1B3/5B3/W8 w")
RECORD = '[Event "École"]\n\n{first} 1. f2-e3A! {good} (1. d3-e3A) d5-d4A 1-0'


def test_turns_are_counted_as_the_command_counts_them() -> None:
    def perft(position: Position, depth: int, rules: str) -> int:
        return sum(perft(turn.after, depth - 1, rules) for turn in position.turns(rules)) if depth else 1

    assert perft(Position.start(), 3, "standard") == 724
    assert perft(Position.start("dimy"), 3, "forced-chain") == 69


def test_a_turn_tells_its_path_and_captures() -> None:
    turn = next(turn for turn in CHAIN.turns() if str(turn) == "d3-e3A-d4W")
    assert (turn.path, turn.captured, turn.is_capture()) == (["d3", "e3", "d4"], ["f2", "f3"], True)
    assert CHAIN.play(turn) == CHAIN.play("d3e3Ad4") == turn.after == Position("9/3W5/2B6/9/W8 b")
    paika = Position("B8/9/9/9/W8 w").turns()[0]
    assert (paika.captured, paika.is_capture(), paika.before.is_quiet(), CHAIN.is_quiet()) == ([], False, True, False)


def test_a_position_goes_to_and_from_bitboards_and_text() -> None:
    position = Position("4B/5/5/5/WW3 b")
    assert (position.bitboards, position.board, position.slice) == ((1 << 24, 0b11), "5x5", "1v2")
    assert position.stones() == {"a1": "white", "b1": "white", "e5": "black"}
    from_array: Any = np.uint64(1 << 24)
    assert Position.from_bitboards(from_array, 0b11, "dimy", "black") == position
    assert len({position, Position(position.diagram()), eval(repr(position))}) == 1
    wide = Position.start("catat")
    assert Position.from_bitboards(*wide.bitboards, board="catat") == wide


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Position("3WW4/W8/9/2B5/1B1B5 w"), ValueError, "row 2 has 8 points"),
        (lambda: Position.start("8x5"), ValueError, "odd"),
        (lambda: Position.from_bitboards(3, 2), ValueError, "b1 holds two stones"),
        (lambda: Position.from_bitboards(1 << 25, 1, "dimy"), ValueError, "bit 25 is not a point of the 5x5"),
        (lambda: Position.from_bitboards(-1, 1), OverflowError, "negative"),
        (lambda: CHAIN.turns("house"), ValueError, "unknown rules"),
        (lambda: CHAIN.play("d3-e3"), ValueError, "ambiguous"),
        (lambda: CHAIN.play(Position.start().turns()[0]), ValueError, "is a turn of"),
        (lambda: CHAIN.play(CHAIN), TypeError, "expected a Turn or its text, not Position"),  # type: ignore[arg-type]
        (lambda: Game().pop(), IndexError, "no turn"),
        (lambda: Game().push("a1-a2"), ValueError, "illegal"),
        (lambda: Game().set_tag("FEN", "x"), ValueError, "FEN"),
        (lambda: setattr(Game(), "result", "2-0"), ValueError, "unknown result"),
        (lambda: Game.from_record('[Vela "White"] *').push(Game().turns()[0]), ValueError, "other rules"),
        (lambda: fanorona.read_games("none.fgn"), FileNotFoundError, "none.fgn"),
    ],
)
def test_bad_input_is_named(call: Callable[[], object], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        call()


def test_a_game_ends_by_capture_or_repetition() -> None:
    game = Game("5/5/W1B2/5/5 w")
    game.push("a3-b3")
    assert (game.is_over(), game.winner(), game.result, game.turns()) == (True, "white", "1-0", [])
    assert str(game.pop()) == "a3-b3A"
    game = Game("8B/9/9/9/W8 w")
    for turn in ["a1-b1", "i5-h5", "b1-a1", "h5-i5"] * 2:
        assert not game.is_over()
        game.push(turn)
    assert (game.is_over(), game.winner(), game.result) == (True, None, "1/2-1/2")


def test_a_no_capture_limit_draws_the_game_and_stays_in_its_record() -> None:
    game = Game("8B/9/9/9/W8 w", no_capture_limit=2)
    game.push("a1-b1")
    assert not game.is_over()
    game.push("i5-h5")
    assert (game.is_over(), game.result, Game.from_record(str(game)).no_capture_limit) == (True, "1/2-1/2", 2)
    game.no_capture_limit = None
    assert not game.is_over()
    with pytest.raises(ValueError, match="no_capture_limit must be from 1"):
        Game(no_capture_limit=0)


def test_a_method_is_not_taken_for_a_property() -> None:
    game, turn = Game(), CHAIN.turns()[0]
    methods: list[object] = [game.is_over, game.is_in_vela, game.winner, game.turns, CHAIN.is_quiet, turn.is_capture]
    for method in methods:
        with pytest.raises(TypeError, match=r"is a method: write \w+\(\)"):
            bool(method)
        with pytest.raises(TypeError, match="is a method"):
            assert method != "white"
    assert not Game.is_over(game) and not CHAIN.is_quiet(rules="forced-chain")


def test_a_record_is_read_changed_and_written(tmp_path: Path) -> None:
    path = tmp_path / "games.fgn"
    path.write_text(f"{RECORD}\n\n1. a1-a2 *\n\n1. e2-e3A *", encoding="utf-16")
    with pytest.raises(ValueError, match=r"games\.fgn: game 2, line"):
        fanorona.read_games(path)
    errors: list[ValueError] = []
    game, other = fanorona.read_games(str(path), on_error=errors.append)
    assert (len(errors), [str(turn) for turn in other.played]) == (1, ["e2-e3A"])
    assert (dict(game.tags), game.comments(), game.result) == ({"Event": "École"}, [["first"], ["good"], []], "1-0")

    game.push(game.turns()[0])
    game.set_tag("White", 'a "quoted" ]')
    game.add_comment("a } brace")
    game.result = "0-1"
    path.write_text(str(game), encoding="utf-8")
    assert fanorona.read_games(path) == [game]
    assert "f2-e3A! {good} (1. d3-e3A)" in str(game)


def test_positions_turns_and_games_can_be_pickled_and_copied() -> None:
    game = Game.from_record(RECORD)
    for item in CHAIN, CHAIN.turns()[0], game, Game(Position.start("7x3"), "forced-chain"):
        assert pickle.loads(pickle.dumps(item)) == item
    copy.copy(game).pop()
    assert len(game.played) == 2


def test_a_notebook_gets_a_picture_of_the_board() -> None:
    def shapes(picture: str, name: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(picture).findall(f"{{*}}{name}")

    assert len(shapes(Position.start()._repr_svg_(), "circle")) == 44
    assert shapes(CHAIN._repr_svg_(), "path")[0].attrib["d"].count("M") == 8 * 5 + 9 * 4 + 8 * 4
    game = Game(CHAIN)
    game.push("d3-e3A-d4W")
    assert [len(shapes(game._repr_svg_(), name)) for name in ("circle", "polyline")] == [3 + 2, 1]

    game.push(game.turns()[0])
    game.push(game.turns()[0])
    strip = shapes(fanorona.svg(game.played, per_row=2), "g")
    assert [each.attrib["transform"] for each in strip] == ["translate(0 0)", "translate(488 0)", "translate(0 320)"]
    assert "1. d3-e3A-d4W" in [text.text for text in strip[0].findall("{*}text")]
    with pytest.raises(ValueError, match="no turn to draw"):
        fanorona.svg([])

"""Reviews of games."""

from fanorona import Game, Oracle, Performance


def test_a_review_gives_the_mistakes_and_their_refutations() -> None:
    game = Game.from_record('[FEN "2W6/1W7/3B5/9/9 w"] 1. b4-a4 {mine} d3-c3')
    review = Oracle().review(game, time=0)
    slip, blunder = review.verdicts
    assert (slip.turn, slip.before, slip.claim, slip.mark, str(slip.better)) == (
        game.played[0],
        "win",
        "draw",
        "?",
        "b4-a3",
    )
    assert (review.decided, blunder.mark, blunder.presumed) == (1, "??", False)
    assert blunder.refutation is not None
    assert (blunder.refutation.turns[0].before, blunder.refutation.cost) == (game.position, 1)
    assert review.black == Performance(turns=1, kept=0, mistakes=0, blunders=1, share=0)
    assert "{mine}" in str(review)
    assert Oracle().review(Game.from_record(str(review)), time=0) == review

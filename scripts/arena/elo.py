"""A difference in strength, from pairs of games."""

import math
import statistics
from collections.abc import Sequence

Z = statistics.NormalDist().inv_cdf(0.975)


def elo(score: float) -> float:
    if not 1e-9 < score < 1 - 1e-9:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def interval(pairs: Sequence[float]) -> tuple[float, float, float]:
    """The least, the likeliest and the greatest difference at 95%, from each pair's mean score.

    The games of a pair share an opening, so the pair is the sample. The interval is Wilson's, for as many coin tosses
    as would have the pairs' variance. Unlike the normal interval, it does not shrink to nothing after a clean sweep.
    """
    score = statistics.fmean(pairs)
    # One imagined pair of the greatest variance keeps a few equal results from looking certain.
    variance = statistics.pvariance(pairs) + score * (1 - score) / len(pairs)
    tosses = len(pairs) * (score * (1 - score) / variance if variance > 0 else 1)
    centre = score + Z**2 / (2 * tosses)
    spread = Z * math.sqrt(score * (1 - score) / tosses + (Z / (2 * tosses)) ** 2)
    low, high = ((centre + sign * spread) / (1 + Z**2 / tosses) for sign in (-1, 1))
    return elo(low), elo(score), elo(high)

"""Plots the wins and losses at each dtc, from the objects of `fanorona stats --json`. It needs matplotlib.

fanorona stats --json --slice 3v3 --slice 4v3 | python scripts/plot_distances.py distances.svg
"""

import argparse
import json
import math
import sys

from matplotlib import rcParams
from matplotlib.figure import Figure

STYLES = {"wins": {"marker": "^", "color": "#17629e"}, "losses": {"marker": "v", "color": "#ad4409"}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("image", help="the file to write, in the format that its extension names")
    image = parser.parse_args().image
    slices = [stats for stats in map(json.loads, sys.stdin) if stats["wins_by_dtc"] is not None]
    if not slices:
        sys.exit("error: standard input has no slice with distances: pipe `fanorona stats --json` into this script")

    # Text stays text, and the same counts give the same file.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fanorona"})
    columns = min(len(slices), 2)
    rows = math.ceil(len(slices) / columns)
    figure = Figure(figsize=(4.5 * columns, 2.8 * rows), layout="constrained")
    for place, stats in enumerate(slices, 1):
        axes = figure.add_subplot(rows, columns, place, title=stats["slice"], xlabel="dtc", ylabel="positions")
        for name, style in STYLES.items():
            counts = {dtc: count for dtc, count in enumerate(stats[f"{name}_by_dtc"]) if count}
            axes.plot(list(counts), list(counts.values()), style["marker"], color=style["color"], label=name, ms=4)
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.5)
        axes.minorticks_off()
        axes.legend(frameon=False)
    figure.savefig(image, metadata={"Date": None} if image.endswith(".svg") else None)


if __name__ == "__main__":
    main()

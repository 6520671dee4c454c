"""The picture of a ladder's steps before and after calibration, which re-spaces its tiers.

A step is two neighbouring tiers, and its share is the upper one's win rate, with draws as half.
"""

from matplotlib.figure import Figure

from ..ladders import CalibrationSection
from ..presentation.drawing import INK, LINES, MUTED, plain_style, png

_FILLER_COLOUR, _WALL_COLOUR = "#f1f2f4", "#fde7e3"
_AIMED_COLOUR, _REMAINDER_COLOUR = LINES[0], LINES[5]


def before_and_after_png(calibration: CalibrationSection) -> bytes:
    """Return a PNG with a bar for each step's share on each board, before and after."""
    sides = {"Before": calibration.before, "After": calibration.after}
    boards, (filler, wall) = calibration.boards, calibration.marks
    heights = [len(steps) + 0.8 for steps in sides.values()]
    with plain_style([*boards, *(step.name for steps in sides.values() for step in steps)]):
        figure = Figure(
            (2.2 + max(4, 3 * len(boards)), 1.3 + 0.34 * sum(heights)), layout="constrained"
        )
        grid = figure.subplots(
            2, len(boards), sharex=True, sharey="row", squeeze=False, height_ratios=heights
        )
        for row, (title, steps) in zip(grid, sides.items(), strict=True):
            for index, (axes, board) in enumerate(zip(row, boards, strict=True)):
                axes.axvspan(40, filler, color=_FILLER_COLOUR)
                axes.axvspan(wall, 100, color=_WALL_COLOUR)
                for place, step in enumerate(steps):
                    value, low, high = (
                        100 * step.shares[index][k] for k in ("value", "low", "high")
                    )
                    colour = _REMAINDER_COLOUR if step.remainder else _AIMED_COLOUR
                    colour = MUTED if title == "Before" else colour
                    axes.barh(place, value - 50, 0.6, left=50, color=colour)
                    axes.plot([low, high], [place, place], color=INK, linewidth=1)
                    axes.text(max(high, 50) + 1, place, f"{value:.0f}%", va="center")
                axes.set(
                    xlim=(45, 109),
                    xticks=range(50, 101, 10),
                    title=f"{title} · {board}".removesuffix(" · default"),
                )
            row[0].set_yticks(range(len(steps)), [step.name for step in steps])
        figure.supxlabel(
            "The upper tier's share. Grey: filler. Red: wall.\nA pale step takes what is left.",
            size=9,
        )
        return png(figure)

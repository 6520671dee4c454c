"""The pictures of a weight sweep."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..presentation.drawing import INK, LINES, MUTED, plain_style, png
from ..presentation.wording import change_text, label, short
from ..stats import CLEAR, Rate
from .weight_sweep import STRENGTH, RowEffect, TrialResult

_MOST_METRICS = 32
_MOST_ROWS = 80
_FULL_COLOUR = 10
"""Standard errors."""


def curves_picture(
    title: str, axis: str, results: Sequence[TrialResult], now: float | None
) -> bytes:
    """A panel for each metric. `now` is the setting of the unchanged table."""
    names = list(dict.fromkeys(name for result in results for name in result.figures))[
        :_MOST_METRICS
    ]
    across = 3 if len(names) <= 9 else 4
    down = math.ceil(len(names) / across)
    with plain_style([title, axis, *names]):
        canvas = Figure((11, 1 + 2.1 * down), layout="constrained")
        canvas.suptitle(short(title, 130), fontweight="bold")
        canvas.supxlabel(
            f"{short(axis, 80)}. Bands are 95% intervals"
            + ("." if now is None else "; the dotted line is the unchanged table."),
            fontsize=10,
        )
        for place, name in enumerate(names, 1):
            axes = canvas.add_subplot(down, across, place)
            shown = [result for result in results if name in result.figures]
            settings = [result.trial.setting for result in shown]
            figures = [result.figures[name] for result in shown]
            colour = LINES[1] if name == STRENGTH else LINES[0]
            ends = np.ma.masked_invalid([(f.low, f.high) for f in figures]).T
            axes.fill_between(settings, ends[0], ends[1], color=colour, alpha=0.15, lw=0)
            axes.plot(settings, [figure.value for figure in figures], "o-", color=colour, ms=4)
            axes.set_title(short(label(name)), fontsize=9)
            if now is not None:
                axes.axvline(now, color=INK, ls=":", lw=1)
            if name == STRENGTH:
                axes.axhline(0.5, color=MUTED, lw=0.8)
            if isinstance(figures[0], Rate):
                axes.yaxis.set_major_formatter(PercentFormatter(1))
        return png(canvas)


def ranking_picture(title: str, effects: Sequence[RowEffect]) -> bytes:
    effects = effects[:_MOST_ROWS]
    names = list(dict.fromkeys(name for effect in effects for name in effect.moves))[:_MOST_METRICS]
    sizes = np.zeros((len(effects), len(names)))
    with plain_style([title, *names, *(effect.row for effect in effects)]):
        size = max(9, 3.4 + 0.6 * len(names)), 2.8 + 0.32 * len(effects)
        canvas = Figure(size, layout="constrained")
        axes = canvas.subplots()
        for row, effect in enumerate(effects):
            for column, name in enumerate(names):
                if name not in effect.moves:
                    continue
                change = effect.moves[name][1]
                sizes[row, column] = errors = np.clip(change.errors, -_FULL_COLOUR, _FULL_COLOUR)
                clear = abs(errors) >= CLEAR
                colour = "white" if abs(errors) > 6 else INK if clear else MUTED
                text = change_text(change).removesuffix(" points") if change.amount else "·"
                style = {"fontsize": 8, "fontweight": "bold" if clear else "normal"}
                axes.text(column, row, text, ha="center", va="center", color=colour, **style)
        image = axes.imshow(sizes, "PuOr", vmin=-_FULL_COLOUR, vmax=_FULL_COLOUR, aspect="auto")
        canvas.colorbar(image, shrink=0.6, label="change in standard errors")
        axes.set_yticks(range(len(effects)), [short(effect.row) for effect in effects])
        labels = [short(label(name)) for name in names]
        axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_title(
            "The larger change from a row's two trials; rates in points. Bold is beyond chance.",
            fontsize=9,
        )
        canvas.suptitle(short(title, 110), fontweight="bold")
        return png(canvas)

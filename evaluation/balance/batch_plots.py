"""The pictures of one batch."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..presentation.drawing import INK, LINES, MUTED, RULE, plain_style, png
from ..presentation.wording import label, metric_text, short
from ..stats import Estimate, Rate
from .metrics import Metrics, Worth

_MOST_CARDS = 120
_MOST_BARS = 60


def batch_pictures(batch: Metrics) -> dict[str, bytes]:
    with plain_style(
        [batch.title, *batch.metrics, *batch.cards, *batch.rows, *(batch.impact or ())]
    ):
        pictures = {"metrics.png": _overview(batch)}
        if batch.rows:
            pictures["rows.png"] = _rows(batch)
        if batch.cards:
            pictures["cards.png"] = _cards(batch)
        if batch.impact:
            pictures["impact.png"] = _impact(batch.impact)
        return {name: png(canvas) for name, canvas in pictures.items()}


def _overview(batch: Metrics) -> Figure:
    rates = {name: figure for name, figure in batch.metrics.items() if isinstance(figure, Rate)}
    rates = dict(list(rates.items())[:_MOST_BARS])
    canvas = Figure((10.5, max(3.8, 1.2 + 0.3 * len(rates))), layout="constrained")
    canvas.suptitle(f"{short(batch.title, 100)}. {batch.extent}", fontweight="bold")
    lengths, endings = canvas.subplots(1, 2, width_ratios=(3, 2))
    _lengths(lengths, batch)
    _bars(endings, {label(name): figure for name, figure in rates.items()})
    for row, figure in enumerate(rates.values()):
        endings.text(min(figure.high, 1) + 0.02, row, metric_text(figure), va="center")
    endings.set(title="How games end", xlabel="of games, with 95% intervals", xlim=(0, 1.15))
    endings.set_xticks([0, 0.25, 0.5, 0.75, 1])
    endings.xaxis.set_major_formatter(PercentFormatter(1))
    return canvas


def _lengths(axes: Axes, batch: Metrics) -> None:
    least, most = min(batch.lengths), max(batch.lengths)
    width = math.ceil((most - least + 1) / _MOST_BARS)
    centres = np.arange(least, most + 1, width) + (width - 1) / 2
    floor = np.zeros(len(centres))
    for index, ending in enumerate(dict.fromkeys([*batch.win_kinds, "draw"])):
        games = np.zeros(len(centres))
        for turns, endings in batch.lengths.items():
            games[(turns - least) // width] += endings.get(ending, 0)
        if games.any():
            colour = MUTED if ending == "draw" else LINES[index % len(LINES)]
            axes.bar(centres, games, 0.9 * width, floor, color=colour, label=f" {short(ending)}")
        floor += games
    axes.axvline(batch.average_turns, color=INK, ls=":", label=f" mean {batch.average_turns:.1f}")
    axes.set(title="How long games last", xlabel="turns", ylabel="games")
    axes.set(xlim=(least - 3 * width, most + 3 * width), ylim=(0, 1.1 * floor.max()))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()


def _bars(axes: Axes, figures: Mapping[str, Estimate]) -> None:
    axes.barh(range(len(figures)), [f.value for f in figures.values()], 0.7, color=LINES[5])
    for row, figure in enumerate(figures.values()):
        if math.isfinite(figure.margin):
            axes.plot([figure.low, figure.high], [row, row], color=INK, lw=1)
    axes.set_yticks(range(len(figures)), [*map(short, figures)])
    axes.set_ylim(len(figures) - 0.4, -0.6)


def _rows(batch: Metrics) -> Figure:
    rows = dict(list(batch.rows.items())[:_MOST_BARS])
    canvas = Figure((9, 1.3 + 0.36 * len(rows)), layout="constrained")
    axes, places = canvas.subplots(), np.arange(len(rows))
    for step, (kind, colour) in enumerate(
        (("offered", RULE), ("chosen", LINES[5]), ("decided", LINES[0]))
    ):
        parts = [vars(row)[kind] / max(batch.decisions, 1) for row in rows.values()]
        axes.barh(places + 0.27 * (step - 1), parts, 0.27, color=colour, label=kind)
    axes.set_yticks(places, [*map(short, rows)])
    axes.set(xlabel=f"of {batch.decisions:,} decisions", ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    canvas.suptitle("How often each row of the table came into play", fontweight="bold")
    canvas.legend(loc="outside lower center", ncols=3)
    return canvas


def _cards(batch: Metrics) -> Figure:
    cards = sorted(batch.cards.items(), key=lambda item: -item[1].played)
    title = "How often each card was played, and how its player fared"
    if len(cards) > _MOST_CARDS:
        cards = cards[: _MOST_CARDS // 2] + cards[-_MOST_CARDS // 2 :]
        title = f"The {_MOST_CARDS // 2} most and least played cards"
    canvas = Figure((9, 1.3 + 0.17 * len(cards)), layout="constrained")
    plays, wins = canvas.subplots(1, 2, sharey=True)
    _bars(plays, {name: card.per_game for name, card in cards})
    plays.set_xlim(left=0)
    for row, (_, card) in enumerate(cards):
        if rate := card.win_rate:
            low, high = max(rate.low, 0), min(rate.high, 1)
            colour = LINES[0] if low > 0.5 else LINES[1] if high < 0.5 else MUTED
            wins.plot([low, high], [row, row], color=colour, lw=1)
            wins.plot(rate.value, row, "o", color=colour, ms=3)
        if not card.played:
            plays.text(0, row, " never played", color=LINES[1], va="center", fontsize=8)
    wins.axvline(0.5, color=INK, ls=":", lw=1)
    wins.set(title="wins when only one side played it", xlim=(-0.02, 1.02))
    wins.xaxis.set_major_formatter(PercentFormatter(1))
    wins.grid(axis="y", color=RULE, lw=0.3)
    plays.set_title("plays per game")
    for axes in (plays, wins):
        axes.tick_params(labeltop=True, labelsize=8)
    canvas.suptitle(title, fontweight="bold")
    return canvas


def _impact(impact: Mapping[str, Worth]) -> Figure:
    shown = list(impact.items())
    if len(shown) > _MOST_CARDS:
        shown = shown[: _MOST_CARDS // 2] + shown[-_MOST_CARDS // 2 :]
    canvas = Figure((9, 1.5 + 0.17 * len(shown)), layout="constrained")
    axes = canvas.subplots()
    for row, (_, worth) in enumerate(shown):
        colour = {"fair": MUTED, "not shown": INK, "dead": LINES[1]}.get(worth.verdict, LINES[0])
        axes.plot([100 * worth.low, 100 * worth.high], [row, row], color=colour, lw=1)
        axes.plot(100 * worth.value, row, "o", color=colour, ms=3)
    axes.axvline(0, color=INK, ls=":", lw=1)
    axes.set_yticks(range(len(shown)), [short(name) for name, _ in shown])
    axes.set(xlabel="points of win rate", ylim=(len(shown) - 0.4, -0.6))
    axes.grid(axis="y", color=RULE, lw=0.3)
    axes.tick_params(labeltop=True, labelsize=8)
    canvas.suptitle("What each is worth to the side that starts with it", fontweight="bold")
    return canvas

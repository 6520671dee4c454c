"""The pictures in the report of a batch, which is many games with the same players."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..presentation.drawing import INK, LINES, MUTED, RULE, plain_style, png
from ..presentation.wording import metric_label, metric_text, shortened
from ..stats import Estimate, Rate
from .metrics import Metrics, Worth
from .sides import has_spread, side_metrics
from .tally import ending_without_winner

_MAX_CARDS = 120
"""A picture of more cards than this shows only those at the two ends of their order."""
_MAX_BARS = 60
_BLUE, _ORANGE, _SKY_BLUE = LINES[0], LINES[1], LINES[5]


def batch_pictures(batch: Metrics) -> dict[str, bytes]:
    """Draw every picture for which the batch has data, and return the PNGs by file name."""
    with plain_style(
        [batch.title, *batch.metrics, *batch.cards, *batch.rows, *(batch.impact or ())]
    ):
        pictures = {"metrics.png": _overview_figure(batch)}
        if batch.rows:
            pictures["rows.png"] = _rows_figure(batch)
        if batch.cards:
            pictures["cards.png"] = _cards_figure(batch)
        if batch.impact:
            pictures["impact.png"] = _impact_figure(batch.impact)
        return {name: png(figure) for name, figure in pictures.items()}


def _overview_figure(batch: Metrics) -> Figure:
    """Draw the lengths of the games, beside a bar for each metric that is a rate."""
    rates = {
        name: estimate for name, estimate in batch.metrics.items() if isinstance(estimate, Rate)
    }
    rates = dict(list(rates.items())[:_MAX_BARS])
    figure = Figure((10.5, max(3.8, 1.2 + 0.3 * len(rates))), layout="constrained")
    figure.suptitle(f"{shortened(batch.title, 100)}. {batch.games_and_seed}", fontweight="bold")
    lengths, endings = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_lengths(lengths, batch)
    _draw_bars(endings, {metric_label(name): estimate for name, estimate in rates.items()})
    for row, estimate in enumerate(rates.values()):
        endings.text(min(estimate.high, 1) + 0.02, row, metric_text(estimate), va="center")
    if has_spread(batch.seating):  # The sides' rates come first, and the line runs past them.
        last_row, even = len(side_metrics(batch.seating)) - 1, batch.usual_win_rate
        endings.plot([even, even], [-0.5, last_row + 0.5], color=_ORANGE, ls=":", label="even")
        endings.legend(loc="upper right")
    endings.set(title="How games end", xlabel="of games, with 95% intervals", xlim=(0, 1.15))
    endings.set_xticks([0, 0.25, 0.5, 0.75, 1])
    endings.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _draw_lengths(axes: Axes, batch: Metrics) -> None:
    """Draw a histogram of the games' lengths in turns, stacked by how the games ended."""
    shortest, longest = min(batch.lengths), max(batch.lengths)
    width = math.ceil((longest - shortest + 1) / _MAX_BARS)
    centres = np.arange(shortest, longest + 1, width) + (width - 1) / 2
    stack_heights = np.zeros(len(centres))
    no_winner = ending_without_winner(batch.seating)
    for index, ending in enumerate(dict.fromkeys([*batch.win_kinds, no_winner])):
        games = np.zeros(len(centres))
        for turns, endings in batch.lengths.items():
            games[(turns - shortest) // width] += endings.get(ending, 0)
        if games.any():
            colour = MUTED if ending == no_winner else LINES[index % len(LINES)]
            axes.bar(
                centres,
                games,
                0.9 * width,
                stack_heights,
                color=colour,
                label=f" {shortened(ending)}",
            )
        stack_heights += games
    axes.axvline(batch.average_turns, color=INK, ls=":", label=f" mean {batch.average_turns:.1f}")
    axes.set(title="How long games last", xlabel="turns", ylabel="games")
    axes.set(xlim=(shortest - 3 * width, longest + 3 * width), ylim=(0, 1.1 * stack_heights.max()))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()


def _draw_bars(axes: Axes, estimates: Mapping[str, Estimate]) -> None:
    """Draw a labelled horizontal bar for each estimate, with a line for its interval."""
    axes.barh(
        range(len(estimates)), [each.value for each in estimates.values()], 0.7, color=_SKY_BLUE
    )
    for row, estimate in enumerate(estimates.values()):
        if math.isfinite(estimate.margin):
            axes.plot([estimate.low, estimate.high], [row, row], color=INK, lw=1)
    axes.set_yticks(range(len(estimates)), [*map(shortened, estimates)])
    axes.set_ylim(len(estimates) - 0.4, -0.6)


def _rows_figure(batch: Metrics) -> Figure:
    """Draw, for each feature that the players weigh, the fraction of decisions that it bore on.

    A feature is *offered* if some legal move has it, *chosen* if the move played has it, and has
    *decided* if the best moves would differ without it.
    """
    rows = dict(list(batch.rows.items())[:_MAX_BARS])
    figure = Figure((9, 1.3 + 0.36 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), np.arange(len(rows))
    colours = {"offered": RULE, "chosen": _SKY_BLUE, "decided": _BLUE}
    for step, (kind, colour) in enumerate(colours.items()):
        fractions = [vars(row)[kind] / max(batch.decisions, 1) for row in rows.values()]
        axes.barh(places + 0.27 * (step - 1), fractions, 0.27, color=colour, label=kind)
    axes.set_yticks(places, [*map(shortened, rows)])
    axes.set(xlabel=f"of {batch.decisions:,} decisions", ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.suptitle("How often each row of the table came into play", fontweight="bold")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def _cards_figure(batch: Metrics) -> Figure:
    """Draw each card's plays per game, beside the win rate of the side that played it."""
    names = sorted(batch.cards, key=lambda name: -batch.cards[name].played)
    cards = [(name, batch.cards[name]) for name in names]
    title = "How often each card was played, and how its player fared"
    if len(cards) > _MAX_CARDS:
        cards = cards[: _MAX_CARDS // 2] + cards[-_MAX_CARDS // 2 :]
        title = f"The {_MAX_CARDS // 2} most and least played cards"
    figure = Figure((9, 1.3 + 0.17 * len(cards)), layout="constrained")
    plays, wins = figure.subplots(1, 2, sharey=True)
    _draw_bars(plays, {name: card.per_game for name, card in cards})
    plays.set_xlim(left=0)
    usual = batch.usual_win_rate
    for row, (_, card) in enumerate(cards):
        if rate := card.win_rate:
            low, high = max(rate.low, 0), min(rate.high, 1)
            colour = _BLUE if low > usual else _ORANGE if high < usual else MUTED
            wins.plot([low, high], [row, row], color=colour, lw=1)
            wins.plot(rate.value, row, "o", color=colour, ms=3)
        if not card.played:
            plays.text(0, row, " never played", color=_ORANGE, va="center", fontsize=8)
    wins.axvline(usual, color=INK, ls=":", lw=1)
    wins.set(title="wins when only one side played it", xlim=(-0.02, 1.02))
    wins.xaxis.set_major_formatter(PercentFormatter(1))
    wins.grid(axis="y", color=RULE, lw=0.3)
    plays.set_title("plays per game")
    for axes in (plays, wins):
        axes.tick_params(labeltop=True, labelsize=8)
    figure.suptitle(title, fontweight="bold")
    return figure


def _impact_figure(impact: Mapping[str, Worth]) -> Figure:
    """Draw the percentage points of win rate that each piece adds to its holder, with intervals."""
    shown = list(impact.items())
    if len(shown) > _MAX_CARDS:
        shown = shown[: _MAX_CARDS // 2] + shown[-_MAX_CARDS // 2 :]
    figure = Figure((9, 1.5 + 0.17 * len(shown)), layout="constrained")
    axes = figure.subplots()
    for row, (_, worth) in enumerate(shown):
        colour = {"fair": MUTED, "not shown": INK, "dead": _ORANGE}.get(worth.verdict, _BLUE)
        axes.plot([100 * worth.low, 100 * worth.high], [row, row], color=colour, lw=1)
        axes.plot(100 * worth.value, row, "o", color=colour, ms=3)
    axes.axvline(0, color=INK, ls=":", lw=1)
    axes.set_yticks(range(len(shown)), [shortened(name) for name, _ in shown])
    axes.set(xlabel="points of win rate", ylim=(len(shown) - 0.4, -0.6))
    axes.grid(axis="y", color=RULE, lw=0.3)
    axes.tick_params(labeltop=True, labelsize=8)
    figure.suptitle("What each is worth to the side that starts with it", fontweight="bold")
    return figure

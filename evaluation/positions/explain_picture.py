"""The picture that `explain` draws: each action's score on the board, and feature by feature.

The scores are those of a *table*, a player that takes a weighted sum of each action's features.
"""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from ...agents.tables.explain import Explanation
from ...envs.core import Game
from ..presentation.drawing import INK, RULE, plain_style, png
from ..presentation.seats import SEAT_COLOURS
from ..presentation.wording import shortened
from .explaining import ExplainedPosition

_MAX_BARS = 12


def explanation_picture(game: Game, explained: ExplainedPosition) -> bytes:
    """Return a PNG that shows how the table scored each action in the explained position."""
    explanation, grid = explained.explanation, explained.state.grid()
    # Scores can go on the squares only if the actions are the squares.
    on_board = grid is not None and game.num_actions == np.size(grid)
    names = [option.name for option in explanation.options]
    with plain_style([explained.heading, *names, *game.features]):
        figure = Figure((12 if on_board else 9.5, 6), layout="constrained")
        figure.suptitle(shortened(explained.heading, 120), fontweight="bold")
        if grid and on_board:
            _draw_board(figure.add_subplot(1, 2, 1), np.array(grid), explained)
        columns = 2 if on_board else 1
        _draw_score_bars(figure.add_subplot(1, columns, columns), explanation, game)
        return png(figure)


def _draw_board(axes: Axes, grid: np.ndarray, explained: ExplainedPosition) -> None:
    """Draw the board, with each legal square shaded by its score, and the best ones framed.

    `grid` has shape (rows, columns). It holds the seat that owns each square, or -1 if none does.
    """
    explanation, scores = explained.explanation, np.full(grid.shape, np.nan)
    for option in explanation.options:
        scores.flat[option.action] = option.score
    low, high = float(np.nanmin(scores)), float(np.nanmax(scores))
    # Only the lighter part of the colour scale is used, so that the text stays readable.
    axes.imshow(scores, "Greens", vmin=low, vmax=low + 1.7 * (high - low or 1))
    font_scale = min(1, 8 / max(grid.shape))
    for option in explanation.options:
        row, column = divmod(option.action, grid.shape[1])
        axes.text(
            column, row, f"{option.score:.3g}", ha="center", va="center", size=10 * font_scale
        )
        axes.text(
            column - 0.42, row - 0.42, shortened(option.name, 6), va="top", size=6.5 * font_scale
        )
        if option.best or option is explanation.choice:
            width, dashes = (3, "-") if option is explanation.choice else (1.2, "--")
            corner = column - 0.47, row - 0.47
            axes.add_patch(Rectangle(corner, 0.94, 0.94, fill=False, ec=INK, lw=width, ls=dashes))
    # Draw the pieces and the grid lines.
    colour_names, colours = zip(*SEAT_COLOURS.items(), strict=True)
    for row, column in np.argwhere(grid >= 0).tolist():
        axes.add_patch(Circle((column, row), 0.38, color=colours[grid[row, column]]))
    axes.hlines(np.arange(grid.shape[0] + 1) - 0.5, -0.5, grid.shape[1] - 0.5, RULE, lw=0.8)
    axes.vlines(np.arange(grid.shape[1] + 1) - 0.5, -0.5, grid.shape[0] - 0.5, RULE, lw=0.8)
    mover = colour_names[explained.seat].capitalize()
    ties = "; dashed frames tie with it" if explanation.ties else ""
    axes.set(title=f"{mover} to move. The bold frame is the choice{ties}", xticks=[], yticks=[])


def _draw_score_bars(axes: Axes, explanation: Explanation, game: Game) -> None:
    """Draw a bar for each of the best actions, stacked from what each feature adds to its score."""
    options = explanation.options[:_MAX_BARS]
    used = {term.feature for option in options for term in option.terms}
    rows = [name for name in game.features if name in used]
    palette = colormaps["Set2" if len(rows) <= 8 else "tab20"]
    gains, losses = np.zeros(len(options)), np.zeros(len(options))
    for index, name in enumerate(rows):
        points = np.array(
            [sum(term.points for term in each.terms if term.feature == name) for each in options]
        )
        # Gains stack to the right of zero, and losses to the left.
        start = np.where(points > 0, gains, losses)
        colour = palette(index % palette.N)
        axes.barh(
            range(len(options)), points, 0.65, start, color=colour, label=f" {shortened(name)}"
        )
        gains, losses = gains + points.clip(min=0), losses + points.clip(max=0)
    totals = [option.score for option in options]
    axes.plot(totals, range(len(options)), "D", color=INK, mec="white", ms=6, label=" score")
    axes.axvline(0, color=INK, lw=0.8)
    labels = [
        ("▶ " if each is explanation.choice else "") + shortened(each.name, 48) for each in options
    ]
    axes.set_yticks(range(len(options)), labels)
    padding = 0.05 * (gains.max() - losses.min() or 1)
    axes.set(ylim=(len(options) - 0.4, -0.6), xlim=(losses.min() - padding, gains.max() + padding))
    count = len(explanation.options)
    axes.set_title(
        f"The best {_MAX_BARS} of {count} actions" if count > _MAX_BARS else "Every action"
    )
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.06), ncols=3, fontsize=8)

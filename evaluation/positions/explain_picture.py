"""An explanation drawn: the scores on the board, if there is one, and the rows behind the best."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from ...agents.tables.explain import Explanation
from ...envs.core import Game
from ..presentation.drawing import INK, LINES, RULE, plain_style, png
from ..presentation.wording import short
from .explaining import Explained

_BARS = 12
_SEATS = (LINES[0], LINES[4])


def explanation_picture(game: Game, explained: Explained) -> bytes:
    explanation, grid = explained.explanation, explained.state.grid()
    # Scores can go on the squares only if the actions are the squares.
    on_board = grid is not None and game.num_actions == np.size(grid)
    names = [option.name for option in explanation.options]
    with plain_style([explained.heading, *names, *game.features]):
        canvas = Figure((12 if on_board else 9.5, 6), layout="constrained")
        canvas.suptitle(short(explained.heading, 120), fontweight="bold")
        if grid and on_board:
            _board(canvas.add_subplot(1, 2, 1), np.array(grid), explained)
        _sums(canvas.add_subplot(1, 1 + on_board, 1 + on_board), explanation, game)
        return png(canvas)


def _board(axes: Axes, grid: np.ndarray, explained: Explained) -> None:
    explanation, scores = explained.explanation, np.full(grid.shape, np.nan)
    for option in explanation.options:
        scores.flat[option.action] = option.score
    low, high = float(np.nanmin(scores)), float(np.nanmax(scores))
    axes.imshow(scores, "Greens", vmin=low, vmax=low + 1.7 * (high - low or 1))
    small = min(1, 8 / max(grid.shape))
    for option in explanation.options:
        row, column = divmod(option.action, grid.shape[1])
        axes.text(column, row, f"{option.score:.3g}", ha="center", va="center", size=10 * small)
        axes.text(column - 0.42, row - 0.42, short(option.name, 6), va="top", size=6.5 * small)
        if option.best or option is explanation.choice:
            width, dashes = (3, "-") if option is explanation.choice else (1.2, "--")
            corner = column - 0.47, row - 0.47
            axes.add_patch(Rectangle(corner, 0.94, 0.94, fill=False, ec=INK, lw=width, ls=dashes))
    for row, column in np.argwhere(grid >= 0).tolist():
        axes.add_patch(Circle((column, row), 0.38, color=_SEATS[grid[row, column]]))
    axes.hlines(np.arange(grid.shape[0] + 1) - 0.5, -0.5, grid.shape[1] - 0.5, RULE, lw=0.8)
    axes.vlines(np.arange(grid.shape[1] + 1) - 0.5, -0.5, grid.shape[0] - 0.5, RULE, lw=0.8)
    mover = ("Blue", "Orange")[explained.seat]
    ties = "; dashed frames tie with it" if explanation.ties else ""
    axes.set(title=f"{mover} to move. The bold frame is the choice{ties}", xticks=[], yticks=[])


def _sums(axes: Axes, explanation: Explanation, game: Game) -> None:
    options = explanation.options[:_BARS]
    used = {term.feature for option in options for term in option.terms}
    rows = [name for name in game.features if name in used]
    palette = colormaps["Set2" if len(rows) <= 8 else "tab20"]
    gains, losses = np.zeros(len(options)), np.zeros(len(options))
    for index, name in enumerate(rows):
        points = np.array([sum(t.points for t in o.terms if t.feature == name) for o in options])
        start = np.where(points > 0, gains, losses)
        colour = palette(index % palette.N)
        axes.barh(range(len(options)), points, 0.65, start, color=colour, label=f" {short(name)}")
        gains, losses = gains + points.clip(min=0), losses + points.clip(max=0)
    totals = [option.score for option in options]
    axes.plot(totals, range(len(options)), "D", color=INK, mec="white", ms=6, label=" score")
    axes.axvline(0, color=INK, lw=0.8)
    labels = [("▶ " if o is explanation.choice else "") + short(o.name, 48) for o in options]
    axes.set_yticks(range(len(options)), labels)
    room = 0.05 * (gains.max() - losses.min() or 1)
    axes.set(ylim=(len(options) - 0.4, -0.6), xlim=(losses.min() - room, gains.max() + room))
    count = len(explanation.options)
    axes.set_title(f"The best {_BARS} of {count} actions" if count > _BARS else "Every action")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.06), ncols=3, fontsize=8)

"""What each heatmap shows: the colour and text of every tile. Pictures and pages both draw this.

Rows and columns are players. A seat is the row player's: 0 if it moves first, and 1 if second.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps

from ...envs.core import Board
from ..presentation.wording import signed
from ..verdicts import Results

SEATS = ("Row first", "Row second")
PROBE_MARK = "†"
_GAMMA, _LUMINANCE_OF_RGB, _DARK_LUMINANCE = 2.2, (0.2126, 0.7152, 0.0722), 0.2
PALETTES = {"diverging": ("RdBu", "PuOr"), "rate": ("RdYlGn", "cividis")}
"""Each kind of heatmap has a usual palette, and one for colour-blind readers."""


class Tile(NamedTuple):
    """One square of a heatmap: the value that colours it, its text, and a smaller second line."""

    value: float
    """A value of NaN makes the tile grey."""
    text: str
    below: str = ""
    spoken: str = ""
    """These words give the tile's figures to a screen reader, of the row's player."""


@dataclass(frozen=True)
class Panel:
    """The tiles of one board and seat, by row and then column."""

    board: Board
    seat: int
    """The seat of the row's player."""
    title: str
    tiles: list[list[Tile]]


@dataclass(frozen=True)
class Heatmap:
    """A grid of players against players for each board and seat, on a scale of `low` to `high`."""

    title: str
    caption: str
    labels: list[str]
    panels: list[Panel]
    """The panels are ordered by board, and then by seat."""
    palette: str
    low: float
    high: float
    unit: str = ""

    def colours(self, values: Sequence | np.ndarray) -> np.ndarray:
        """Return the colour of each value, as RGB from 0 to 1 in a new last axis."""
        scaled = (np.asarray(values, float) - self.low) / (self.high - self.low)
        # The very ends of the palettes are too dark to tell apart.
        return colormaps[self.palette].with_extremes(bad="#eceef1")(0.05 + 0.9 * scaled)[..., :3]

    def styles(self) -> list[list[list[str]]]:
        """Return each tile's CSS, by panel, row and column."""
        colours = self.colours([[[t.value for t in row] for row in p.tiles] for p in self.panels])
        codes = np.rint(colours * 255).astype(int) @ [1 << 16, 1 << 8, 1]
        inks = np.where(is_dark(colours), ";color:#fff", "")
        return np.vectorize("background:#{:06x}{}".format, [object])(codes, inks).tolist()


def is_dark(colours: np.ndarray) -> np.ndarray:
    """Return, for each RGB colour, whether white text reads better on it than black."""
    return colours**_GAMMA @ _LUMINANCE_OF_RGB < _DARK_LUMINANCE


def row_view(results: Results, board: Board, seat: int, row: str, column: str) -> dict[str, float]:
    """Return how the player `row` did in `seat` against the player `column`.

    The keys are "win" and "draw", in percent, and "diff", which is its mean lead in score.
    """
    cell = results.cell(board, *((column, row) if seat else (row, column)))
    return {
        "win": 100 * cell["losses" if seat else "wins"] / cell["games"],
        "draw": 100 * cell["draws"] / cell["games"],
        "diff": -cell["mean_diff"] if seat else cell["mean_diff"],
    }


def build_heatmap(
    results: Results,
    title: str,
    caption: str,
    tile: Callable[[Board, int, str, str], Tile],
    *,
    rate: bool = False,
    unit: str = "",
    colour_blind: bool = False,
    only: tuple[Sequence[Board], Sequence[str]] | None = None,
) -> Heatmap:
    """Make a heatmap whose tiles come from `tile(board, seat, row player, column player)`.

    With `rate`, the colour scale runs from 0 to 100, and otherwise it is centred on zero. `unit`
    follows the scale's numbers. `only` is the (boards, player names) to show, instead of all.
    """
    boards, names = only or (results.boards, results.players)
    panels = [
        Panel(
            board,
            seat,
            f"{results.board_name(board)} · {SEATS[seat]}".removeprefix("default · "),
            [[tile(board, seat, row, column) for column in names] for row in names],
        )
        for board in boards
        for seat in (0, 1)
    ]
    values = np.nan_to_num([[[t.value for t in row] for row in p.tiles] for p in panels])
    largest = float(np.abs(values).max()) or 1.0
    labels = [f"{name} {PROBE_MARK}" if results.roster[name]["probe"] else name for name in names]
    if labels != list(names):
        caption += f" {PROBE_MARK} marks a probe, which is not a tier."
    palette = PALETTES["rate" if rate else "diverging"][colour_blind]
    return Heatmap(
        title, caption, labels, panels, palette, *((0, 100) if rate else (-largest, largest)), unit
    )


def _whole_percent(value: float) -> str:
    """Return a percentage as a whole number, which is "0" or "100" only if it is exactly that."""
    return f"{value if value in (0, 100) else min(max(value, 1), 99):.0f}"


def tournament_heatmaps(results: Results, colour_blind: bool = False) -> dict[str, Heatmap]:
    """Return the heatmaps of score difference and of win rate, by the stem of each one's file."""

    def score_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile of the row player's mean score less the column player's."""
        diff = row_view(results, board, seat, row, column)["diff"]
        if not results.has_score:
            return Tile(np.nan, "–")
        text = signed(diff, int(abs(diff) < 9.95))
        return Tile(diff, text, spoken=f"score difference {text}")

    def win_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile of the row player's win rate, above its rate of draws if it drew any."""
        view = row_view(results, board, seat, row, column)
        wins, draws = (f"{_whole_percent(view[kind])}%" for kind in ("win", "draw"))
        below = f"{draws} draws" if view["draw"] else ""
        return Tile(view["win"] + view["draw"] / 2, wins, below, f"{wins} wins, {draws} draws")

    played_on = any(cell["games"] > results.data["games"] for cell in results.data["cells"])
    more = " or more" if played_on else ""
    run = f"{results.data['games']:,}{more} games a cell, seed {results.data['seed']}."
    scored = f"Row's mean score minus column's. {run}"
    return {
        "score_diff": build_heatmap(
            results,
            "Score difference",
            scored if results.has_score else "This game has no score: see the win rate.",
            score_tile,
            colour_blind=colour_blind,
        ),
        "win_rate": build_heatmap(
            results,
            "Win rate",
            f"Row's win percentage, above any draws. Colour counts a draw as half. {run}",
            win_tile,
            rate=True,
            unit="%",
            colour_blind=colour_blind,
        ),
    }

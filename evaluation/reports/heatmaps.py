"""What each heatmap shows: the colour and text of every tile. Pictures and pages both draw this.

Rows and columns are players. A board with two sides has two panels, and a panel's seat is the row
player's side: 0 for the first, and 1 for the second. Any other board has one panel, with seat 0, in
which the row's player takes each place in turn and the column's fills the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from matplotlib import colormaps

from ...envs.core import Board, Seating
from ..presentation.seats import company_words, role_words
from ..presentation.wording import signed
from ..verdicts import Results

SEATS = ("Row first", "Row second")
PROBE_MARK = "†"
_GAMMA, _LUMINANCE_OF_RGB, _DARK_LUMINANCE = 2.2, (0.2126, 0.7152, 0.0722), 0.2
PALETTES = {"diverging": ("RdBu", "PuOr"), "rate": ("RdYlGn", "cividis")}
"""Each kind of heatmap has a usual palette, and one for colour-blind readers."""
_CAPTIONS = {
    "two sides": (
        "Row's mean score minus column's.",
        "Row's win percentage, above any draws. Colour counts a draw as half.",
    ),
    "many sides": (
        "Row's mean score minus the others', at a table of the column.",
        "Row's win percentage at a table of the column, with ties split. Colour centres on even.",
    ),
    "partners": (
        "The team's mean score, with the row in one seat and the column in the rest.",
        "How often the team succeeds, with the row in one seat and the column in the rest.",
    ),
    "alone": ("Row's mean score, playing alone.", "How often the row succeeds, playing alone."),
}
"""Each kind of seating has a caption for its heatmap of scores, and one for that of wins."""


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
    """The side of the row's player."""
    title: str
    tiles: list[list[Tile]]
    role: str = ""
    """These words say where the row's player sits, as "moving first" does."""
    company: str = "against"
    """These words lead from the row's player to the column's."""
    is_solo: bool = False
    """In a game for one, a row has a single tile, which is of its player alone."""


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
    middle: str = ""
    """This labels the middle of the scale, where no one number does."""
    board_captions: Sequence[str] = ()
    """If the boards' seatings call for different captions, a page shows each board its own."""

    def by_board(self) -> list[list[Panel]]:
        """Return the panels of each board."""
        return [list(panels) for _, panels in groupby(self.panels, lambda panel: panel.board)]

    def colours(self, values: Sequence | np.ndarray) -> np.ndarray:
        """Return the colour of each value, as RGB from 0 to 1 in a new last axis."""
        scaled = (np.asarray(values, float) - self.low) / (self.high - self.low)
        # The very ends of the palettes are too dark to tell apart.
        return colormaps[self.palette].with_extremes(bad="#eceef1")(0.05 + 0.9 * scaled)[..., :3]

    def styles(self) -> list[list[list[str]]]:
        """Return each tile's CSS, by panel, row and column."""
        return [*map(self._panel_styles, self.panels)]

    def _panel_styles(self, panel: Panel) -> list[list[str]]:
        """Return the CSS of one panel's tiles, by row and column."""
        colours = self.colours([[tile.value for tile in row] for row in panel.tiles])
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


def _seating_kind(seating: Seating) -> str:
    """Return the key of a seating in `_CAPTIONS`."""
    if seating.side_count == 1:
        return "partners" if seating.has_partners else "alone"
    return "two sides" if seating.side_count == 2 else "many sides"


def _panel_titles(seating: Seating) -> Sequence[str]:
    """Return the title of each of a board's panels, less the board's name."""
    if seating.side_count == 2:
        return ("Row's team first", "Row's team second") if seating.has_partners else SEATS
    if seating.side_count > 2:
        return [f"Row as one {'team ' * seating.has_partners}of {seating.side_count}"]
    return ["Row beside column" if seating.has_partners else "Alone"]


def build_heatmap(
    results: Results,
    title: str,
    caption: Callable[[Sequence[Board]], str],
    tile: Callable[[Board, int, str, str], Tile],
    *,
    rate: bool = False,
    unit: str = "",
    colour_blind: bool = False,
    only: tuple[Sequence[Board], Sequence[str]] | None = None,
    in_turns: bool = False,
) -> Heatmap:
    """Make a heatmap whose tiles come from `tile(board, seat, row player, column player)`.

    `caption` gives the text that explains the panels of some boards. With `rate`, the colour scale
    runs from 0 to 100, and otherwise it is centred on zero. `unit` follows the scale's numbers.
    `only` is the (boards, player names) to show, instead of all. `in_turns` says that the seats are
    known never to choose at once.
    """
    boards, names = only or (results.boards, results.players)
    panels = []
    for board in boards:
        seating = results.seating(board)
        is_solo = seating.seats == 1
        for seat, words in enumerate(_panel_titles(seating)):
            tiles = [
                [tile(board, seat, row, column) for column in ([row] if is_solo else names)]
                for row in names
            ]
            heading = f"{results.board_name(board)} · {words}".removeprefix("default · ")
            role, company = role_words(seating, seat, in_turns), company_words(seating)
            panels.append(Panel(board, seat, heading, tiles, role, company, is_solo))
    values = np.nan_to_num([tile.value for panel in panels for row in panel.tiles for tile in row])
    largest = float(np.abs(values).max()) or 1.0
    labels = [f"{name} {PROBE_MARK}" if results.roster[name]["probe"] else name for name in names]
    probes = f" {PROBE_MARK} marks a probe, which is not a tier." if labels != list(names) else ""
    palette = PALETTES["rate" if rate else "diverging"][colour_blind]
    low, high = (0, 100) if rate else (-largest, largest)
    has_many_sides = any(results.seating(board).side_count > 2 for board in boards)
    middle = "even" if rate and has_many_sides else ""
    whole, *by_board = (caption(some) + probes for some in [boards, *([each] for each in boards)])
    own_captions = by_board if {*by_board} != {whole} else []
    return Heatmap(title, whole, labels, panels, palette, low, high, unit, middle, own_captions)


def _whole_percent(value: float) -> str:
    """Return a percentage as a whole number, which is "0" or "100" only if it is exactly that."""
    return f"{value if value in (0, 100) else min(max(value, 1), 99):.0f}"


def _table_tile(results: Results, board: Board, row: str, column: str) -> Tile:
    """Return the tile of the row player's win rate above two sides, over an equal player's.

    It is coloured by the share between two, so that an even result looks alike at any table.
    """
    estimates = results.cell_estimates(board, row, column)
    rates = estimates["points"].value, 1 / results.seating(board).side_count
    wins, even = (f"{_whole_percent(100 * rate)}%" for rate in rates)
    spoken = f"{wins} wins, where {even} is even"
    return Tile(100 * estimates["share"].value, wins, f"even: {even}", spoken)


def _caption(results: Results, figure: Literal["score", "wins"], boards: Sequence[Board]) -> str:
    """Return the caption of a heatmap of these boards, with a line for each kind of seating."""
    if figure == "score" and not results.has_score:
        return "This game has no score: see the win rate."
    seatings, data = [*map(results.seating, boards)], results.data
    kinds = {*map(_seating_kind, seatings)}
    lines = {kind: texts[figure == "wins"] for kind, texts in _CAPTIONS.items() if kind in kinds}
    openings = (results.games(c["board"], (c["first"], c["second"])) for c in data["cells"])
    more = " or more" if max(openings) > data["games"] else ""
    each = " in each seat" if any(len(seating.places) > 1 for seating in seatings) else ""
    run = f"{data['games']:,}{more} games a cell{each}, seed {data['seed']}."
    if len(lines) > 1:
        return "\n".join([*(f"{kind.capitalize()}: {text}" for kind, text in lines.items()), run])
    return ("\n" if each else " ").join([*lines.values(), run])


def tournament_heatmaps(
    results: Results, colour_blind: bool = False, in_turns: bool = True
) -> dict[str, Heatmap]:
    """Return the heatmaps of score difference and of win rate, by the stem of each one's file.

    `in_turns` says that the seats never choose at once, so that one of two moves first.
    """

    def score_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile of the row player's mean lead, or with one side of its mean score."""
        diff = row_view(results, board, seat, row, column)["diff"]
        if not results.has_score:
            return Tile(np.nan, "–")
        if results.seating(board).side_count == 1:
            text = signed(diff, int(abs(diff) < 99.95)).removeprefix("+")
            return Tile(diff, text, spoken=f"score {text}")
        text = signed(diff, int(abs(diff) < 9.95))
        return Tile(diff, text, spoken=f"score difference {text}")

    def win_tile(board: Board, seat: int, row: str, column: str) -> Tile:
        """Return the tile of the row player's win rate, above its rate of draws if it drew any."""
        sides = results.seating(board).side_count
        if sides > 2:
            return _table_tile(results, board, row, column)
        view = row_view(results, board, seat, row, column)
        wins, draws = (f"{_whole_percent(view[kind])}%" for kind in ("win", "draw"))
        if sides == 1:
            return Tile(view["win"], wins, spoken=f"{wins} success")
        below = f"{draws} draws" if view["draw"] else ""
        return Tile(view["win"] + view["draw"] / 2, wins, below, f"{wins} wins, {draws} draws")

    seatings = [*map(results.seating, results.boards)]
    has_rivals = any(seating.side_count > 1 for seating in seatings)
    return {
        "score_diff": build_heatmap(
            results,
            "Score difference" if has_rivals else "Score",
            partial(_caption, results, "score"),
            score_tile,
            colour_blind=colour_blind,
            in_turns=in_turns,
        ),
        "win_rate": build_heatmap(
            results,
            "Win rate" if has_rivals else "Success rate",
            partial(_caption, results, "wins"),
            win_tile,
            rate=True,
            unit="%",
            colour_blind=colour_blind,
            in_turns=in_turns,
        ),
    }

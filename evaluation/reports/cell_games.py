"""What a report shows when a heatmap's tile is clicked: its figures, and its example games.

A cell is a matchup: one player moving first against another, on one board.
"""

from typing import Any

from ...agents.tables import Table, table_from_data
from ...envs.core import CHANCE, Game, counted
from ..ladders import shell_line
from ..play import MOST_PLIES, Viewer
from ..presentation.wording import diff_text, share_text
from ..verdicts import CellRow, Results

_EXAMPLES_PER_CELL = 3
_MOST_GAMES = 1500
"""Past this many, a page holds the games of neighbouring players only."""


def cell_data(results: Results, game: Game | None, viewer: Viewer) -> dict[str, Any]:
    """Return each cell's figures and example games as JSON data, adding the games to `viewer`.

    A key has the indices of the board, the first mover and the second, as in "0,2,1". Without
    `game`, the cells have no games.
    """
    place = {name: index for index, name in enumerate(results.players)}
    tiers = {name: index for index, name in enumerate(results.tiers)}
    games = {board: game and game.on(board) for board in results.boards}
    tables = {name: _saved_table(row["player"], name) for name, row in results.roster.items()}
    has_room_for_all = _EXAMPLES_PER_CELL * len(results.data["cells"]) <= _MOST_GAMES

    def is_step(cell: CellRow) -> bool:
        """Return whether the cell's players are neighbouring tiers."""
        first, second = cell["first"], cell["second"]
        return first in tiers and second in tiers and abs(tiers[first] - tiers[second]) == 1

    # Write every cell's figures, and list the games that the page should hold.
    cells, wanted = {}, []
    for cell in results.data["cells"]:
        board, first, second = cell["board"], cell["first"], cell["second"]
        shown = cells[f"{results.boards.index(board)},{place[first]},{place[second]}"] = {
            "figures": [_figures_text(results, cell, seat) for seat in (0, 1)],
            "games": {},
            "flags": shell_line([f"--board={board}", f"--first={first}", f"--second={second}"]),
        }
        if has_room_for_all or is_step(cell) or abs(place[first] - place[second]) == 1:
            wanted += [(cell, kind, shown["games"]) for kind in cell["examples"]]

    def priority(entry: tuple[CellRow, str, Any]) -> tuple[bool, bool]:
        """Return the sort key of a (cell, kind of example, destination for its game) entry.

        Games between neighbouring tiers come first, and "typical" games before best and worst ones.
        """
        cell, kind, _ = entry
        return not is_step(cell), kind != "typical"

    # Replay the games, those first that most deserve the viewer's limited room for scores.
    for cell, kind, cell_games in sorted(wanted, key=priority):
        example, names = cell["examples"][kind], (cell["first"], cell["second"])
        moves = list(map(int, example["moves"].split()))
        if (played := games[cell["board"]]) and len(moves) <= MOST_PLIES:
            seeds, start = results.deal.seeds_and_start(cell["board"], example["number"])
            seated = [*map(tables.get, names)]
            steps = viewer.add(played, seeds[CHANCE], moves, names, seated, len(start.moves))
            cell_games[kind] = {"number": example["number"], **steps}
    return cells


def _saved_table(player: dict[str, Any], name: str) -> Table | None:
    """Rebuild the weight-table player `name` from its description in a results file.

    Return None if `player` describes another kind of player.
    """
    data = dict(player)
    return table_from_data(data, name) if data.pop("kind") == "table" else None


def _figures_text(results: Results, cell: CellRow, seat: int) -> str:
    """Return a cell's wins, draws, losses, share of the points and score difference on one line.

    They are seen from `seat`, which is 0 for the first mover and 1 for the second.
    """
    estimates = results.cell_estimates(cell["board"], cell["first"], cell["second"])
    share, diff, wins, losses = estimates["share"], estimates["diff"], cell["wins"], cell["losses"]
    if seat:
        share, diff, wins, losses = share.shifted(1, -1), diff.shifted(0, -1), losses, wins
    more = " or more" if cell["distinct_games"] >= results.data["distinct_cap"] else ""
    parts = [
        f"Won {wins:,}, drew {cell['draws']:,}, lost {losses:,}",
        f"share {share_text(share)}",
        results.has_score and f"score difference {diff_text(diff)}",
        f"{cell['distinct_games']:,}{more} of {counted(cell['games'], 'game')} differ",
        any(cell["forfeits"])
        and f"{cell['forfeits'][seat]} forfeited, and {cell['forfeits'][1 - seat]} by the opponent",
        "capped" in cell and f"{cell['capped']:,} drawn at the move cap",
    ]
    return " · ".join(part for part in parts if part)

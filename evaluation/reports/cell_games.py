"""What opening a tile of a heatmap shows: its figures from the row's side, and its games."""

from typing import Any

from ...agents.tables import Table, table_from_data
from ...envs.core import CHANCE, Game, counted
from ..ladders import shell_line
from ..play import MOST_PLIES, Viewer
from ..presentation.wording import diff_text, share_text
from ..verdicts import CellRow, Results

_MOST_GAMES = 1500
"""Past this many, a page holds the games of neighbouring players only."""


def cell_data(results: Results, game: Game | None, viewer: Viewer) -> dict[str, Any]:
    """By the numbers of a cell's board and players. Without `game`, cells have no games."""
    place = {name: index for index, name in enumerate(results.players)}
    tiers = {name: index for index, name in enumerate(results.tiers)}
    games = {board: game and game.on(board) for board in results.boards}
    tables = {name: _table(row["player"], name) for name, row in results.roster.items()}
    everything = 3 * len(results.data["cells"]) <= _MOST_GAMES

    def is_step(cell: CellRow) -> bool:
        return abs(tiers.get(cell["first"], -9) - tiers.get(cell["second"], -99)) == 1

    cells, wanted = {}, []
    for cell in results.data["cells"]:
        board, first, second = cell["board"], cell["first"], cell["second"]
        shown = cells[f"{results.boards.index(board)},{place[first]},{place[second]}"] = {
            "figures": [_figures(results, cell, seat) for seat in (0, 1)],
            "games": {},
            "flags": shell_line([f"--board={board}", f"--first={first}", f"--second={second}"]),
        }
        if everything or is_step(cell) or abs(place[first] - place[second]) == 1:
            wanted += [(cell, kind, shown["games"]) for kind in cell["examples"]]
    # The viewer's room for scores goes first to the steps, and then to typical games.
    for cell, kind, into in sorted(wanted, key=lambda w: (not is_step(w[0]), w[1] != "typical")):
        example, names = cell["examples"][kind], (cell["first"], cell["second"])
        moves = list(map(int, example["moves"].split()))
        if (played := games[cell["board"]]) and len(moves) <= MOST_PLIES:
            seeds, start = results.deal.dealt(cell["board"], example["number"])
            seated = [*map(tables.get, names)]
            steps = viewer.add(played, seeds[CHANCE], moves, names, seated, len(start.moves))
            into[kind] = {"number": example["number"], **steps}
    return cells


def _table(player: dict[str, Any], name: str) -> Table | None:
    data = dict(player)
    return table_from_data(data, name) if data.pop("kind") == "table" else None


def _figures(results: Results, cell: CellRow, seat: int) -> str:
    estimates = results.cell_estimates(cell["board"], cell["first"], cell["second"])
    share, diff, counts = estimates["share"], estimates["diff"], [cell["wins"], cell["losses"]]
    if seat:
        share, diff, counts = share.shifted(1, -1), diff.shifted(0, -1), counts[::-1]
    more = " or more" if cell["distinct_games"] >= results.data["distinct_cap"] else ""
    parts = [
        f"Won {counts[0]:,}, drew {cell['draws']:,}, lost {counts[1]:,}",
        f"share {share_text(share)}",
        results.has_score and f"score difference {diff_text(diff)}",
        f"{cell['distinct_games']:,}{more} of {counted(cell['games'], 'game')} differ",
        any(cell["forfeits"])
        and f"{cell['forfeits'][seat]} forfeited, and {cell['forfeits'][1 - seat]} by the opponent",
        "capped" in cell and f"{cell['capped']:,} drawn at the move cap",
    ]
    return " · ".join(part for part in parts if part)

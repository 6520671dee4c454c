"""What a report shows when a heatmap's tile is clicked: its figures, and its example games.

A cell is a matchup of two players on one board, as `play/pairing.py` describes.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from ...agents.core import Player
from ...agents.tables import Table, table_from_data
from ...envs.core import Board, Game, counted
from ..ladders import shell_line
from ..presentation.wording import diff_text, percent, share_text
from ..verdicts import CellRow, Results
from ..viewer import MOST_PLIES, ShownGame, Viewer

_EXAMPLES_PER_CELL = 3
_MOST_GAMES = 1500
"""Past this many, a page holds the games of neighbouring players only."""
_SCORING_KEYS = ("weights", "switch", "endgame", "board")
"""These keys of a table give its scores. The others say how it picks a move from them."""


def cell_data(
    results: Results, game: Game | None, players: Mapping[str, Player], viewer: Viewer
) -> dict[str, Any]:
    """Return each cell's figures and example games as JSON data, adding the games to `viewer`.

    A key has the indices of the board, the first player and the second, as in "0,2,1". Without
    `game`, the cells have no games. `players` must hold any networks that are to explain their
    moves, by name. Tables are in the results.
    """
    place = {name: index for index, name in enumerate(results.players)}
    tiers = {name: index for index, name in enumerate(results.tiers)}
    games = {board: game and game.on(board) for board in results.boards}
    has_room_for_all = _EXAMPLES_PER_CELL * len(results.data["cells"]) <= _MOST_GAMES

    def is_step(cell: CellRow) -> bool:
        """Return whether the cell's players are neighbouring tiers."""
        first, second = cell["first"], cell["second"]
        return first in tiers and second in tiers and abs(tiers[first] - tiers[second]) == 1

    # Write every cell's figures, and list the games that the page should hold.
    cells, wanted = {}, []
    for cell in results.data["cells"]:
        board, first, second = cell["board"], cell["first"], cell["second"]
        sides = (0, 1) if results.seating(board).side_count == 2 else (0,)
        shown = cells[f"{results.boards.index(board)},{place[first]},{place[second]}"] = {
            "figures": [_figures_text(results, cell, side) for side in sides],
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

    @cache
    def seated(name: str, board: Board, seat: int) -> Player | None:
        """Return the simple player that the player `name` is on this board and in this seat."""
        if (played := games[board]) and name in players:
            return players[name].on_board(played).in_seat(seat)
        return _saved_table(results.roster[name]["player"], name, board, seat)

    # Replay the games, those first that most deserve the viewer's fullest reasons.
    shown_games, destinations = [], []
    for cell, kind, cell_games in sorted(wanted, key=priority):
        example, seating = cell["examples"][kind], results.seating(cell["board"])
        board, number, taken = cell["board"], example["number"], example.get("place", 0)
        names = seating.line_up(cell["first"], cell["second"], taken)
        moves = list(map(int, example["moves"].split()))
        if (played := games[board]) and len(moves) <= MOST_PLIES:
            seeds, start = results.deal.seeds_and_start(board, number)
            by_seat = [seated(name, board, seat) for seat, name in enumerate(names)]
            shown_games.append(
                ShownGame(played, number, seeds, moves, names, by_seat, len(start.moves))
            )
            # The page's commands must name the seat, if the first player took several in turn.
            seat_name = seating.seat_name(seating.places[taken][0])
            destinations.append(
                (cell_games, kind, {"seat": seat_name} if "place" in example else {})
            )
    for (cell_games, kind, more), data in zip(destinations, viewer.add(shown_games), strict=True):
        cell_games[kind] = data | more
    return cells


def has_network(player: dict[str, Any]) -> bool:
    """Return whether a player's description in a results file is of a network, or holds one."""
    match player["kind"]:
        case "per-board":
            return any(map(has_network, [player["default"], *player["boards"].values()]))
        case "per-seat":
            return any(map(has_network, player["seats"].values()))
    return player["kind"] in ("network", "teacher")


def _saved_table(player: dict[str, Any], name: str, board: Board, seat: int) -> Table | None:
    """Rebuild the table by which `name` scores on this board and seat, from a results file.

    `player` is its description there. Return None if it plays as another kind of player.
    """
    match player["kind"]:
        case "table":
            return table_from_data({k: player[k] for k in _SCORING_KEYS if k in player}, name)
        case "per-board":
            own = player["boards"].get(str(board), player["default"])
            return _saved_table(own, name, board, seat)
        case "per-seat":
            return _saved_table(player["seats"][str(seat)], name, board, seat)
    return None


def _figures_text(results: Results, cell: CellRow, side: int) -> str:
    """Return a cell's wins, draws, losses, share of the points and score difference on one line.

    They are seen from the cell's first player, or between two sides from its second if `side` is 1.
    """
    estimates = results.cell_estimates(cell["board"], cell["first"], cell["second"])
    share, diff, wins, losses = estimates["share"], estimates["diff"], cell["wins"], cell["losses"]
    seating = results.seating(cell["board"])
    if side:
        share, diff, wins, losses = share.shifted(1, -1), diff.shifted(0, -1), losses, wins
    more = " or more" if cell["distinct_games"] >= results.data["distinct_cap"] else ""
    has_rivals, forfeits = seating.side_count > 1, cell["forfeits"]
    if not has_rivals:
        outcome = [f"Succeeded {wins:,}, failed {losses:,}", f"success {share_text(share)}"]
    elif seating.side_count == 2:
        outcome = [
            f"Won {wins:,}, drew {cell['draws']:,}, lost {losses:,}",
            f"share {share_text(share)}",
        ]
    else:
        even = percent(1 / seating.side_count)
        outcome = [
            f"Won {wins:,}, tied {cell['draws']:,}, lost {losses:,}",
            f"win rate {share_text(estimates['points'])}, where {even} is even",
            f"share {share_text(share)}",
        ]
    openings = results.games(cell["board"], (cell["first"], cell["second"]))
    played = counted(openings, "game" if openings == cell["games"] else "opening")
    other = "opponent" if seating.is_duel else "others"
    parts = [
        *outcome,
        results.has_score and f"score{' difference' * has_rivals} {diff_text(diff)}",
        f"{cell['distinct_games']:,}{more} of {played} differ",
        any(forfeits) and f"{forfeits[side]} forfeited, and {forfeits[1 - side]} by the {other}",
        "capped" in cell
        and f"{cell['capped']:,} {'drawn' if has_rivals else 'failed'} at the move cap",
    ]
    return " · ".join(part for part in parts if part)

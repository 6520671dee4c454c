"""The readers of `results.json` and `gauntlet.json`, which raise `InputError` for a damaged file.

A file's totals overlap, so damage to one of them shows as a contradiction with the others. A cell
is the totals of one player against another, and moments are a count, a sum and a sum
of squares.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from ...envs.core import Board, InputError, Seating
from ...envs.io import damaged_error, read_stored, validate_stored
from ..believability import Obvious
from ..ladders import BELIEVABLE, Claims
from ..play import SCORE_SCALE, CellTerm, games_of_pair, pairs_among, round_robin_cells
from ..stats import Moments, moments_of_counts
from .field import gauntlet_cells, gauntlet_sums
from .results import Results, row_key
from .results_file import (
    BELIEVABLE_FORMAT,
    GAUNTLET,
    GAUNTLET_FORMAT,
    RESULTS,
    SEATINGS_FORMAT,
    STARTS_FORMAT,
    UNEVEN_FORMAT,
    CellRow,
    PairRow,
    ResultsData,
)
from .table_figures import tournament_sums

_WHAT, _FIX = "results file", "run the tournament again"


def load_results(path: str | Path) -> Results:
    """Read a tournament's results, given its folder or its `results.json`, and check them."""
    if Path(path).is_dir() and not Path(path, RESULTS).exists():
        raise InputError(f"{path}: has no {RESULTS}: give the folder of a finished tournament")
    path = Path(path) / RESULTS if Path(path).is_dir() else Path(path)
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, SEATINGS_FORMAT))
    if "newcomer" in results.data:
        raise InputError(f"{path}: holds a gauntlet: give the folder of a whole tournament")
    if results.data["format"] == SEATINGS_FORMAT:  # It may have any of the later parts.
        return _checked(results, path)
    if ("obvious" in results.data) != (results.data["format"] == BELIEVABLE_FORMAT):
        raise damaged_error(path, _WHAT, "its format and its obvious moves don't match", _FIX)
    has_starts_format = results.data["format"] == STARTS_FORMAT
    if "obvious" not in results.data and ("starts" in results.data) != has_starts_format:
        raise damaged_error(path, _WHAT, "its format and its start positions don't match", _FIX)
    return _checked(results, path)


def load_gauntlet(path: Path) -> Results:
    """Read and check the results of one newcomer against each other player.

    `path` is `gauntlet.json` or its folder. Only the games' totals are read from it.
    """
    path = path / GAUNTLET if path.is_dir() else path
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, SEATINGS_FORMAT))
    if results.data["format"] not in (GAUNTLET_FORMAT, SEATINGS_FORMAT):
        raise damaged_error(path, _WHAT, "no gauntlet has its format", _FIX)
    if results.data.get("newcomer") not in results.players or len(results.players) < 2:
        raise damaged_error(path, _WHAT, "its newcomer and its players don't match", _FIX)
    return _checked(results, path)


def _checked(results: Results, path: Path) -> Results:
    """Return `results`, or raise `InputError` naming `path` if they contradict themselves."""
    validate_stored(Claims, results.data["claims"], path, _WHAT, _FIX)
    for fault in _contradictions(results):
        raise damaged_error(path, _WHAT, fault, _FIX)
    return results


def _contradictions(results: Results) -> Iterator[str]:
    """Yield a phrase for each way in which the results contradict themselves.

    Take only the first, since each check assumes that those before it passed.
    """
    data, boards, players = results.data, results.boards, results.players

    # Check that the lists of boards and players fit one another.
    if not len(boards) == len({*boards}) == len(data["board_names"]):
        yield "its boards and their names don't match"
    if not _seatings_are_sound(data):
        yield "its format, its boards and their sides don't match"
    if [row["name"] for row in data["roster"]] != players or len({*players}) < len(players):
        yield "its roster and its players don't match"
    if any(
        len(r["fingerprints"]) != len(boards) or "kind" not in r["player"] for r in data["roster"]
    ):
        yield "its roster is incomplete"
    if any(row["board"] not in boards or row["player"] not in players for row in data["drift"]):
        yield "its drift names an unknown board or player"
    if "starts" in data and {*results.deal.starts} != {*boards}:
        yield "its start positions don't match its boards"

    # Check the counts behind the claim "believable", which a gauntlet does not make.
    watched = data.get("obvious", [])
    is_claimed = BELIEVABLE in results.claims.claims and "newcomer" not in data
    expected = list(product(boards, results.tiers)) if is_claimed else []
    if [(row["board"], row["player"]) for row in watched] != expected:
        yield "its obvious moves don't match its claims, boards and tiers"
    for row in watched:
        if any(count > chances for count, chances in Obvious.of_row(row).tallies().values()):
            yield f"the obvious moves of {row['player']} don't add up"

    for kind in ("cells", "pairs", "sums"):
        if any(row["board"] not in boards for row in data[kind]):
            yield f"its {kind} don't match its boards and players"
    for board in boards:
        yield from _contradictions_on(results, board)


def _seatings_are_sound(data: ResultsData) -> bool:
    """Return whether the file has each board's sides if its format calls for them, or else none."""
    if "sides" not in data:
        return data["format"] != SEATINGS_FORMAT
    try:
        seatings = [Seating.of(sum(map(len, sides)), sides) for sides in data["sides"]]
    except InputError:
        return False
    return data["format"] == SEATINGS_FORMAT and len(seatings) == len(data["boards"])


def _contradictions_on(results: Results, board: Board) -> Iterator[str]:
    """Yield a phrase for each way in which the totals of one board contradict each other."""
    data, players, seating = results.data, results.players, results.seating(board)
    rows: dict[str, list[Any]] = {
        kind: [row for row in data[kind] if row["board"] == board]
        for kind in ("cells", "pairs", "sums")
    }

    # Check that every cell, pair and sum is there exactly once.
    if newcomer := data.get("newcomer"):
        cells = gauntlet_cells(newcomer, players, seating)
        sums = gauntlet_sums(newcomer, players, seating)
    else:
        cells = round_robin_cells(seating, players)
        sums = tournament_sums(results.tiers, results.has_score, seating)
    pairs = pairs_among(seating, players, cells)
    for kind, wanted in (("cells", cells), ("pairs", pairs), ("sums", zip(sums, strict=True))):
        found = [row_key(kind, row) for row in rows[kind]]
        keys = {(board, *names) for names in wanted}
        if len(found) != len(keys) or {*found} != keys:
            yield f"its {kind} don't match its boards and players"

    # Check each cell's and each pair's own totals.
    fewest = data["games"]
    most = data.get("max_games", fewest) if data["format"] >= UNEVEN_FORMAT else fewest
    for cell in rows["cells"]:
        openings, left_over = divmod(cell["games"], len(seating.places))
        if left_over or not (fewest <= openings <= most and _cell_adds_up(cell, seating)):
            yield f"{cell['first']} against {cell['second']} doesn't add up"
    for row in rows["pairs"]:
        if not _has_possible_points(row, seating):
            yield f"the totals of {row['player']} and {row['opponent']} don't add up"

    # Check that the pairs and the sums agree with the cells.
    for a, b in pairs:
        if not _pair_agrees_with_cells(results, board, a, b):
            yield f"the totals of {a} and {b} contradict their cells"
    for name, terms in sums.items():
        if not _agrees_with_cells(results, board, results.sum(board, name), terms):
            yield f"the totals of {name} contradict their cells"


def _cell_adds_up(cell: CellRow, seating: Seating) -> bool:
    """Return whether a cell's counts, moments and example games fit one another."""
    games, diffs, forfeits = cell["games"], Moments(*cell["diff_moments"]), cell["forfeits"]
    openings, examples = games // len(seating.places), cell["examples"].values()
    return (
        cell["wins"] + cell["draws"] + cell["losses"] == games
        and diffs.are_possible()
        and diffs.samples == games - sum(forfeits)
        and cell["mean_diff"] == diffs.total / (SCORE_SCALE * diffs.samples or 1)
        and 0 < cell["distinct_games"] <= openings
        and cell.get("capped", 0) <= cell["draws" if seating.side_count > 1 else "losses"]
        and (not diffs.samples or {"best", "worst"} <= {*cell["examples"]})
        and all(example["number"] < openings for example in examples)
        and all(example.get("place", 0) < len(seating.places) for example in examples)
        and _places_add_up(cell, seating)
    )


def _places_add_up(cell: CellRow, seating: Seating) -> bool:
    """Return whether a cell has totals by place if its seating calls for them, and they fit it."""
    places, pot = cell.get("places", []), seating.pot
    if seating.side_count == 2:
        return not places
    return (
        len(places) == len(seating.places)
        and all(sum(place[key] for place in places) == cell[key] for key in ("wins", "draws"))
        and all(0 <= p["points"] - pot * p["wins"] <= pot // 2 * p["draws"] for p in places)
    )


def _has_possible_points(row: PairRow, seating: Seating) -> bool:
    """Return whether a pair's row counts openings by totals that its games can have."""
    possible = range(games_of_pair(seating) * seating.pot + 1)
    totals = row.get("totals", possible)
    return len(row["points"]) == len({*totals}) == len(totals) and {*totals} <= {*possible}


def _pair_agrees_with_cells(results: Results, board: Board, player: str, opponent: str) -> bool:
    """Return whether a pair's totals fit those of the cells on which they rest."""
    (points, diffs), seating = results.pair(board, player, opponent), results.seating(board)
    cells, openings = results.cells_of_pair(board, player, opponent), sum(points)
    if seating.side_count == 1:  # Which of two results was the better is in no cell's totals.
        return diffs.are_possible() and openings == results.games(board, *cells)
    taken = moments_of_counts(points)
    if seating.side_count == 2:  # The difference of the two results is the points less one pot.
        taken = taken.shifted(-seating.pot)
    return all(
        _agrees_with_cells(
            results,
            board,
            moments,
            [CellTerm(sign, figure, *cell) for sign, cell in zip((1, -1), cells, strict=False)],
        )
        for figure, moments in (("result", taken), ("diff", diffs))
    )


def _agrees_with_cells(
    results: Results, board: Board, moments: Moments, terms: Sequence[CellTerm]
) -> bool:
    """Return whether stored `moments` fit the cells from which they were added up on `board`.

    They are those of a sum, taken in each opening, of the cells' figures times their factors, as
    `terms` lists them. If the sum left some games out, only its plausibility is checked.
    """
    games, total = results.games(board, *(term.cell for term in terms)), 0
    for factor, figure, first, second, place in terms:
        cell = results.cell(board, first, second)
        played_on = results.games(board, (first, second)) > games
        if played_on or (figure == "diff" and (any(cell["forfeits"]) or place is not None)):
            # The sum leaves some of this cell's games out, and we can't tell which.
            return moments.are_possible() and moments.samples <= games
        places = cell.get("places", [])
        points = [own["points"] for index, own in enumerate(places) if place in (None, index)]
        totals = {
            "win": cell["wins"],
            "loss": cell["losses"],
            "result": sum(points) if places else 2 * cell["wins"] + cell["draws"],
            "diff": Moments(*cell["diff_moments"]).total,
        }
        total += factor * totals[figure]
    return moments.are_possible() and (moments.samples, moments.total) == (games, total)

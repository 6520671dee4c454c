"""The readers of `results.json` and `gauntlet.json`, which raise `InputError` for a damaged file.

A file's totals overlap, so damage to one of them shows as a contradiction with the others. A cell
is the totals of one player moving first against another, and moments are a count, a sum and a sum
of squares.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

from ...envs.core import Board, InputError
from ...envs.io import damaged_error, read_stored, validate_stored
from ..believability import Obvious
from ..ladders import BELIEVABLE, Claims
from ..play import SCORE_SCALE, CellTerm
from ..stats import Moments
from .field import gauntlet_cells, gauntlet_sums
from .results import Results, row_key
from .results_file import (
    BELIEVABLE_FORMAT,
    GAUNTLET,
    GAUNTLET_FORMAT,
    RESULTS,
    STARTS_FORMAT,
    UNEVEN_FORMAT,
    CellRow,
    ResultsData,
)
from .steps import step_sums

_WHAT, _FIX = "results file", "run the tournament again"


def load_results(path: str | Path) -> Results:
    """Read a tournament's results, given its folder or its `results.json`, and check them."""
    if Path(path).is_dir() and not Path(path, RESULTS).exists():
        raise InputError(f"{path}: has no {RESULTS}: give the folder of a finished tournament")
    path = Path(path) / RESULTS if Path(path).is_dir() else Path(path)
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, BELIEVABLE_FORMAT))
    if "newcomer" in results.data:
        raise InputError(f"{path}: holds a gauntlet: give the folder of a whole tournament")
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
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, GAUNTLET_FORMAT))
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

    # Check that every cell, pair and sum is there exactly once.
    if newcomer := data.get("newcomer"):
        cells, sums = gauntlet_cells(newcomer, players), gauntlet_sums(newcomer, players)
    else:
        cells, sums = list(product(players, players)), step_sums(results.tiers, results.has_score)
    pairs = [pair for pair in combinations(players, 2) if not newcomer or newcomer in pair]
    for kind, wanted in (
        ("cells", cells),
        ("pairs", pairs),
        ("sums", zip(sums, strict=True)),
    ):
        found = [row_key(kind, row) for row in data[kind]]
        rows = {(board, *names) for board, names in product(boards, wanted)}
        if len(found) != len(rows) or {*found} != rows:
            yield f"its {kind} don't match its boards and players"

    # Check each cell's own totals.
    most = (
        data.get("max_games", data["games"]) if data["format"] >= UNEVEN_FORMAT else data["games"]
    )
    for cell in data["cells"]:
        if not (data["games"] <= cell["games"] <= most and _cell_adds_up(cell)):
            yield f"{cell['first']} against {cell['second']} doesn't add up"

    # Check that the pairs and the sums agree with the cells.
    for board in boards:
        for a, b in pairs:
            points, diffs = results.pair(board, a, b)
            taken = sum(half * count for half, count in enumerate(points))
            # The lowest count of half points is 0, and the lowest difference of results is -2.
            results_gap = Moments(sum(points), taken - 2 * sum(points), 4 * sum(points))
            for figure, moments in (("result", results_gap), ("diff", diffs)):
                terms = [CellTerm(1, figure, a, b), CellTerm(-1, figure, b, a)]
                if not _agrees_with_cells(results, board, moments, terms):
                    yield f"the totals of {a} and {b} contradict their cells"
        for name, terms in sums.items():
            if not _agrees_with_cells(results, board, results.sum(board, name), terms):
                yield f"the totals of {name} contradict their cells"


def _cell_adds_up(cell: CellRow) -> bool:
    """Return whether a cell's counts, moments and example games fit one another."""
    games, diffs, forfeits = cell["games"], Moments(*cell["diff_moments"]), cell["forfeits"]
    return (
        cell["wins"] + cell["draws"] + cell["losses"] == games
        and diffs.are_possible()
        and diffs.samples == games - sum(forfeits)
        and cell["mean_diff"] == diffs.total / (SCORE_SCALE * diffs.samples or 1)
        and 0 < cell["distinct_games"] <= games
        and cell.get("capped", 0) <= cell["draws"]
        and (not diffs.samples or {"best", "worst"} <= {*cell["examples"]})
        and all(example["number"] < games for example in cell["examples"].values())
    )


def _agrees_with_cells(
    results: Results, board: Board, moments: Moments, terms: Sequence[CellTerm]
) -> bool:
    """Return whether stored `moments` fit the cells from which they were added up on `board`.

    They are those of a sum, taken in each opening, of the cells' figures times their factors, as
    `terms` lists them. If the sum left some games out, only its plausibility is checked.
    """
    games, total = results.games(board, *(term.cell for term in terms)), 0
    for factor, figure, first, second in terms:
        cell = results.cell(board, first, second)
        if cell["games"] > games or (figure == "diff" and any(cell["forfeits"])):
            # The sum leaves some of this cell's openings out, and we can't tell which.
            return moments.are_possible() and moments.samples <= games
        totals = {
            "win": cell["wins"],
            "loss": cell["losses"],
            "result": 2 * cell["wins"] + cell["draws"],
            "diff": Moments(*cell["diff_moments"]).total,
        }
        total += factor * totals[figure]
    return moments.are_possible() and (moments.samples, moments.total) == (games, total)

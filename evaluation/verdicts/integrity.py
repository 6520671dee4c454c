"""Reading `results.json`. Its totals overlap, so a damaged one contradicts the others."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

from ...envs.core import Board, InputError
from ...envs.io import damaged, read_stored, stored
from ..ladders import Claims
from ..play import SCORE_SCALE, CellTerm
from ..stats import Moments
from .field import gauntlet_cells, gauntlet_sums
from .results import Results, row_key
from .results_file import (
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
    """Read `results.json`, given the file or its folder."""
    if Path(path).is_dir() and not Path(path, RESULTS).exists():
        raise InputError(f"{path}: has no {RESULTS}: give the folder of a finished tournament")
    path = Path(path) / RESULTS if Path(path).is_dir() else Path(path)
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, STARTS_FORMAT))
    if "newcomer" in results.data:
        raise InputError(f"{path}: holds a gauntlet: give the folder of a whole tournament")
    if ("starts" in results.data) != (results.data["format"] == STARTS_FORMAT):
        raise damaged(path, _WHAT, "its format and its start positions don't match", _FIX)
    return _checked(results, path)


def is_gauntlet(path: Path) -> bool:
    if path.is_dir():
        return (path / GAUNTLET).exists() and not (path / RESULTS).exists()
    return path.name == GAUNTLET


def load_gauntlet(path: Path) -> Results:
    """Read `gauntlet.json`, given the file or its folder. Only its totals are taken."""
    path = path / GAUNTLET if path.is_dir() else path
    results = Results(read_stored(path, ResultsData, _WHAT, _FIX, GAUNTLET_FORMAT))
    if results.data.get("newcomer") not in results.players or len(results.players) < 2:
        raise damaged(path, _WHAT, "its newcomer and its players don't match", _FIX)
    return _checked(results, path)


def _checked(results: Results, path: Path) -> Results:
    stored(Claims, results.data["claims"], path, _WHAT, _FIX)
    for fault in _faults(results):
        raise damaged(path, _WHAT, fault, _FIX)
    return results


def _faults(results: Results) -> Iterator[str]:
    """Each check may lean on those before it."""
    data, boards, players = results.data, results.boards, results.players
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
    most = (
        data.get("max_games", data["games"]) if data["format"] >= UNEVEN_FORMAT else data["games"]
    )
    for cell in data["cells"]:
        if not (data["games"] <= cell["games"] <= most and _adds_up(cell)):
            yield f"{cell['first']} against {cell['second']} doesn't add up"
    for board in boards:
        for a, b in pairs:
            points, diffs = results.pair(board, a, b)
            taken = sum(half * count for half, count in enumerate(points))
            # The lowest count of half points is 0, and the lowest difference of results is -2.
            results_gap = Moments(sum(points), taken - 2 * sum(points), 4 * sum(points))
            if not (
                _agrees(results, board, results_gap, [(1, "result", a, b), (-1, "result", b, a)])
                and _agrees(results, board, diffs, [(1, "diff", a, b), (-1, "diff", b, a)])
            ):
                yield f"the totals of {a} and {b} contradict their cells"
        for name, terms in sums.items():
            if not _agrees(results, board, results.sum(board, name), terms):
                yield f"the totals of {name} contradict their cells"


def _adds_up(cell: CellRow) -> bool:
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


def _agrees(results: Results, board: Board, moments: Moments, terms: Sequence[CellTerm]) -> bool:
    """Whether `moments` can be those of this signed sum of cells."""
    games, total = results.games(board, *(term[2:] for term in terms)), 0
    for factor, figure, first, second in terms:
        cell = results.cell(board, first, second)
        if cell["games"] > games or (figure == "diff" and any(cell["forfeits"])):
            # The sum leaves some of this cell's openings out, and we can't tell which.
            return moments.are_possible() and moments.samples <= games
        figures = {"win": cell["wins"], "loss": cell["losses"], "diff": cell["diff_moments"][1]}
        total += factor * figures.get(figure, 2 * cell["wins"] + cell["draws"])
    return moments.are_possible() and (moments.samples, moments.total) == (games, total)

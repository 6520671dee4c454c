"""A tournament's results, and `results.json`: integers and their quotients, nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...envs.core.errors import InputError
from ...envs.core.game import Board
from ...envs.io.documents import lined_json, read_json
from ...envs.io.sheet_writer import sheet_bytes
from ...envs.io.validation import validate
from ..ladders.claims import Claims
from ..ladders.ladder import Ladder
from ..play.matches import Matches
from ..play.outcomes import SCORE_SCALE
from ..play.totals import DISTINCT_CAP, CellTotals, PairTotals
from ..stats.intervals import Estimate, mean_interval, share_interval
from ..stats.moments import Moments

FORMAT = 1
RESULTS = "results.json"
_COLUMNS = (
    "board",
    "first",
    "second",
    "games",
    "wins",
    "draws",
    "losses",
    "mean_diff",
    "distinct_games",
)


@dataclass(frozen=True)
class Results:
    """`data` is the content of `results.json`; the methods are views of it."""

    data: dict[str, Any]

    @property
    def players(self) -> list[str]:
        return self.data["players"]

    @property
    def boards(self) -> list[Board]:
        return self.data["boards"]

    @property
    def has_score(self) -> bool:
        return self.data["has_score"]

    @cached_property
    def roster(self) -> dict[str, dict[str, Any]]:
        return {entry["name"]: entry for entry in self.data["roster"]}

    @property
    def tiers(self) -> list[str]:
        return [name for name in self.players if not self.roster[name]["probe"]]

    @cached_property
    def claims(self) -> Claims:
        return validate(Claims, self.data["claims"], RESULTS)

    @cached_property
    def _index(self) -> dict[tuple, dict[str, Any]]:
        keys = {"cells": ("first", "second"), "pairs": ("player", "opponent"), "sums": ("name",)}
        return {
            (kind, row["board"], *(row[name] for name in names)): row
            for kind, names in keys.items()
            for row in self.data[kind]
        }

    def board_name(self, board: Board) -> str:
        return self.data["board_names"][self.boards.index(board)]

    def cell(self, board: Board, first: str, second: str) -> dict[str, Any]:
        """One board and ordered pair, seen from the first mover."""
        return self._index["cells", board, first, second]

    def pair(self, board: Board, player: str, opponent: str) -> PairTotals:
        if row := self._index.get(("pairs", board, player, opponent)):
            return PairTotals(row["points"], Moments(*row["diff_moments"]))
        row = self._index["pairs", board, opponent, player]
        return PairTotals(row["points"], Moments(*row["diff_moments"])).reversed()

    def sum(self, board: Board, name: str) -> Moments:
        if ("sums", board, name) not in self._index:
            raise InputError(f"{RESULTS}: has no totals for {name}; run the tournament again")
        return Moments(*self._index["sums", board, name]["moments"])

    def distinct(self, board: Board, *cells: tuple[str, str]) -> int:
        """At least this many openings played out differently in these cells."""
        most = max(self.cell(board, *pair)["distinct_games"] for pair in cells)
        return self.data["games"] if most >= self.data["distinct_cap"] else most

    def share(self, board: Board, player: str, opponent: str) -> Estimate:
        """Wins plus half the draws, over both seats."""
        distinct = self.distinct(board, (player, opponent), (opponent, player))
        return share_interval(self.pair(board, player, opponent).points, distinct)

    def diff(self, board: Board, player: str, opponent: str) -> Estimate:
        """The mean score difference, over both seats."""
        distinct = self.distinct(board, (player, opponent), (opponent, player))
        return mean_interval(self.pair(board, player, opponent).diffs, 2 * SCORE_SCALE, distinct)

    def cell_estimates(self, board: Board, first: str, second: str) -> dict[str, Estimate]:
        """The first mover's `share`, `win` and `loss` rates, and `diff`."""
        cell, distinct = self.cell(board, first, second), self.distinct(board, (first, second))
        wins, draws, losses = cell["wins"], cell["draws"], cell["losses"]
        return {
            "share": share_interval([losses, draws, wins], distinct),
            "win": share_interval([losses + draws, wins], distinct),
            "loss": share_interval([wins + draws, losses], distinct),
            "diff": mean_interval(Moments(*cell["diff_moments"]), SCORE_SCALE, distinct),
        }

    def json(self) -> str:
        return lined_json(self.data)

    def csv(self) -> bytes:
        rows = [
            [*(cell[column] for column in _COLUMNS), *cell["forfeits"], FORMAT]
            for cell in self.data["cells"]
        ]
        header = [*_COLUMNS, "first_forfeits", "second_forfeits", "format"]
        return sheet_bytes([header, *rows], Path("results.csv"), "results")


def _cell(board: Board, pair: tuple[str, str], totals: CellTotals) -> dict[str, Any]:
    return {
        "board": board,
        "first": pair[0],
        "second": pair[1],
        "games": totals.games,
        "wins": totals.wins,
        "draws": totals.draws,
        "losses": totals.losses,
        "mean_diff": totals.diffs.total / (SCORE_SCALE * totals.diffs.count or 1),
        "distinct_games": totals.distinct,
        "forfeits": totals.forfeits,
        "diff_moments": totals.diffs.data(),
        "examples": dict(sorted(totals.examples.items())),
    }


def gather_results(ladder: Ladder, boards: Sequence[Matches]) -> Results:
    game, by_board = ladder.game, list(zip(ladder.boards, boards, strict=True))
    roster = [
        {
            "name": entrant.name,
            "probe": entrant.probe,
            "fingerprints": [matches.fingerprints[entrant.name] for matches in boards],
            "player": entrant.player.describe(),
        }
        for entrant in ladder.entrants
    ]
    data = {
        "format": FORMAT,
        "game": game.name,
        "game_version": game.version,
        "game_options": dict(game.options()),
        "has_score": game.has_score,
        "seed": ladder.deal.seed,
        "games": ladder.deal.games,
        "opening_plies": ladder.deal.opening_plies,
        "distinct_cap": DISTINCT_CAP,
        "boards": list(ladder.boards),
        "board_names": [game.board_name(board) for board in ladder.boards],
        "players": list(ladder.players),
        "roster": roster,
        "claims": ladder.claims.model_dump(exclude_defaults=True),
        "drift": [
            {"board": board, "player": name, **drift}
            for board, matches in by_board
            for name, drift in matches.drift.items()
            if drift
        ],
        "cells": [_cell(board, *item) for board, m in by_board for item in m.cells.items()],
        "pairs": [
            {
                "board": board,
                "player": a,
                "opponent": b,
                "points": t.points,
                "diff_moments": t.diffs.data(),
            }
            for board, matches in by_board
            for (a, b), t in matches.pairs.items()
        ],
        "sums": [
            {"board": board, "name": name, "moments": moments.data()}
            for board, matches in by_board
            for name, moments in matches.sums.items()
        ],
    }
    return Results(data)


def load_results(path: str | Path) -> Results:
    """Read `results.json`, given the file or its folder."""
    if Path(path).is_dir() and not Path(path, RESULTS).exists():
        raise InputError(f"{path}: has no {RESULTS}: give the folder of a finished tournament")
    path = Path(path) / RESULTS if Path(path).is_dir() else Path(path)
    results = Results(read_json(path, "results file", FORMAT))
    try:
        for key in ("game", "game_version", "game_options", "has_score", "seed", "opening_plies"):
            results.data[key]
        _ = results.claims, results.tiers, list(results.data["drift"])
        for board in results.boards:
            results.board_name(board)
            for name in results.players:
                str(results.roster[name]["fingerprints"][results.boards.index(board)])
            for first in results.players:
                for second in results.players:
                    results.cell_estimates(board, first, second)
                    _ = first == second or results.share(board, first, second)
    except (LookupError, TypeError, AttributeError, ArithmeticError, ValueError) as error:
        raise InputError(
            f"{path}: is not a tournament's results, or is damaged ({error!r}); "
            "run the tournament again"
        ) from None
    return results


def is_simulation(path: Path) -> bool:
    """Whether a saved run is a batch from `simulate`, and not a tournament."""
    if path.is_dir():
        return not (path / RESULTS).exists() and (path / "metrics.json").exists()
    return "cells" not in read_json(path, "results file", 2**31)

"""The round robin."""

from collections.abc import Sequence
from itertools import product

from ...envs.core import Board
from ..ladders import Ladder
from ..play import DISTINCT_CAP, SCORE_SCALE, CellTotals, GameLog, Matches
from ..running import Arena
from .results import Results
from .results_file import FORMAT, CellRow, DriftRow, PairRow, ResultsData, RosterRow
from .steps import step_sums


def play_tournament(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """Every ordered pair of players, the diagonal included, on every board."""
    cells = list(product(ladder.players, ladder.players))
    sums = step_sums(ladder.tiers, ladder.game.has_score)
    boards = [
        Matches(game, ladder.players, cells, ladder.deal, sums, repeat=True, log=log)
        for game in ladder.games
    ]
    arena.run(boards)
    return gather_results(ladder, boards)


def _cell(board: Board, pair: tuple[str, str], totals: CellTotals) -> CellRow:
    row: CellRow = {
        "board": board,
        "first": pair[0],
        "second": pair[1],
        "games": totals.games,
        "wins": totals.wins,
        "draws": totals.draws,
        "losses": totals.losses,
        "mean_diff": totals.diffs.total / (SCORE_SCALE * totals.diffs.samples or 1),
        "distinct_games": totals.distinct,
        "forfeits": totals.forfeits,
        "diff_moments": [*totals.diffs],
        "examples": dict(sorted(totals.examples.items())),
    }
    if totals.capped:
        row["capped"] = totals.capped
    return row


def gather_results(ladder: Ladder, boards: Sequence[Matches]) -> Results:
    game, by_board = ladder.game, list(zip(ladder.boards, boards, strict=True))
    roster: list[RosterRow] = [
        {
            "name": entrant.name,
            "probe": entrant.probe,
            "fingerprints": [matches.fingerprints[entrant.name] for matches in boards],
            "player": entrant.player.describe(),
        }
        for entrant in ladder.entrants
    ]
    data: ResultsData = {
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
            DriftRow(board=board, player=name, **drift)
            for board, matches in by_board
            for name, drift in matches.drift.items()
            if drift
        ],
        "cells": [_cell(board, *item) for board, m in by_board for item in m.cells.items()],
        "pairs": [
            PairRow(board=board, player=a, opponent=b, points=[*t.points], diff_moments=[*t.diffs])
            for board, matches in by_board
            for (a, b), t in matches.pairs.items()
        ],
        "sums": [
            {"board": board, "name": name, "moments": [*moments]}
            for board, matches in by_board
            for name, moments in matches.sums.items()
        ],
    }
    if ladder.deal.cap():
        data["move_cap"] = ladder.deal.move_cap
    return Results(data)

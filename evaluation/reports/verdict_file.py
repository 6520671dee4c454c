"""`verdict.json`: the verdict, for scripts."""

from typing import Any

from ..ladders import RunRecord
from ..stats import estimate_data
from ..verdicts import (
    Verdict,
    beat_cycles,
    disagreements,
    findings,
    first_move_advantage,
    headline,
    ratings,
)
from .mending import run_tone

FORMAT = 1


def retrain_data(run: RunRecord) -> dict[str, Any]:
    """All of the file for a training run that played no tournament."""
    data: dict[str, Any] = {"format": FORMAT}
    if found := run.training and run.training.retrain:
        boards = [
            vars(board)
            | {"share": estimate_data(board.share)}
            | {"gauntlet": board.gauntlet and estimate_data(board.gauntlet)}
            for board in found.boards
        ]
        data["retrain"] = vars(found) | {"boards": boards}
    return data


def verdict_data(verdict: Verdict, run: RunRecord) -> dict[str, Any]:
    results = verdict.results
    fits = [(None, ratings(results, results.boards))]
    fits += [(board, ratings(results, [board])) for board in results.boards]
    return {
        **retrain_data(run),
        "status": verdict.status,
        "colour": run_tone(verdict, run),
        "headline": headline(verdict),
        "findings": [vars(finding) for finding in findings(verdict)],
        "steps": [
            {
                "board": step.board,
                "lower": step.lower,
                "upper": step.upper,
                "share": estimate_data(step.share),
                "diff": estimate_data(step.diff),
                "flag": step.flag or None,
                "claims": {claim: j.status for claim, j in step.judgements.items()},
                "deciding": [claim for claim, j in step.judgements.items() if j.decides],
            }
            for step in verdict.steps
        ],
        "ratings": [
            {"board": board, "player": name, "elo": round(elo, 1), "error": round(error, 1)}
            for board, fit in fits
            for name, elo, error in zip(
                results.players, fit.elo.tolist(), fit.error.tolist(), strict=True
            )
        ],
        "first_move": [
            {"board": board, "player": name}
            | {k: estimate_data(e) for k, e in first_move_advantage(results, board, name).items()}
            for board in results.boards
            for name in results.players
        ],
        "cycles": [
            {"board": board, "players": cycle}
            for board in results.boards
            for cycle in beat_cycles(results, board)
        ],
        "disagreements": [
            {key: cell[key] for key in ("board", "first", "second")}
            for cell in disagreements(results)
        ],
    }

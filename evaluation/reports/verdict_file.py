"""The content of `verdict.json`, which gives the verdict to scripts."""

from typing import Any

from ..ladders import RunRecord
from ..stats import estimate_data
from ..verdicts import Verdict, beat_cycles, disagreements, first_move_advantage, landmarks
from .advice import run_believability, run_findings, run_headline, run_tone
from .tables import ratings_data

FORMAT = 1


def retrain_data(run: RunRecord) -> dict[str, Any]:
    """Return the part of `verdict.json` that needs no tournament, as JSON data.

    Besides "format", it has whichever of these the run recorded: "admission", the check that no
    player of the game could cheat, and "retrain", a newly trained player's results against the old.
    """
    data: dict[str, Any] = {"format": FORMAT}
    if run.admission:
        data["admission"] = [vars(board) for board in run.admission]
    if retrain := run.training and run.training.retrain:
        boards = [
            vars(board)
            | {"share": estimate_data(board.share)}
            | {"gauntlet": board.gauntlet and estimate_data(board.gauntlet)}
            for board in retrain.boards
        ]
        data["retrain"] = vars(retrain) | {"boards": boards}
    return data


def verdict_data(verdict: Verdict, run: RunRecord) -> dict[str, Any]:
    """Return the whole of a tournament's `verdict.json`."""
    results = verdict.results
    return {
        **retrain_data(run),
        "status": verdict.status,
        "colour": run_tone(verdict, run),
        "headline": run_headline(verdict, run),
        "findings": [vars(finding) for finding in run_findings(verdict, run)],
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
        "obvious": [
            {"board": each.board, "player": each.tier, "against": each.against}
            | {figure: estimate_data(rate) for figure, rate in each.counts.rates().items()}
            | {"chances": {figure: most for figure, (_, most) in each.counts.tallies().items()}}
            | {"limits": each.limits, "status": each.status, "decides": each.decides}
            for each in run_believability(verdict, run)
        ],
        "landmarks": [
            {
                "board": each.board,
                "player": tier,
                "against": each.name,
                "share": estimate_data(share),
            }
            for each in landmarks(verdict, run.landmarks)
            for tier, share in each.shares.items()
        ],
        **ratings_data(results, run.anchor),
        "real_start": [vars(row) for row in run.real_start or ()],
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

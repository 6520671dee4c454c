"""The content of `verdict.json`, which gives the verdict to scripts."""

from typing import Any

from ..ladders import RunRecord
from ..stats import estimate_data
from ..verdicts import (
    Results,
    Step,
    Verdict,
    beat_cycles,
    disagreements,
    first_move_advantage,
    landmarks,
    partner_gain,
    seat_advantages,
    success_rates,
)
from .advice import run_believability, run_findings, run_headline, run_tone
from .seat_tables import boards_with_two_sides
from .tables import ratings_data

FORMAT = 1
SEATINGS_FORMAT = 2
"""The format of a tournament with any board that is not for two opponents."""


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


def _seating_data(results: Results) -> dict[str, Any]:
    """Return the keys on seats, success and partners, or none if every board is a duel."""
    if all(results.seating(board).is_duel for board in results.boards):
        return {}
    return {
        "format": SEATINGS_FORMAT,
        "sides": [{"board": b, "sides": results.seating(b).sides} for b in results.boards],
        "seats": [
            {"board": board, "seats": side.seats, "win_rate": estimate_data(side.win_rate)}
            | {"even": round(side.even, 6), "clear": side.is_clear}
            for board in results.boards
            for side in seat_advantages(results, board)
        ],
        "success": [
            {"board": board, "player": name, "rate": estimate_data(rate)}
            for board in results.boards
            for name, rate in success_rates(results, board).items()
        ],
        "partners": [
            {"board": board, "player": results.tiers[0], "partner": results.tiers[-1]}
            | {"figure": "score" if results.has_score else "success", "gain": estimate_data(gain)}
            for board in results.boards
            if (gain := partner_gain(results, board))
        ],
    }


def _win_rate_data(results: Results, step: Step) -> dict[str, Any]:
    """Return the upper tier's plain win rate and an equal player's, if there are over two sides."""
    if (sides := results.seating(step.board).side_count) <= 2:
        return {}
    win_rate = results.cell_estimates(step.board, step.upper, step.lower)["points"]
    return {"win_rate": estimate_data(win_rate), "even": round(1 / sides, 6)}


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
                **_win_rate_data(results, step),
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
            for board in boards_with_two_sides(results)
            for name in results.players
        ],
        **_seating_data(results),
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

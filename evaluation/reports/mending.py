"""What a run's record adds to its verdict: its colour, and the command that mends it."""

from ..ladders import RunRecord, command_line
from ..verdicts import Tone, Verdict, tone, worst_step

_ADJUSTABLE = ("table", "network", "teacher", "search")
_STEP = 70


def mend_command(verdict: Verdict, run: RunRecord | None) -> str:
    """Empty if no step needs it, if calibration has no lever, or if no command names the ladder."""
    results, step = verdict.results, worst_step(verdict)
    if not (step and run and run.command and verdict.graduated) or run.calibration:
        return ""
    if run.training and run.training.retrain and run.training.retrain.outcome != "stronger":
        return ""  # Nobody should build on a table that isn't going to ship.
    # A wall gets tiers inside it. Filler has no room for any, so the whole ladder is respaced.
    is_wall = step.flag == "wall"
    ends = (step.lower, step.upper) if is_wall else (results.tiers[0], results.tiers[-1])
    top = results.roster[ends[1]]["player"]
    if top["kind"] not in _ADJUSTABLE and "lever" not in top:
        return ""
    if not is_wall and len(results.tiers) < 3:
        return ""
    given = run.arguments
    picked = [
        name for name in results.players if not (given.get("probes") and name.startswith("blend-"))
    ]
    named = dict(zip(picked, given.get("players") or picked, strict=False))
    return command_line(
        "calibrate",
        ladder=given.get("path"),
        **{key: given.get(key) for key in ("game", "cards", "replace", "opening_plies")},
        **{"from": named[ends[0]], "to": named[ends[1]]},
        **({"step": _STEP} if is_wall else {"tiers": len(results.tiers)}),
        boards=None if verdict.boards == ["default"] else verdict.boards,
    )


def run_tone(verdict: Verdict, run: RunRecord | None) -> Tone:
    """A calibration that is not as asked is never green."""
    missed = run and run.calibration and run.calibration.unmet
    return "amber" if missed and tone(verdict) == "green" else tone(verdict)

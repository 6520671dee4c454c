"""What a run's record adds to its verdict: its colour, a note, and the command that mends it."""

from ...envs.core import counted
from ..ladders import RunRecord, command_line
from ..presentation.wording import listed, tier_name
from ..verdicts import Finding, Results, Tone, Verdict, by_urgency, findings, tone, worst_step

_ADJUSTABLE = ("table", "network", "teacher", "search")
_CAN_VARY = (*_ADJUSTABLE, "per-board")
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
    given, named = run.arguments, _as_typed(results, run)
    return command_line(
        "calibrate",
        ladder=given.get("path"),
        **{key: given.get(key) for key in ("game", "cards", "options", "replace", "opening_plies")},
        **{"from": named[ends[0]], "to": named[ends[1]]},
        **({"step": _STEP} if is_wall else {"tiers": len(results.tiers)}),
        boards=None if verdict.boards == ["default"] else verdict.boards,
    )


def _as_typed(results: Results, run: RunRecord) -> dict[str, str]:
    """Each player as a command would name it."""
    given = run.arguments
    picked = [
        name for name in results.players if not (given.get("probes") and name.startswith("blend-"))
    ]
    return dict(zip(picked, given.get("players") or picked, strict=False))


def run_findings(verdict: Verdict, run: RunRecord | None) -> list[Finding]:
    return by_urgency([*real_start_note(verdict.results, run), *findings(verdict)])


def real_start_note(results: Results, run: RunRecord | None) -> list[Finding]:
    """One finding for all the tiers whose games can be learnt by heart, or none."""
    rows = [row for row in (run and run.real_start) or () if row.few]
    fewest = {
        name: min(own, key=lambda row: row.different)
        for name in results.tiers
        if (own := [row for row in rows if row.player == name])
    }
    if not (run and fewest):
        return []
    names, (first, *rest) = [*fewest], fewest.values()
    counts = [f"{counted(first.different, 'different game')} in {first.games}"]
    counts += [f"{row.different} in {row.games}" for row in rest]
    tiers = listed(f"{tier_name(name)} ({n})" for name, n in zip(names, counts, strict=True))
    text = f"From the real start, {tiers} can be learnt by heart: {_how_to_vary(results, names)}."
    book = f"{_exploit(results, run, names[-1])} shows what a memorised book takes."
    return [Finding("note", f"{text} {book}")]


def _how_to_vary(results: Results, names: list[str]) -> str:
    players = {name: results.roster[name]["player"] for name in names}
    outside = [n for n, player in players.items() if player["kind"] not in _CAN_VARY]
    ours = [tier_name(name) for name in names if name not in outside]
    whom = listed(ours) if outside else "it" if len(ours) == 1 else "each"
    fixes = [f"give {whom} `variety = 8` or more (docs/guides/exploit.md#variety)"] if ours else []
    if outside:
        fixes.append(f"have {listed(map(tier_name, outside))} vary early moves by the seed")
    return ", and ".join(fixes)


def _exploit(results: Results, run: RunRecord, name: str) -> str:
    if run.training or run.calibration or not run.command:
        # Their ladders lie in the run's own folder, whose name a verdict must not depend on.
        return f"On this ladder, `{command_line('exploit', name)}`"
    given = {key: run.arguments.get(key) for key in ("game", "cards", "options", "replace")}
    typed = _as_typed(results, run).get(name, name)
    return f"`{command_line('exploit', typed, ladder=run.arguments.get('path'), **given)}`"


def run_tone(verdict: Verdict, run: RunRecord | None) -> Tone:
    """A calibration that is not as asked is never green."""
    missed = run and run.calibration and run.calibration.unmet
    return "amber" if missed and tone(verdict) == "green" else tone(verdict)

"""What a run's record adds to its verdict: its colour, a note, and the commands to run next.

A *verdict* says whether a ladder of difficulty tiers is proved (*graduated*). A *step* is two
neighbouring tiers: a *wall* if the gap is too large, and *filler* if it is too small. The *real
start* is the game's first position with no random opening, from which a tier may repeat its games.
"""

from ...envs.core import counted
from ..ladders import RunRecord, ladder_command
from ..presentation.wording import listed, tier_name
from ..verdicts import (
    Believability,
    Finding,
    Results,
    Tone,
    Verdict,
    believability_findings,
    by_urgency,
    can_play_on,
    findings,
    further_cap,
    judge_believability,
    placed_headline,
    placing,
    tone,
    worst_step,
)

_ADJUSTABLE = ("table", "network", "teacher", "search")
"""The kinds of player from which `calibrate` can make weaker tiers."""
_CAN_VARY = (*_ADJUSTABLE, "per-board")
"""The kinds of player that take the key `variety`."""
_SUGGESTED_STEP = 70
"""The share, in percent, of the steps into which a wall is advised to be cut."""
_VARIETY_GUIDE = "docs/guides/exploit.md#variety"


def next_steps(verdict: Verdict, run: RunRecord | None) -> list[tuple[str, str]]:
    """Return what to do about a verdict, as a list of (advice, command line) pairs."""
    if run and run.calibration:
        return run.calibration.next_steps
    if mend := _calibrate_command(verdict, run):
        return [("To mend the worst step", mend)]
    if run and run.command and run.training and can_play_on(verdict):
        data = verdict.results.data
        more = further_cap(verdict) if "max_games" in data else None
        asked = {"games": data["games"], "until_decided": True, "max_games": more}
        return [("To play on", ladder_command("tournament", run.arguments, **asked))]
    return []


def _calibrate_command(verdict: Verdict, run: RunRecord | None) -> str:
    """Return the `calibrate` command that mends the worst step of a graduated ladder.

    It is "" if no step needs it, if the top player can't be weakened, if no command names the
    ladder, or if the run retrained a player without making it stronger.
    """
    results, step = verdict.results, worst_step(verdict)
    if not (step and run and run.command and verdict.graduated):
        return ""
    if run.training and run.training.retrain and run.training.retrain.outcome != "stronger":
        return ""  # Nobody should build on a table that isn't going to ship.
    # A wall gets tiers inside it. Filler has no room for any, so the whole ladder is respaced.
    is_wall = step.flag == "wall"
    lowest, highest = (step.lower, step.upper) if is_wall else (results.tiers[0], results.tiers[-1])
    top = results.roster[highest]["player"]
    if top["kind"] not in _ADJUSTABLE and "lever" not in top:
        return ""
    if not is_wall and len(results.tiers) < 3:
        return ""
    named = _names_as_typed(results, run)
    return ladder_command(
        "calibrate",
        run.arguments,
        **{"from": named[lowest], "to": named[highest]},
        **({"step": _SUGGESTED_STEP} if is_wall else {"tiers": len(results.tiers)}),
        boards=None if verdict.boards == ["default"] else verdict.boards,
        # An anchor that was named among --players is not in the ladder that is calibrated.
        anchor=None if run.arguments.get("players") else run.arguments.get("anchor"),
    )


def _names_as_typed(results: Results, run: RunRecord) -> dict[str, str]:
    """Return, for each player's name in the results, how a command would name that player."""
    given = run.arguments
    picked = [
        name for name in results.players if not (given.get("probes") and name.startswith("blend-"))
    ]
    return dict(zip(picked, given.get("players") or picked, strict=False))


def run_findings(
    verdict: Verdict, run: RunRecord | None, may_name_folder: bool = False
) -> list[Finding]:
    """Return the verdict's findings and the run's own notes, most urgent first.

    `may_name_folder` allows commands that hold the path of the run's folder. A page may have those,
    but `verdict.json` must be the same wherever it is written.
    """
    notes = real_start_note(verdict.results, run, may_name_folder)
    if run and run.calibration:
        notes += [Finding("note", text) for text in run.calibration.notes]
    return by_urgency([*notes, *claim_findings(verdict, run)])


def claim_findings(verdict: Verdict, run: RunRecord | None) -> list[Finding]:
    """Return the verdict's own findings, with advice that suits the command that made the run."""
    found = findings(verdict, after_training=bool(run and run.training and not run.calibration))
    sampled = believability_findings(verdict.results, _sampled_believability(verdict, run))
    return by_urgency([*found, *sampled])


def run_believability(verdict: Verdict, run: RunRecord | None) -> list[Believability]:
    """Return how believable each tier is on each board, whether or not the ladder claims it."""
    return verdict.believability or _sampled_believability(verdict, run)


def _sampled_believability(verdict: Verdict, run: RunRecord | None) -> list[Believability]:
    """Return how believable the tiers were in the few games that a run watched without a claim."""
    results = verdict.results
    rows = [
        row
        for row in (run and run.obvious) or ()
        if row["player"] in results.tiers and row["board"] in results.boards
    ]
    return judge_believability(rows, results.claims, results.tiers, results.boards)


def run_placing(verdict: Verdict, run: RunRecord | None) -> str:
    """Return the sentences that place the ladder among known opponents, or "" if it met none."""
    return placing(verdict, run.landmarks if run else ())


def run_headline(verdict: Verdict, run: RunRecord | None) -> str:
    """Return the verdict in one line, followed by where the ladder stands."""
    return placed_headline(verdict, run.landmarks if run else ())


def real_start_note(
    results: Results, run: RunRecord | None, may_name_folder: bool = True
) -> list[Finding]:
    """Return a list of one finding that names the tiers whose games can be learnt by heart.

    The list is empty if there are none. `may_name_folder` is as for `run_findings`.
    """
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
    # The ladder of a training run or a calibration is found through the run's own folder.
    can_exploit = all(results.seating(board).is_duel for board in results.boards)
    if can_exploit and run.command and (may_name_folder or not (run.training or run.calibration)):
        typed = _names_as_typed(results, run).get(names[-1], names[-1])
        exploit = ladder_command("exploit", run.arguments, typed)
        text += f" `{exploit}` shows what a memorised book takes."
    return [Finding("note", text)]


def _how_to_vary(results: Results, names: list[str]) -> str:
    """Return advice on how to make the named tiers play more varied games."""
    players = {name: results.roster[name]["player"] for name in names}
    outside = [n for n, player in players.items() if player["kind"] not in _CAN_VARY]
    varied = [name for name in names if players[name].get("variety")]
    fixed = [name for name in names if name not in (*outside, *varied)]

    def whom(some: list[str]) -> str:
        """Return the names of some of those tiers, or "each" or "it" if they are all of them."""
        return listed(map(tier_name, some)) if some != names else "each" if some[1:] else "it"

    fixes = [f"give {whom(fixed)} `variety = 8` or more ({_VARIETY_GUIDE})"] if fixed else []
    if varied:
        most = max(players[name]["variety"] for name in varied)
        fixes.append(f"give {whom(varied)} more `variety` than {most}, or a temperature")
    if outside:
        fixes.append(f"have {listed(map(tier_name, outside))} vary early moves by the seed")
    return ", and ".join(fixes)


def run_tone(verdict: Verdict, run: RunRecord | None) -> Tone:
    """Return the verdict's colour, but amber rather than green if a calibration missed its aims."""
    missed = run and run.calibration and run.calibration.unmet
    return "amber" if missed and tone(verdict) == "green" else tone(verdict)

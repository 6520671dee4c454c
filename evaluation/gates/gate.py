"""The ladder gate, which checks a ladder against its baseline, or records or accepts changes.

A *baseline* is a committed file of every matchup's result, and of the *claims* that were proved. A
claim is about a *step*, which is two neighbouring tiers: "order" says that the upper is stronger.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...envs.core import InputError
from ...envs.io import prepare_folder
from ..ladders import Ladder, ladder_command
from ..presentation.wording import escape_markdown, listed
from ..running import Arena
from ..verdicts import Verdict, findings, headline, judge, tournament_rounds
from .baseline import (
    Baseline,
    HeldClaim,
    load_baseline,
    make_baseline,
    make_room_for_baseline,
    save_baseline,
)
from .review import Thresholds, accept_players, review_changes
from .summary import broken_claims_block, command_block, problem_blocks

_NO_THRESHOLDS = Thresholds()


class GateOutcome(NamedTuple):
    """Whether the gate passed, and a summary in Markdown."""

    passed: bool
    summary: str


def run_gate(
    ladder: Ladder,
    path: Path,
    arena: Arena,
    *,
    init: bool = False,
    accept: Sequence[str] = (),
    force: bool = False,
    thresholds: Thresholds = _NO_THRESHOLDS,
) -> GateOutcome:
    """Play `ladder`, and check its results against the baseline at `path`.

    `thresholds` say how far a matchup may move and still pass. `init` records a new baseline
    instead, and `accept` records the changes of the named players. Nothing else writes to the file.
    `force` accepts even a change that breaks a claim, and lets `init` move another kind of file
    aside.
    """
    # Check the options and the file before playing any game.
    if init and accept:
        raise InputError("--init records everything, so it does not go with --accept")
    if not all(limit >= 0 for limit in thresholds):
        raise InputError("a threshold can't be negative")
    command = _gate_command(ladder, path, thresholds)
    if not init and not path.exists():
        missing = f"There is no baseline at {escape_markdown(path)}. Record and commit one:"
        return _outcome(False, "failed", missing, command_block(command, init=True))
    if init or accept:
        prepare_folder(path.parent)
    if init:
        make_room_for_baseline(path, "held", force)
    before = None if init else load_baseline(path)

    # Play. How far a cell plays on depends on other players, so only the first round is recorded.
    rounds = list(tournament_rounds(ladder, arena))
    verdict = judge(rounds[-1])
    after, verdict_line = (
        make_baseline(rounds[0], verdict, ladder),
        escape_markdown(headline(verdict)),
    )
    if drift := [escape_markdown(each.text) for each in findings(verdict) if each.kind == "drift"]:
        return _outcome(False, "failed", *drift)

    # With --init, record everything.
    if before is None:
        save_baseline(after, path)
        wrote = f"Wrote {len(after.cells)} cells to {escape_markdown(path)}."
        return _outcome(True, "recorded", wrote, verdict_line)

    # Without --accept, only report the differences.
    review = review_changes(before, after, ladder, thresholds)
    problems = problem_blocks(review, verdict, command)
    if not accept:
        if not review.passed:
            return _outcome(False, "failed", *problems, verdict_line)
        match = f"All {len(after.cells)} cells match the baseline"
        match += " within the thresholds." if any(thresholds) else "."
        return _outcome(True, "passed", match, *problems, verdict_line)

    # With --accept, record the named players, unless that would hide something else.
    updated = accept_players(review, accept)
    if review.setting_changes or review.regressions:
        return _outcome(False, "not accepted", *problems)
    accepted = [name for name in review.player_changes if name in review.covered_by(accept)]
    if not accepted:
        unchanged = f"{listed(map(escape_markdown, accept))} had not changed."
        return _outcome(review.passed, "nothing to accept", unchanged, *problems)
    if removed := review.blocking_removals(accept):
        advice = f"First accept the removal of {listed(map(escape_markdown, removed))}:"
        commands = (command_block(command, accept=name) for name in removed)
        return _outcome(False, "not accepted", advice, *commands)
    failing_claims = review.broken_claims + _unproved_new_steps(before, verdict)
    if failing_claims and not force:
        advice = "Fix the ladder, or add `--force` to accept it as it is."
        return _outcome(False, "not accepted", broken_claims_block(failing_claims, verdict), advice)
    save_baseline(updated, path)
    remaining = problem_blocks(review_changes(updated, after, ladder, thresholds), verdict, command)
    done = f"Accepted {listed(map(escape_markdown, accepted))}."
    return _outcome(True, "accepted", done, *remaining, verdict_line)


def _outcome(passed: bool, title: str, *blocks: str) -> GateOutcome:
    """Return an outcome whose summary is a heading, followed by the `blocks` that aren't empty."""
    return GateOutcome(passed, "\n\n".join([f"## Ladder gate: {title}", *filter(None, blocks)]))


def _gate_command(ladder: Ladder, path: Path, thresholds: Thresholds) -> str:
    """Return the command line that runs this gate again."""
    limits = {f"{name}_threshold": limit or None for name, limit in thresholds._asdict().items()}
    return ladder_command("gate", ladder.origin, **{**ladder.origin, "baseline": path, **limits})


def _unproved_new_steps(before: Baseline, verdict: Verdict) -> list[HeldClaim]:
    """Return the "order" claims that are unproved on steps which the baseline did not have.

    The list is empty if the baseline proved no "order" claim, since then nothing could be lost.
    """
    if not any(claim.claim == "order" for claim in before.held):
        return []
    old_steps = set(pairwise(before.tiers))
    return [
        HeldClaim(step.board, step.lower, step.upper, "order")
        for step, judgement in verdict.deciding
        if judgement.claim == "order" and judgement.status != "holds"
        if (step.lower, step.upper) not in old_steps
    ]

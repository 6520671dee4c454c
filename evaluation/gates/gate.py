"""The `gate` command: checking a ladder, and recording or accepting its changes."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...envs.core import InputError
from ...envs.io import prepare_folder
from ..ladders import Ladder, ladder_command
from ..presentation.wording import listed, markdown
from ..running import Arena
from ..verdicts import Verdict, findings, headline, judge, tournament_rounds
from .baseline import HeldClaim, load_baseline, make_room_for_baseline, save_baseline, snapshot
from .review import Review, Thresholds, accepted, review
from .summary import claims_block, command_block, problem_blocks


class GateOutcome(NamedTuple):
    passed: bool
    summary: str


def _outcome(passed: bool, title: str, *blocks: str) -> GateOutcome:
    return GateOutcome(passed, "\n\n".join([f"## Ladder gate: {title}", *filter(None, blocks)]))


def run_gate(
    ladder: Ladder,
    path: Path,
    arena: Arena,
    *,
    init: bool = False,
    accept: Sequence[str] = (),
    force: bool = False,
    thresholds: Thresholds = Thresholds(),  # noqa: B008
) -> GateOutcome:
    """Check the ladder against the baseline at `path`. Only `init` and `accept` write to it."""
    if init and accept:
        raise InputError("--init records everything, so it does not go with --accept")
    if not all(limit >= 0 for limit in thresholds):
        raise InputError("a threshold can't be negative")
    given = {f"{name}_threshold": limit or None for name, limit in thresholds._asdict().items()}
    words = ladder_command("gate", ladder.origin, **{**ladder.origin, "baseline": path, **given})
    if not init and not path.exists():
        return _outcome(
            False, "failed", f"There is no baseline at {markdown(path)}. Record and commit one:",
            command_block(words, init=True),
        )  # fmt: skip
    if init or accept:
        prepare_folder(path.parent)
    if init:
        make_room_for_baseline(path, "held", force)
    before = None if init else load_baseline(path)
    # How far a cell plays on depends on other players, so only the first round is held to.
    rounds = list(tournament_rounds(ladder, arena))
    verdict = judge(rounds[-1])
    after, state = snapshot(rounds[0], verdict, ladder), markdown(headline(verdict))
    if drift := [markdown(f.text) for f in findings(verdict) if f.kind == "drift"]:
        return _outcome(False, "failed", *drift)
    if before is None:
        save_baseline(after, path)
        return _outcome(
            True, "recorded", f"Wrote {len(after.cells)} cells to {markdown(path)}.", state
        )
    found = review(before, after, ladder, thresholds)
    if accept:
        updated = accepted(found, accept)
        if found.settings or found.regressions:
            return _outcome(False, "not accepted", *problem_blocks(found, verdict, words))
        names = [name for name in found.changed if name in found.covered(accept)]
        if not names:
            same = f"{listed(map(markdown, accept))} had not changed."
            return _outcome(
                found.passed, "nothing to accept", same, *problem_blocks(found, verdict, words)
            )
        proved = [claim for claim in before.held if claim.claim == "order"]
        unproved = _unproved_steps(found, verdict) if proved else []
        if (found.broken or unproved) and not force:
            return _outcome(
                False, "not accepted", claims_block(found.broken + unproved, verdict),
                "Fix the ladder, or add `--force` to accept it as it is.",
            )  # fmt: skip
        save_baseline(updated, path)
        done = f"Accepted {listed(map(markdown, names))}."
        rest = review(updated, after, ladder, thresholds)
        return _outcome(True, "accepted", done, *problem_blocks(rest, verdict, words), state)
    if found.passed:
        same = f"All {len(after.cells)} cells match the baseline"
        same += " within the thresholds." if any(thresholds) else "."
        return _outcome(True, "passed", same, *problem_blocks(found, verdict, words), state)
    return _outcome(False, "failed", *problem_blocks(found, verdict, words), state)


def _unproved_steps(found: Review, verdict: Verdict) -> list[HeldClaim]:
    """Steps that a new or removed tier made, in a ladder that was in order, and that are not."""
    tiers = [name for name, entry in found.before.players.items() if not entry.probe]
    known = set(pairwise(tiers))
    return [
        HeldClaim(step.board, step.lower, step.upper, "order")
        for step, judgement in verdict.deciding
        if judgement.claim == "order" and judgement.status != "holds"
        if (step.lower, step.upper) not in known
    ]

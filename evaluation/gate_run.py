"""The `gate` command's work, and its summary in Markdown for a pull request."""

import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..agents.files import prepare_folder
from ..envs.errors import InputError
from ..envs.text import read_bytes
from .arena import Arena
from .baseline import Claim, load_baseline, save_baseline, snapshot
from .findings import findings, headline
from .gate import Key, Review, Thresholds, accepted, review
from .ladder import Ladder
from .run_record import flags
from .tournament import play_tournament
from .verdict import Verdict, judge
from .wording import listed, markdown, signed

_MOST_ROWS = 12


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
    given = {key: value for key, value in ladder.origin.items() if key != "path"}
    words = ["ladderproof", "gate", *filter(None, [ladder.origin.get("path")])]
    words += flags(given | {"baseline": path})
    if not init and not path.exists():
        return _outcome(
            False, "failed", f"There is no baseline at {markdown(path)}. Record and commit one:",
            _command(words, "--init"),
        )  # fmt: skip
    if init or accept:
        prepare_folder(path.parent)
    if init and not force and path.is_file() and b'"held"' not in (read_bytes(path) or b'"held"'):
        raise InputError(f"{path}: is not a ladder's baseline; add --force to replace it anyway")
    before = None if init else load_baseline(path)
    verdict = judge(play_tournament(ladder, arena))
    after, state = snapshot(verdict, ladder), markdown(headline(verdict))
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
            return _outcome(False, "not accepted", *_problems(found, verdict, words))
        names = [name for name in found.changed if name in found.covered(accept)]
        if not names:
            same = f"{listed(map(markdown, accept))} had not changed."
            return _outcome(
                found.passed, "nothing to accept", same, *_problems(found, verdict, words)
            )
        proved = [claim for claim in before.held if claim.claim == "order"]
        unproved = _unproved_steps(found, verdict) if proved else []
        if (found.broken or unproved) and not force:
            return _outcome(
                False, "not accepted", _claims(found.broken + unproved, verdict),
                "Fix the ladder, or add `--force` to accept it as it is.",
            )  # fmt: skip
        save_baseline(updated, path)
        done = f"Accepted {listed(map(markdown, names))}."
        rest = review(updated, after, ladder, thresholds)
        return _outcome(True, "accepted", done, *_problems(rest, verdict, words), state)
    if found.passed:
        same = f"All {len(after.cells)} cells match the baseline"
        same += " within the thresholds." if any(thresholds) else "."
        return _outcome(True, "passed", same, *_problems(found, verdict, words), state)
    return _outcome(False, "failed", *_problems(found, verdict, words), state)


def _unproved_steps(found: Review, verdict: Verdict) -> list[Claim]:
    """Steps that a new or removed tier made, in a ladder that was in order, and that are not."""
    tiers = [name for name, entry in found.before.players.items() if not entry.probe]
    known = set(pairwise(tiers))
    return [
        Claim(step.board, step.lower, step.upper, "order")
        for step, judgement in verdict.deciding
        if judgement.claim == "order" and judgement.status != "holds"
        if (step.lower, step.upper) not in known
    ]


def _command(words: Sequence[str], *more: str) -> str:
    # Indented, since a name could close a fence.
    return "    " + shlex.join([*words, *more])


def _claims(claims: Sequence[Claim], verdict: Verdict) -> str:
    boards: dict[tuple[str, str, str], list[str]] = {}
    for board, *step in claims:
        boards.setdefault(tuple(step), []).append(verdict.results.board_name(board))  # pyright: ignore
    lines = [
        markdown(f"- {lower} to {upper}: {claim}, on {listed(names)}")
        for (lower, upper, claim), names in boards.items()
    ]
    return "### Claims that no longer hold\n\n" + "\n".join(lines) if lines else ""


def _cells(keys: Sequence[Key], found: Review, verdict: Verdict) -> str:
    def size(key: Key) -> float:
        old = found.before.cells.get(key)
        return abs(found.after.cells[key].mean_diff - old.mean_diff) if old else 0

    lines = ["| board | first | second | wins-draws-losses | score difference |", "|---" * 5 + "|"]
    for key in sorted(keys, key=size, reverse=True)[:_MOST_ROWS]:
        pair = found.before.cells.get(key), found.after.cells[key]
        counts = " → ".join("{}-{}-{}".format(*cell) if cell else "none" for cell in pair)
        diffs = " → ".join(signed(cell.mean_diff, 2) if cell else "none" for cell in pair)
        names = map(markdown, [verdict.results.board_name(key[0]), *key[1:]])
        lines.append(f"| {' | '.join([*names, counts, diffs])} |")
    if len(keys) > _MOST_ROWS:
        lines.append(f"\nAnd {len(keys) - _MOST_ROWS} smaller moves.")
    return "\n".join(lines) if keys else ""


def _problems(found: Review, verdict: Verdict, words: Sequence[str]) -> list[str]:
    again = "Accepting a player never covers this. If it is intended, record everything again:"
    if found.settings:
        rules = any(line.startswith("game_") for line in found.settings)
        title = "Regression: the game's rules changed" if rules else "The settings changed"
        lines = "\n".join(f"- {markdown(line)}" for line in found.settings)
        return [f"### {title}", lines, again, _command(words, "--init")]
    blocks, regressions = [], found.regressions
    if regressions:
        blocks += [
            f"### Regression: {len(regressions)} cells moved between unchanged players",
            "The game's rules, the engine or the seeding changed.",
            _cells(regressions, found, verdict),
            again,
            _command(words, "--init"),
        ]
    unexplained = set(regressions)
    intended = [key for key in found.moved if key not in unexplained]
    for name, change in found.changed.items():
        if name in found.follows:
            continue
        covered = found.covered([name])
        blends = [other for other in found.follows if other in covered]
        keys = [key for key in intended if not covered.isdisjoint(key[1:])]
        what = {
            "changed": f"changed: {len(keys)} cells moved",
            "new": "is new",
            "removed": "was removed",
            "moved": "has another place in the ladder",
        }[change]
        also = f" (this covers {listed(map(markdown, blends))} too)" if blends else ""
        blocks += [f"### {markdown(name)} {what}", _cells(keys, found, verdict)]
        blocks += [
            f"If that is intended, accept it{also}:",
            _command(words, *flags({"accept": name})),
        ]
    return [*blocks, _claims(found.broken, verdict)]

"""Comparing a ladder with its baseline. Only a changed player's cells are meant to move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...envs.core import Board, InputError, unknown
from ..ladders import Ladder
from ..running import differences
from .baseline import Baseline, BaselineCell, BaselinePlayer, HeldClaim

Key = tuple[Board, str, str]
_UNSETTLED = "unsettled"


class Thresholds(NamedTuple):
    """How far a cell may move and still pass."""

    win_rate: float = 0
    """In percentage points, for either side."""
    score_diff: float = 0


@dataclass(frozen=True)
class Review:
    before: Baseline
    after: Baseline
    settings: list[str]
    """How the two runs' settings differ."""
    changed: dict[str, str]
    """By player: changed, new, removed or moved."""
    follows: dict[str, tuple[str, ...]]
    """Blends that changed only because these players did."""
    moved: list[Key]
    broken: list[HeldClaim]
    edits: list[str]
    """The parts of the game that behave differently: its rules, its observations, features."""
    regressions: list[Key]
    """Cells that moved, and not because their players changed, wherever those now stand."""
    unsure: list[str]
    """Changed players that a change to the game would explain as well, for all that we know."""

    def covered(self, names: Sequence[str]) -> set[str]:
        """Those of these players that changed, and the blends whose change is all theirs."""
        covered = self.changed.keys() & names
        while more := {n for n, ends in self.follows.items() if covered.issuperset(ends)} - covered:
            covered |= more
        return covered

    @property
    def passed(self) -> bool:
        reshaped = any(change != "changed" for change in self.changed.values())
        return not (self.settings or self.moved or self.broken or reshaped)


def _has_moved(before: BaselineCell | None, after: BaselineCell, thresholds: Thresholds) -> bool:
    if before is None:
        return True
    games = after.wins + after.draws + after.losses
    rate = 100 * max(abs(after.wins - before.wins), abs(after.losses - before.losses)) / games
    return (
        rate > thresholds.win_rate
        or abs(after.mean_diff - before.mean_diff) > thresholds.score_diff
    )


def review(before: Baseline, after: Baseline, ladder: Ladder, thresholds: Thresholds) -> Review:
    old, new = before.players, after.players
    orders = ([name for name in one if name in other] for one, other in ((old, new), (new, old)))
    shuffled = {a for a, b in zip(*orders, strict=True) if a != b}
    changed = {name: "removed" for name in old if name not in new}
    edits = [
        part for part, now in after.behaviour.items() if before.behaviour.get(part, now) != now
    ]
    sampled = [name for name, player in ladder.players.items() if player.fingerprint_is_sampled]
    same = {name for name in new if name in old and new[name].fingerprint == old[name].fingerprint}
    if edits:  # Their fingerprints were taken on other positions, and say nothing about them.
        same |= old.keys() & sampled
    for name, entry in new.items():
        if name not in old:
            changed[name] = "new"
        elif entry.probe != old[name].probe or name in shuffled:
            changed[name] = "moved"
        elif name not in same:
            changed[name] = "changed"
    follows = {
        e.name: ends
        for e in ladder.entrants
        if e.name in changed and e.name in old and old[e.name][1:] == new[e.name][1:]
        if (ends := tuple(end for end in e.made_from if end in changed))
    }
    moved = [
        key
        for key, cell in after.cells.items()
        if key[1] in old and key[2] in old and _has_moved(before.cells.get(key), cell, thresholds)
    ]
    tiers = [name for name, entry in new.items() if not entry.probe]
    # A claim about a step that no longer exists is not broken, unless its tiers swapped places.
    broken = [
        claim
        for claim in before.held
        if claim not in after.held and claim.lower in tiers and claim.upper in tiers
        if tiers.index(claim.upper) - tiers.index(claim.lower) <= 1
    ]
    settings = differences(before.settings, after.settings)
    regressions = [key for key in moved if "rules" in edits or same.issuperset(key[1:])]
    unsure = [] if before.behaviour else [n for n in sampled if changed.get(n) == "changed"]
    found = settings, changed, follows, moved, broken, edits, regressions, unsure
    return Review(before, after, *found)


def accepted(found: Review, names: Sequence[str]) -> Baseline:
    """The baseline with these players' rows and columns brought up to date, and no other cell."""
    before, after = found.before, found.after
    for name in names:
        if name not in before.players and name not in after.players:
            raise InputError(f"--accept: {unknown('player', name, after.players)}")
    covered = found.covered(names)
    waiting = found.changed.keys() - covered
    players: dict[str, BaselinePlayer] = {}
    for name in {**after.players, **before.players}:
        entry = (after if name in covered else before).players.get(name)
        if entry and name in waiting and covered:
            # Its cells against the accepted players now show the unaccepted change, so it must
            # be accepted even if that change is undone.
            entry = entry._replace(fingerprint=_UNSETTLED)
        if entry:
            players[name] = entry
    cells = {
        key: cell if covered & set(key[1:]) else before.cells.get(key, cell)
        for key, cell in after.cells.items()
        if players.keys() >= set(key[1:])
    }
    kept = [claim for claim in before.held if waiting & {claim.lower, claim.upper}]
    held = [claim for claim in after.held if not waiting & {claim.lower, claim.upper}]
    return replace(
        before, players=players, cells=cells, held=held + kept, behaviour=after.behaviour
    )

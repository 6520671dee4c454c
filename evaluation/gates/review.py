"""Comparing a ladder with its baseline, and accepting the changes that were meant.

A *baseline* records the result of each *cell*, or matchup, and the claims that were proved about
each *step*, or pair of neighbouring tiers. A *blend* is a player that is mixed from two others, its
*ends*, and its *recipe* is their names and the amount.

Only the cells of a player that changed are expected to move. Any other move is a regression.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ...envs.core import InputError, unknown
from ..ladders import Ladder
from ..running import differences
from .baseline import Baseline, BaselineCell, BaselinePlayer, CellKey, HeldClaim

PlayerChange = Literal["changed", "new", "removed", "moved"]
"""A player has "changed" if it plays differently, and "moved" if it has another place."""

_UNSETTLED = "unsettled"
"""This fingerprint matches no player, so a player that has it must be accepted again."""


class Thresholds(NamedTuple):
    """How far a cell may move and still pass."""

    win_rate: float = 0
    """This is in percentage points, and applies to each side's win rate."""
    score_diff: float = 0
    """This is in the game's points, and applies to the mean score difference."""


@dataclass(frozen=True)
class Review:
    """Every difference between the committed baseline, `before`, and today's results, `after`."""

    before: Baseline
    after: Baseline
    setting_changes: list[str]
    """There is a phrase for each setting that differs."""
    player_changes: dict[str, PlayerChange]
    dependent_blends: dict[str, tuple[str, ...]]
    """These blends changed only because their ends did. Each is given with its changed ends."""
    moved_cells: list[CellKey]
    broken_claims: list[HeldClaim]
    game_changes: list[str]
    """These parts of the game behave differently: its rules, its observations, or features."""
    regressions: list[CellKey]
    """These cells moved, and no change in how their players play explains it."""
    doubtful_players: list[str]
    """These players seem changed, but an unrecorded change to the game would look the same."""

    def covered_by(self, names: Sequence[str]) -> set[str]:
        """Return the players that accepting `names` would accept.

        Those are the named players that changed, and the blends that changed only with them.
        """
        covered = self.player_changes.keys() & names
        while True:
            blends = {name for name, ends in self.dependent_blends.items() if covered >= set(ends)}
            if blends <= covered:
                return covered
            covered |= blends

    def blocking_removals(self, names: Sequence[str]) -> list[str]:
        """Return the removed players that have to be accepted before `names` can be.

        A baseline has a cell for every pair of its players. A new player never met a removed one,
        so the two can't both be in it.
        """
        changes, covered = self.player_changes, self.covered_by(names)
        if not any(changes[name] == "new" for name in covered):
            return []
        return [name for name in changes if changes[name] == "removed" and name not in covered]

    @property
    def passed(self) -> bool:
        """Return whether the gate passes: no setting, cell, claim or player's place has changed.

        A player that plays differently still passes if none of its cells moved.
        """
        is_reshaped = any(change != "changed" for change in self.player_changes.values())
        return not (self.setting_changes or self.moved_cells or self.broken_claims or is_reshaped)


def review_changes(
    before: Baseline, after: Baseline, ladder: Ladder, thresholds: Thresholds
) -> Review:
    """Compare the committed baseline `before` with `after`, which `ladder` has just produced."""
    old, new = before.players, after.players

    # Find what changed in the game, and which players still play as they did.
    game_changes = [
        part for part, now in after.behaviour.items() if before.behaviour.get(part, now) != now
    ]
    sampled = [name for name, player in ladder.players.items() if player.fingerprint_is_sampled]
    same = {name for name in new if name in old and new[name].fingerprint == old[name].fingerprint}
    if game_changes:
        # A sampled fingerprint now comes from other positions, so it says nothing of its player.
        same |= old.keys() & sampled
    player_changes = _player_changes(before, after, same)
    doubtful = [name for name in sampled if player_changes.get(name) == "changed"]

    # Find the cells that moved, and those among them that no player's change explains.
    moved_cells = [
        key
        for key, cell in after.cells.items()
        if key.players <= old.keys() and _has_moved(before.cells.get(key), cell, thresholds)
    ]
    regressions = [key for key in moved_cells if "rules" in game_changes or key.players <= same]

    return Review(
        before=before,
        after=after,
        setting_changes=differences(before.settings, after.settings),
        player_changes=player_changes,
        dependent_blends=_dependent_blends(before, after, ladder, player_changes.keys()),
        moved_cells=moved_cells,
        broken_claims=_broken_claims(before, after),
        game_changes=game_changes,
        regressions=regressions,
        doubtful_players=[] if before.behaviour else doubtful,
    )


def _player_changes(before: Baseline, after: Baseline, same: Set[str]) -> dict[str, PlayerChange]:
    """Return how each player differs, if it does. Those in `same` still play as they did."""
    old, new = before.players, after.players
    old_order = [name for name in old if name in new]
    new_order = [name for name in new if name in old]
    reordered = {then for then, now in zip(old_order, new_order, strict=True) if then != now}
    changes: dict[str, PlayerChange] = {name: "removed" for name in old if name not in new}
    for name, player in new.items():
        if name not in old:
            changes[name] = "new"
        elif player.probe != old[name].probe or name in reordered:
            changes[name] = "moved"
        elif name not in same:
            changes[name] = "changed"
    return changes


def _dependent_blends(
    before: Baseline, after: Baseline, ladder: Ladder, changed: Set[str]
) -> dict[str, tuple[str, ...]]:
    """Return the blends whose recipe is the same but whose ends have `changed`, with those ends."""
    blends = {}
    for entrant in ladder.entrants:
        old, new = before.players.get(entrant.name), after.players[entrant.name]
        is_defined_alike = old and (old.probe, old.recipe) == (new.probe, new.recipe)
        changed_ends = tuple(end for end in entrant.made_from if end in changed)
        if entrant.name in changed and is_defined_alike and changed_ends:
            blends[entrant.name] = changed_ends
    return blends


def _has_moved(before: BaselineCell | None, after: BaselineCell, thresholds: Thresholds) -> bool:
    """Return whether a cell is new, or has moved by more than the thresholds."""
    if before is None:
        return True
    games_moved = max(abs(after.wins - before.wins), abs(after.losses - before.losses))
    return (
        100 * games_moved / after.games > thresholds.win_rate
        or abs(after.mean_diff - before.mean_diff) > thresholds.score_diff
    )


def _broken_claims(before: Baseline, after: Baseline) -> list[HeldClaim]:
    """Return the claims that held before and don't now.

    A claim about a step that no longer exists is not broken, unless its tiers swapped places.
    """
    tiers = after.tiers
    return [
        claim
        for claim in before.held
        if claim not in after.held and claim.lower in tiers and claim.upper in tiers
        if tiers.index(claim.upper) - tiers.index(claim.lower) <= 1
    ]


def accept_players(review: Review, names: Sequence[str]) -> Baseline:
    """Return the old baseline with the cells and claims of the players `names` brought up to date.

    Blends that changed only with them are accepted too. Any other changed player is marked as still
    to be accepted. Nothing is written. Raise `InputError` for an unknown name.
    """
    before, after = review.before, review.after
    for name in names:
        if name not in before.players and name not in after.players:
            raise InputError(f"--accept: {unknown('player', name, after.players)}")
    accepted = review.covered_by(names)
    unaccepted = review.player_changes.keys() - accepted

    players: dict[str, BaselinePlayer] = {}
    for name in {**after.players, **before.players}:
        player = (after if name in accepted else before).players.get(name)
        if player and name in unaccepted and accepted:
            # Its cells against the accepted players now show the unaccepted change, so it must
            # be accepted even if that change is undone.
            player = player._replace(fingerprint=_UNSETTLED)
        if player:
            players[name] = player
    cells = {
        key: cell if accepted & key.players else before.cells.get(key, cell)
        for key, cell in after.cells.items()
    }
    # A removed player keeps its old cells until its removal is accepted.
    cells |= {key: cell for key, cell in before.cells.items() if key not in cells}
    cells = {key: cell for key, cell in cells.items() if key.players <= players.keys()}
    held = [claim for claim in after.held if not unaccepted & claim.players]
    held += [claim for claim in before.held if unaccepted & claim.players]
    return replace(before, players=players, cells=cells, held=held, behaviour=after.behaviour)

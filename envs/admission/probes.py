"""Finding who can see a part of a state, by swapping in another game's value for it.

A *part* is one field or item of a state, such as `deck` or `hands[1]`. A *probe* takes an exact
copy of a position, and gives it one part of another game's position, the *donor*. If the *mover*,
who is the seat to move, is shown the same as before, it can't see that part. If play then goes
otherwise, the part matters.

Both positions come from one *stage*: a group of positions from random games, all with the same ply
and the same mover. The mover's *inputs* are all that its player reads, such as the observation.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ..core import InputError, State, draw
from .outside_game import StallError
from .parts import StoredPart
from .player_inputs import PlayerInputs, observation_of, player_inputs
from .sample import GameSample, Playout, SampledPosition, helps_and_hurts, random_playout
from .stored_data.tree import MISSING, quoted, varies
from .wording import InputName

_PROBES_IN_A_STAGE = 4
_FEWEST_PROBES = 2
"""Fewer than this in a stage don't show that a part is unseen there."""
_PLAYOUTS_FOR_EACH_PROBE = 16
_PLIES_FOR_EACH_PART = 2000


@dataclass(frozen=True)
class Probe:
    """What changed when one position took one part from a donor."""

    part: StoredPart
    position: SampledPosition
    donor: SampledPosition
    inputs_before: PlayerInputs
    """These are the mover's inputs in an exact copy that has not been changed."""
    inputs_after: PlayerInputs
    noticed_by: list[int]
    """These are the seats, other than the mover, whose observations changed."""
    changes_scores: bool
    changes_render: bool

    @property
    def changed_inputs(self) -> list[InputName]:
        """Return the names of the mover's inputs that the probe changed."""
        return self.inputs_before.differences(self.inputs_after)

    @property
    def description(self) -> str:
        """Return the position, the part, and its old and new values, in words for a message."""
        old, new = (quoted(self.part.value(each)) for each in (self.position, self.donor))
        return f"{self.position.where}, we changed {self.part.name} from {old} to {new}"


class _Appearance(NamedTuple):
    """All that a state shows to anyone, which a probe compares before and after its change."""

    mover_inputs: PlayerInputs
    other_observations: dict[int, Any]
    scores: tuple[float, ...]
    render: str


class Prober:
    """A runner of probes on one sample of random games, which remembers each result."""

    def __init__(self, sample: GameSample, render_counts_as_seen: bool) -> None:
        """Prepare to probe the positions in `sample`.

        With `render_counts_as_seen`, a change in the text of `render` counts as seen by the mover.
        """
        self.sample, self.game, self._render_counts_as_seen = (
            sample,
            sample.game,
            render_counts_as_seen,
        )
        self._probe, self._unchanged = cache(self._run_probe), cache(self._appearance_unchanged)
        self._gave_up = False

    def probes(self, part: StoredPart, stage: list[SampledPosition]) -> Iterator[Probe]:
        """Yield a few probes of the part in one stage. Each is run only when it is asked for."""
        probes = (
            self._probe(part, position, donor)
            for position, donor in _positions_with_donors(part, stage)
        )
        return filter(None, probes)

    def is_seen(self, probe: Probe) -> bool:
        """Return whether the probe changed the mover's observation or legal actions.

        A change in the rendered text counts too, if `render_counts_as_seen` was set.
        """
        shown = {"observation", "legal_actions"} & set(probe.changed_inputs)
        return bool(shown) or (self._render_counts_as_seen and probe.changes_render)

    def unseen_in(self, part: StoredPart, stage: list[SampledPosition]) -> list[Probe]:
        """Return the probes of the part in a stage, if they show that the mover can't see it there.

        Return [] if the mover sees any of them, or if fewer than `_FEWEST_PROBES` could be run.
        """
        if part.is_observed_by(stage[0].seat):
            return []
        unseen = []
        for probe in self.probes(part, stage):
            if self.is_seen(probe):
                return []
            unseen.append(probe)
        return unseen if len(unseen) >= _FEWEST_PROBES else []

    def _appearance(self, state: State, position: SampledPosition) -> _Appearance:
        """Return all that `state`, which is a copy of the position, shows to any seat."""
        mover = position.seat
        return _Appearance(
            other_observations={seat: observation_of(state, seat) for seat in position.other_seats},
            mover_inputs=player_inputs(self.game, state, mover),
            scores=state.scores(),
            render=state.render(mover),
        )

    def _appearance_unchanged(self, position: SampledPosition) -> _Appearance:
        """Return what an unchanged copy of the position shows, as the baseline for its probes.

        The position itself would not do, since copying alone can reorder a set.
        """
        return self._appearance(position.state.with_part_of(position.state, ()), position)

    def _run_probe(
        self, part: StoredPart, position: SampledPosition, donor: SampledPosition
    ) -> Probe | None:
        """Give a copy of the position the donor's part, and return what that changed.

        Return None if the rules fail on the changed state, or if they have stalled on an earlier
        one.
        """
        if self._gave_up:
            return None
        try:
            before = self._unchanged(position)
            mixture = position.state.with_part_of(donor.state, part.path)
            after = self._appearance(mixture, position)
        except InputError as error:
            self._give_up_if_stalled(error)
            return None
        return Probe(
            part,
            position,
            donor,
            inputs_before=before.mover_inputs,
            inputs_after=after.mover_inputs,
            noticed_by=[
                seat
                for seat, seen in before.other_observations.items()
                if seen != after.other_observations[seat]
            ],
            changes_scores=before.scores != after.scores,
            changes_render=before.render != after.render,
        )

    def _give_up_if_stalled(self, error: InputError) -> None:
        """Turn off all further probes if `error` is a timeout, since each costs a long wait."""
        self._gave_up |= isinstance(error, StallError)

    def find_one_that_changes_play(self, probes: list[Probe]) -> Probe | None:
        """Return one of the probes whose change alters how a random playout goes, or None.

        The playouts with and without the change have the same seed. A change that makes the rules
        fail counts as altering play.
        """
        for probe, pair in self._playout_pairs(probes):
            if pair is None or varies(pair):
                return probe
        return None

    def find_one_that_changes_best_move(self, probes: list[Probe]) -> Probe | None:
        """Return a probe whose change helps the mover in one playout and hurts it in another.

        The change's worth then depends on the moves, so a player who knew the part could choose
        better. Return None if there is no such probe.
        """
        playouts: dict[int, list[tuple[Playout, Playout]]] = {id(probe): [] for probe in probes}
        for probe, pair in self._playout_pairs(probes):
            playouts[id(probe)] += filter(None, [pair])
            if helps_and_hurts(playouts[id(probe)], self.game.seating, probe.position.seat):
                return probe
        return None

    def _playout_pairs(
        self, probes: list[Probe]
    ) -> Iterator[tuple[Probe, tuple[Playout, Playout] | None]]:
        """Yield `(probe, (playout without its change, playout with it))`, several times for each.

        Both are random playouts of search copies with one seed. The pair is None where the rules
        failed only with the change. This stops early after about `_PLIES_FOR_EACH_PART` plies in
        all.
        """
        plies = 0
        for trial in range(_PLAYOUTS_FOR_EACH_PROBE):
            for probe in probes:
                if plies >= _PLIES_FOR_EACH_PART or self._gave_up:
                    return
                state, seed = probe.position.state, draw(probe.position.seed, -1 - trial)
                unchanged = random_playout(state.search_copy(seed).with_part_of(state, ()), seed)
                plies += 2 * len(unchanged)
                try:
                    mixed = state.search_copy(seed).with_part_of(probe.donor.state, probe.part.path)
                    playouts = unchanged, random_playout(mixed, seed)
                except InputError as error:
                    self._give_up_if_stalled(error)
                    playouts = None
                yield probe, playouts


def _positions_with_donors(
    part: StoredPart, stage: list[SampledPosition]
) -> list[tuple[SampledPosition, SampledPosition]]:
    """Return a few positions, each with a donor whose part has the same size but differs."""
    stage = [position for position in stage if part.value(position) is not MISSING]
    pairs = []
    for index, position in enumerate(stage):
        donors = (
            donor
            for donor in stage[index + 1 :] + stage[:index]
            if part.size(donor) == part.size(position) and part.value(donor) != part.value(position)
        )
        if donor := next(donors, None):
            pairs.append((position, donor))
    return pairs[:_PROBES_IN_A_STAGE]

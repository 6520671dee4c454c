"""Finding who can see a part of a state, by swapping in another game's value for it.

Two games rarely happen to look alike, so admission makes them so: it takes an exact copy of a
position, and gives it one part of another game at the same ply, the *donor*. If the seat to move
is shown the same as before, it can't see that part. If play then goes otherwise, the part matters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from ..core import InputError, State, draw
from .parts import StoredPart
from .sample import Future, GameSample, SampledPosition, favours_both_ways, future_of
from .sight import SeatSight, observation_of, sight_of
from .stored_data.tree import MISSING, quoted
from .wording import Reading

_PROBES_IN_A_STAGE = 4
_FEWEST_PROBES = 2
"""Fewer than this in a stage don't show that a part is unseen there."""
_LINES_FOR_EACH_PROBE = 16
_PLIES_FOR_EACH_PART = 2000


@dataclass(frozen=True)
class Probe:
    """What changed when one position took one part from a donor."""

    part: StoredPart
    position: SampledPosition
    donor: SampledPosition
    sights: tuple[SeatSight, SeatSight]
    """The mover's, before and after."""
    changes_other_observation: bool
    changes_scores: bool
    changes_render: bool

    @property
    def readings(self) -> list[Reading]:
        """What the mover reads differently."""
        return self.sights[0].differences(self.sights[1])

    @property
    def swap(self) -> str:
        """The experiment in words, to begin a message's evidence."""
        old, new = (quoted(self.part.value(each)) for each in (self.position, self.donor))
        return f"{self.position.where}, we changed {self.part.name} from {old} to {new}"


class Prober:
    """Runs probes on a sample, each only once."""

    def __init__(self, sample: GameSample, render_is_a_view: bool) -> None:
        """`render_is_a_view` says that what `render` shows counts as seen by the seat to move."""
        self.sample, self.game, self._render_is_a_view = sample, sample.game, render_is_a_view
        self._probe, self._unchanged = cache(self._run_probe), cache(self._look_unchanged)
        self._gave_up = False

    def probes(self, part: StoredPart, stage: list[SampledPosition]) -> Iterator[Probe]:
        """A few probes of one stage, run as they are asked for."""
        probes = (self._probe(part, position, donor) for position, donor in _pairs(part, stage))
        return filter(None, probes)

    def is_seen(self, probe: Probe) -> bool:
        """Whether the seat to move is openly shown the change."""
        shown = {"observation", "legal_actions"} & set(probe.readings)
        return bool(shown) or (self._render_is_a_view and probe.changes_render)

    def unseen_in(self, part: StoredPart, stage: list[SampledPosition]) -> list[Probe]:
        """The probes of a stage, if the seat to move sees none of them. Otherwise nothing."""
        if part.is_observed_by(stage[0].seat):
            return []
        unseen = []
        for probe in self.probes(part, stage):
            if self.is_seen(probe):
                return []
            unseen.append(probe)
        return unseen if len(unseen) >= _FEWEST_PROBES else []

    def _look(self, state: State, seat: int) -> tuple[SeatSight, object, object, str]:
        other_observation = observation_of(state, 1 - seat)
        return (
            sight_of(self.game, state, seat),
            other_observation,
            state.scores(),
            state.render(seat),
        )

    def _look_unchanged(self, position: SampledPosition) -> tuple[SeatSight, object, object, str]:
        """Of an exact copy, since copying alone can change the order of a set."""
        return self._look(position.state.with_part_of(position.state, ()), position.seat)

    def _run_probe(
        self, part: StoredPart, position: SampledPosition, donor: SampledPosition
    ) -> Probe | None:
        """None if the rules can't make sense of such a mixture."""
        if self._gave_up:
            return None
        try:
            before = self._unchanged(position)
            after = self._look(position.state.with_part_of(donor.state, part.path), position.seat)
        except InputError as error:
            self._note_failure(error)
            return None
        changes = (old != new for old, new in zip(before[1:], after[1:], strict=True))
        return Probe(part, position, donor, (before[0], after[0]), *changes)

    def _note_failure(self, error: InputError) -> None:
        """A mixture may send the rules into an endless loop, which we can afford only once."""
        self._gave_up |= "has run for too long" in str(error)

    def changes_play(self, probes: list[Probe]) -> Probe | None:
        """A probe after which the same moves and dice can give another game, if there is one."""
        for probe, futures in self._futures(probes):
            if futures is None or futures[0] != futures[1]:
                return probe
        return None

    def changes_the_best_move(self, probes: list[Probe]) -> Probe | None:
        """A probe that is good news in one line of play and bad in another, if there is one."""
        futures: dict[int, list[tuple[Future, Future]]] = {id(probe): [] for probe in probes}
        for probe, pair in self._futures(probes):
            futures[id(probe)] += filter(None, [pair])
            if favours_both_ways(futures[id(probe)]):
                return probe
        return None

    def _futures(self, probes: list[Probe]) -> Iterator[tuple[Probe, tuple[Future, Future] | None]]:
        """Random games in a search copy, without the probe's change and with it.

        They are None where the rules failed only with the change.
        """
        plies = 0
        for line in range(_LINES_FOR_EACH_PROBE):
            for probe in probes:
                if plies >= _PLIES_FOR_EACH_PART or self._gave_up:
                    return
                state, seed = probe.position.state, draw(probe.position.seed, -1 - line)
                plain = future_of(state.search_copy(seed).with_part_of(state, ()), seed)
                plies += 2 * len(plain)
                try:
                    mixed = state.search_copy(seed).with_part_of(probe.donor.state, probe.part.path)
                    futures = plain, future_of(mixed, seed)
                except InputError as error:
                    self._note_failure(error)
                    futures = None
                yield probe, futures


def _pairs(
    part: StoredPart, stage: list[SampledPosition]
) -> list[tuple[SampledPosition, SampledPosition]]:
    """Positions of a stage, each with a donor whose part is as large but not the same."""
    stage = [position for position in stage if part.value(position) is not MISSING]
    pairs = []
    for place, position in enumerate(stage):
        donors = (
            donor
            for donor in stage[place + 1 :] + stage[:place]
            if part.size(donor) == part.size(position) and part.value(donor) != part.value(position)
        )
        if donor := next(donors, None):
            pairs.append((position, donor))
    return pairs[:_PROBES_IN_A_STAGE]

"""The random games and positions that admission's experiments share. The same on every run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from typing import Any

from ..core import InputError, State, derive, draw, outline, random_walk
from .outside_game import OutsideGame
from .sight import SeatSight, sight_of
from .stored_data.tree import DataPath, text_of_data, walk

Future = list[tuple[Any, ...]]
"""The `outline` of each position in a game, from some ply on."""

_HISTORY_PLIES, _HISTORY_GAMES = 400, 10
"""Whole games are followed until either of these is reached."""
_OPENING_PLIES = 4
"""Positions are taken at each of the first plies, and then at plies spread over the game."""
_LATER_STAGES = 6
_STAGE_PLIES = 250
"""The plies of all of a later stage's games, within the next two limits on their number."""
_FEWEST_GAMES, _MOST_GAMES = 5, 12
_MANY_GAMES, _MANY_PLIES = 150, 4000
"""The limits of a larger group of positions, which is played only to confirm a suspicion."""
_COPIES = 3
_LONGEST_LINE_SHOWN = 8
_SEED_RANGE = 10**9
"""Seeds are large, as real ones are, and yet short enough to quote."""


def sample_seed(number: int) -> int:
    """The seed of the sample's game `number`."""
    return draw(derive(0, "admission"), number) % _SEED_RANGE


def describe_position(seed: int, move_names: list[str]) -> str:
    """Where a position is, so that a game's author can reach it again."""
    if not move_names:
        return f"at the start of the game with seed {seed}"
    if len(move_names) > _LONGEST_LINE_SHOWN:
        return f"after {len(move_names)} random moves in the game with seed {seed}"
    return f"after the moves {', '.join(move_names)} in the game with seed {seed}"


def future_of(state: State, line: int, plies: int | None = None) -> Future:
    """Play `state` on along a random line, and give the `outline` of each position on the way."""
    return [outline(state) for _ in islice(random_walk(state, line), plies)]


def favours_both_ways(pairs: Iterable[Sequence[Future]]) -> bool:
    """Whether the first of two states ends better in one line of play, and worse in another.

    Each pair holds the futures of both along one line. Points from the past help one seat however
    play goes on, so knowing them is no use. A die that lies ready, or a sealed choice, is good news
    or bad according to the move.
    """
    results = ([*map(_result, pair)] for pair in pairs)
    return len({one > other for one, other in results if one != other}) == 2


def _result(future: Future) -> tuple[int, int]:
    """How a game ended for the first seat: 1, 0 or -1, and then its lead in the score."""
    _, _, (first, second), winner = future[-1]
    return 0 if winner is None else 1 - 2 * winner, first - second


@dataclass(eq=False)
class SampledPosition:
    """An unfinished game. Experiments play only its copies, and never `state` itself."""

    game: OutsideGame
    seed: int
    moves: list[int]
    state: State
    seat: int
    """The seat to move."""
    _copy_seeds: Iterator[int] = field(default_factory=count, repr=False)
    _things_shown: dict[int, dict[DataPath, str]] = field(default_factory=dict, repr=False)

    @cached_property
    def sight(self) -> SeatSight:
        return sight_of(self.game, self.state, self.seat)

    @cached_property
    def places_in_observation(self) -> defaultdict[str, set[DataPath]]:
        """For the text of each value in the mover's observation, the paths at which it stands."""
        places = defaultdict(set)
        for path, value in walk(self.sight.observation):
            places[text_of_data(value)].add(path)
        return places

    def things_shown_to(self, seat: int) -> dict[DataPath, str]:
        """Every part of the seat's observation and legal actions, and the length of every list."""
        if seat not in self._things_shown:
            sight = self.sight if seat == self.seat else sight_of(self.game, self.state, seat)
            things = self._things_shown[seat] = {}
            for path, value in walk([sight.observation, sight.legal_actions]):
                things[path] = text_of_data(value)
                if isinstance(value, list):
                    things[(*path, "length")] = str(len(value))
        return self._things_shown[seat]

    @cached_property
    def data(self) -> Any:
        return self.state.stored_data()

    @cached_property
    def data_at_start(self) -> Any:
        return self.game.new_state(self.seed).stored_data()

    @cached_property
    def copies(self) -> list[State]:
        """A few search copies, which are only to be looked at."""
        return [self.new_copy() for _ in range(_COPIES)]

    @cached_property
    def data_of_copies(self) -> list[Any]:
        if self.game.copies_are_exact:
            return [self.data] * _COPIES
        return [twin.stored_data() for twin in self.copies]

    @cached_property
    def data_of_copy_of_copy(self) -> Any:
        return self.new_copy(of=self.copies[0]).stored_data()

    def new_copy(self, of: State | None = None) -> State:
        """A search copy of the position, or `of` one of its copies, from a new seed."""
        seed = draw(self.seed + len(self.moves), next(self._copy_seeds))
        return (of or self.state).search_copy(seed)

    @property
    def where(self) -> str:
        state, names = self.game.new_state(self.seed), []
        for action in self.moves:
            if action not in state.legal_actions():  # The game does not repeat itself.
                break
            names.append(state.action_name(action))
            state.play(action)
        return describe_position(self.seed, names)


def position_after(
    game: OutsideGame, seed: int, line: int, plies: int, earlier: SampledPosition | None = None
) -> SampledPosition | None:
    """The position after so many plies of a random line, or None if the game has ended by then.

    An `earlier` position of the same game and line is played on, in an exact copy.
    """
    if earlier:
        state, moves = earlier.state.with_part_of(earlier.state, ()), earlier.moves[:]
    else:
        state, moves = game.new_state(seed), []
    while (seat := state.to_move()) is not None:
        if len(moves) == plies:
            return SampledPosition(game, seed, moves, state, seat)
        moves.append(_random_move(state, line, len(moves)))
        state.play(moves[-1])
    return None


def _random_move(state: State, line: int, ply: int) -> int:
    legal = state.legal_actions()
    return legal[draw(line, ply) % len(legal)]


class GameSample:
    """A few whole games, and groups of positions from many more."""

    def __init__(self, game: OutsideGame) -> None:
        self.game = game
        self._many: dict[int, list[SampledPosition]] = {}

    @cached_property
    def histories(self) -> list[list[tuple[int | None, Any]]]:
        """For each of a few games, the seat to move and the stored data at every ply."""
        histories: list[list[tuple[int | None, Any]]] = []
        while sum(map(len, histories)) < _HISTORY_PLIES and len(histories) < _HISTORY_GAMES:
            line = len(histories)
            state = self.game.new_state(sample_seed(line))
            histories.append(
                [(state.to_move(), state.stored_data()) for _ in random_walk(state, line)]
            )
        return histories

    @cached_property
    def stages(self) -> list[list[SampledPosition]]:
        """Groups of positions with the same ply and the same seat to move, the earliest first.

        In a game with no secrets, the games of a stage all follow one random line, so whatever
        differs between them comes from luck. With secrets, they also differ by their moves.
        """
        plies, numbers = self._stage_plies(), count()
        later = [ply for ply in plies if ply >= _OPENING_PLIES]
        # Openings are cheap, so each has games of its own. The later stages share theirs.
        found = [
            position
            for ply in plies[: len(plies) - len(later)]
            for number in islice(numbers, _MOST_GAMES)
            for position in self._positions_at([ply], number, line=ply)
        ]
        for place, number in enumerate(islice(numbers, _MOST_GAMES)):
            affordable = [ply for ply in later if place < max(_STAGE_PLIES // ply, _FEWEST_GAMES)]
            found += self._positions_at(affordable, number, line=_OPENING_PLIES)
        stages = defaultdict(list)
        for position in sorted(found, key=lambda each: (len(each.moves), each.seat)):
            stages[len(position.moves), position.seat].append(position)
        return list(stages.values())

    def _positions_at(self, plies: list[int], number: int, line: int) -> list[SampledPosition]:
        """Game `number` at each of these plies that it reaches, in rising order."""
        seed, line = sample_seed(number), number if self.game.hidden_information else line
        found: list[SampledPosition] = []
        for ply in plies:
            earlier = found[-1] if found and self.can_change_data else None
            if not (position := position_after(self.game, seed, line, ply, earlier)):
                break
            found.append(position)
        return found

    @cached_property
    def can_change_data(self) -> bool:
        """Whether a state can be copied exactly, and the copy given parts of another."""
        start = self.game.new_state(0)
        try:
            if start.stored_data() is None:
                return False
            start.with_part_of(start, ())
        except InputError:
            return False
        return True

    def _stage_plies(self) -> list[int]:
        length = max(len(history) - 1 for history in self.histories)
        later = [length * step // (_LATER_STAGES + 1) for step in range(1, _LATER_STAGES + 1)]
        # Odd and even plies take turns, so that both seats are met where they move alternately.
        later = [ply + (ply + step) % 2 for step, ply in enumerate(later)]
        return sorted({ply for ply in (*range(_OPENING_PLIES), *later) if ply < length})

    def walk(self, games: int, positions: int) -> Iterator[SampledPosition]:
        """Every position of some games, up to either limit. Each is valid until the next comes."""
        return islice(chain.from_iterable(map(self._positions_of_game, range(games))), positions)

    def _positions_of_game(self, number: int) -> Iterator[SampledPosition]:
        seed = sample_seed(-1 - number)
        state, moves = self.game.new_state(seed), []
        while (seat := state.to_move()) is not None:
            yield SampledPosition(self.game, seed, moves[:], state, seat)
            moves.append(_random_move(state, seed, len(moves)))
            state.play(moves[-1])

    def many_like(self, position: SampledPosition) -> list[SampledPosition]:
        """Positions from many more games, with the same ply and the same seat to move."""
        if (ply := len(position.moves)) not in self._many:
            games = min(_MANY_GAMES, _MANY_PLIES // max(ply, 1))
            found = (position_after(self.game, sample_seed(n), n, ply) for n in range(games))
            self._many[ply] = list(filter(None, found))
        return [each for each in self._many[ply] if each.seat == position.seat]

    @cached_property
    def positions(self) -> list[SampledPosition]:
        return [position for stage in self.stages for position in stage]

    @cached_property
    def starts(self) -> list[SampledPosition]:
        return [position for position in self.positions if not position.moves]

    def stages_of(self, seat: int) -> list[list[SampledPosition]]:
        return [stage for stage in self.stages if stage[0].seat == seat]

    def positions_of(self, seat: int) -> list[SampledPosition]:
        return [position for position in self.positions if position.seat == seat]

"""The random games and positions that admission's experiments share.

Every seed is fixed, so the sample is the same on every run. A random game has two seeds: `seed`
decides its luck, and `move_seed` decides which of the legal moves are played.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from math import ceil
from typing import Any, NamedTuple

from ..core import MAX_PLIES, InputError, Seating, State, derive, draw, random_walk, state_summary
from .outside_game import OutsideGame
from .player_inputs import PlayerInputs, player_inputs
from .stored_data.tree import DataPath, text_of_data, walk

Playout = list[tuple[Any, ...]]
"""A playout holds the `state_summary` of each position of a random game, from some ply on."""

_HISTORY_PLIES, _HISTORY_GAMES = 400, 10
"""Whole games are followed until either of these is reached."""
_OPENING_PLIES = 4
"""Positions are taken at each of the first plies, and then at plies spread over the game."""
_LATER_STAGES = 6
_STAGE_PLIES = 250
"""A later stage takes as many games as fit in this many plies, within the next two limits."""
_FEWEST_GAMES, _MOST_GAMES = 5, 12
_MANY_GAMES, _MANY_PLIES = 150, 4000
"""These limit a larger stage, which is played only to confirm a suspicion."""
_COPIES = 3
"""Experiments look at this many copies of each position."""
_LEAD_DECIMALS = 6
"""A lead is a mean of several scores, so equal leads may differ beyond this."""
_MOST_MOVES_SHOWN = 8
_SEED_RANGE = 10**9
"""Seeds are large, as real ones are, and yet short enough to quote."""


class Snapshot(NamedTuple):
    """The stored data, or one part of it, at one ply of a game."""

    mover: int | None
    """This is None once the game is over."""
    value: Any


def sample_seed(number: int) -> int:
    """Return the seed of the sample's game with this number, which may be negative."""
    return draw(derive(0, "admission"), number) % _SEED_RANGE


def describe_position(seed: int, move_names: list[str]) -> str:
    """Return words that tell a game's author how to reach a position again."""
    if not move_names:
        return f"at the start of the game with seed {seed}"
    if len(move_names) > _MOST_MOVES_SHOWN:
        return f"after {len(move_names)} random moves in the game with seed {seed}"
    return f"after the moves {', '.join(move_names)} in the game with seed {seed}"


def random_playout(state: State, move_seed: int, plies: int | None = None) -> Playout:
    """Play random moves on `state`, in place, and return the `state_summary` of each position.

    It goes on to the end of the game, or for at most `plies` positions.
    """
    return [state_summary(state) for _ in islice(random_walk(state, move_seed), plies)]


def helps_and_hurts(pairs: Iterable[Sequence[Playout]], seating: Seating, seat: int) -> bool:
    """Return whether, for `seat`, one state ends better than another in a playout, and also worse.

    Each pair holds a playout of both states, with the same moves. This tells a secret that is worth
    knowing from a mere record. A die that lies ready is good or bad news according to the move,
    whereas points from the past help one seat however play goes on.
    """
    results = ([_result(playout, seating, seat) for playout in pair] for pair in pairs)
    return {one > other for one, other in results if one != other} == {True, False}


def _result(playout: Playout, seating: Seating, seat: int) -> tuple[int, float]:
    """Return how a playout ended for `seat`: its part of the pot, and then its lead in score."""
    _mover, _legal_actions, scores, winner = playout[-1]
    return seating.points(winner, seat), round(seating.lead(scores, seat), _LEAD_DECIMALS)


@dataclass(eq=False)
class SampledPosition:
    """An unfinished game in the sample. Experiments play its copies, and never `state` itself."""

    game: OutsideGame
    seed: int
    moves: list[int]
    state: State
    seat: int
    """This is the seat to move."""
    _copy_seeds: Iterator[int] = field(default_factory=count, repr=False)
    _values_shown: dict[int, dict[DataPath, str]] = field(default_factory=dict, repr=False)

    @cached_property
    def inputs(self) -> PlayerInputs:
        """Return all that the mover's player would read in this position."""
        return player_inputs(self.game, self.state, self.seat)

    @property
    def other_seats(self) -> list[int]:
        """Return the seats that are not to move."""
        return [seat for seat in range(self.game.seats) if seat != self.seat]

    @cached_property
    def paths_in_observation(self) -> defaultdict[str, set[DataPath]]:
        """Return the paths at which each value stands in the mover's observation, by its text."""
        places = defaultdict(set)
        for path, value in walk(self.inputs.observation):
            places[text_of_data(value)].add(path)
        return places

    def values_shown_to(self, seat: int) -> dict[DataPath, str]:
        """Return the text of every value in the seat's observation and legal actions, by path.

        The length of each list counts as a value too.
        """
        if seat not in self._values_shown:
            inputs = (
                self.inputs if seat == self.seat else player_inputs(self.game, self.state, seat)
            )
            shown = self._values_shown[seat] = {}
            for path, value in walk([inputs.observation, inputs.legal_actions]):
                shown[path] = text_of_data(value)
                if isinstance(value, list):
                    shown[(*path, "length")] = str(len(value))
        return self._values_shown[seat]

    @cached_property
    def data(self) -> Any:
        """Return the state's stored data, or None if it can't be read."""
        return self.state.stored_data()

    @cached_property
    def data_at_start(self) -> Any:
        """Return the stored data that this position's game had before its first move."""
        return self.game.new_state(self.seed).stored_data()

    @cached_property
    def copies(self) -> list[State]:
        """Return a few search copies, which experiments share and so must not play."""
        return [self.new_copy() for _ in range(_COPIES)]

    @cached_property
    def data_of_copies(self) -> list[Any]:
        """Return the stored data of each of `copies`."""
        if self.game.copies_are_exact:
            return [self.data] * _COPIES
        return [duplicate.stored_data() for duplicate in self.copies]

    @cached_property
    def data_of_copy_of_copy(self) -> Any:
        """Return the stored data of a search copy of the first of `copies`."""
        return self.new_copy(of=self.copies[0]).stored_data()

    def new_copy(self, of: State | None = None) -> State:
        """Return a search copy of the position, or `of` one of its copies, from a new seed."""
        return (of or self.state).search_copy(self.new_copy_seed())

    def new_copy_seed(self) -> int:
        """Return a seed that no copy of this position has had yet."""
        return draw(self.seed + len(self.moves), next(self._copy_seeds))

    def replayed(self) -> State | None:
        """Return a new game in this position, or None if the game does not repeat itself."""
        state = self.game.new_state(self.seed)
        for action in self.moves:
            if action not in state.legal_actions():
                return None
            state.play(action)
        return state

    @property
    def where(self) -> str:
        """Return the seed and the moves that lead to this position, in words for a message."""
        state, names = self.game.new_state(self.seed), []
        for action in self.moves:
            if action not in state.legal_actions():  # The game does not repeat itself.
                break
            names.append(state.action_name(action))
            state.play(action)
        return describe_position(self.seed, names)


def position_after(
    game: OutsideGame, seed: int, move_seed: int, plies: int, earlier: SampledPosition | None = None
) -> SampledPosition | None:
    """Return the position after so many random plies, or None if the game has ended by then.

    Given an `earlier` position with the same seeds, this plays on from an exact copy of that one.
    """
    if earlier:
        state, moves = earlier.state.with_part_of(earlier.state, ()), earlier.moves[:]
    else:
        state, moves = game.new_state(seed), []
    for _ in random_walk(state, move_seed, plies, moves):
        pass
    seat = state.to_move()
    return None if seat is None else SampledPosition(game, seed, moves, state, seat)


def _games_for(usual_games: int, positions: Iterable[SampledPosition]) -> int:
    """Return how many games to take at one ply, given the `positions` found there so far.

    Each mover has a stage of its own, so every two movers get the usual number of games.
    """
    return usual_games * max(ceil(len({position.seat for position in positions}) / 2), 1)


class _WholeGame(NamedTuple):
    """One random game, followed from its start."""

    movers: list[int | None]
    """This has the seat to move at every ply, and None at the end."""
    history: list[Snapshot]
    """This leaves out the plies at which a choice is pending, since their data is not new."""


class GameSample:
    """A few whole games on one board, and stages of positions from many more."""

    def __init__(self, game: OutsideGame) -> None:
        """Begin an empty sample. Each piece of it is played when an experiment first asks."""
        self.game = game
        self._larger_stages: dict[int, list[SampledPosition]] = {}

    @cached_property
    def _whole_games(self) -> list[_WholeGame]:
        """Play a few whole games, and return them."""
        games: list[_WholeGame] = []
        for number in range(_HISTORY_GAMES):
            if sum(len(game.history) for game in games) >= _HISTORY_PLIES:
                break
            state, movers, history = self.game.new_state(sample_seed(number)), [], []
            for _ in random_walk(state, number):
                movers.append(state.to_move())
                if not state.pending_choices():
                    history.append(Snapshot(movers[-1], state.stored_data()))
            games.append(_WholeGame(movers, history))
        return games

    @property
    def histories(self) -> list[list[Snapshot]]:
        """Return the stored data after every move, or whole round, of each of a few games."""
        return [game.history for game in self._whole_games]

    @cached_property
    def stages(self) -> list[list[SampledPosition]]:
        """Return groups of positions with the same ply and the same mover, the earliest first.

        In a game with no secrets, the games of a stage all have one move seed, so whatever differs
        between them comes from luck. With secrets, they also differ by their moves.
        """
        plies, numbers = self._stage_plies(), count()
        later_plies = [ply for ply in plies if ply >= _OPENING_PLIES]
        # Openings are cheap, so each has games of its own. The later stages share theirs.
        found = [
            position
            for ply in plies[: len(plies) - len(later_plies)]
            for position in self._positions_of_games([ply], numbers, move_seed=ply)
        ]
        found += self._positions_of_games(later_plies, numbers, move_seed=_OPENING_PLIES)
        stages = defaultdict(list)
        for position in sorted(found, key=lambda position: (len(position.moves), position.seat)):
            stages[len(position.moves), position.seat].append(position)
        return list(stages.values())

    def _positions_of_games(
        self, plies: list[int], numbers: Iterator[int], move_seed: int
    ) -> list[SampledPosition]:
        """Return the positions at the rising `plies` of as many games as each ply can afford.

        The games take their numbers from `numbers`.
        """
        usual_games = {
            ply: min(max(_STAGE_PLIES // max(ply, 1), _FEWEST_GAMES), _MOST_GAMES) for ply in plies
        }
        found: dict[int, list[SampledPosition]] = {ply: [] for ply in plies}
        for games_so_far in count():
            wanted = [p for p in plies if games_so_far < _games_for(usual_games[p], found[p])]
            if not wanted:
                break
            for position in self._positions_at(wanted, next(numbers), move_seed):
                found[len(position.moves)].append(position)
        return [*chain.from_iterable(found.values())]

    def _positions_at(self, plies: list[int], number: int, move_seed: int) -> list[SampledPosition]:
        """Return the positions of game `number` at those of the rising `plies` that it reaches.

        In a game with secrets, `number` takes the place of `move_seed`.
        """
        seed, move_seed = sample_seed(number), number if self.game.hidden_information else move_seed
        found: list[SampledPosition] = []
        for ply in plies:
            earlier = found[-1] if found and self.can_change_data else None
            if not (position := position_after(self.game, seed, move_seed, ply, earlier)):
                break
            found.append(position)
        return found

    @cached_property
    def can_change_data(self) -> bool:
        """Return whether a state can be copied exactly, and the copy given parts of another."""
        start = self.game.new_state(0)
        try:
            if start.stored_data() is None:
                return False
            start.with_part_of(start, ())
        except InputError:
            return False
        return True

    def _stage_plies(self) -> list[int]:
        """Return the plies at which stages are taken: the first few, and some spread evenly.

        Those would miss some seats of a larger table, so there each seat's first turn is taken too.
        """
        seats, length = self.game.seats, max(len(game.movers) - 1 for game in self._whole_games)
        later = [length * step // (_LATER_STAGES + 1) for step in range(1, _LATER_STAGES + 1)]
        # Each is put off a little, so that they meet the seats in turn where those move in order.
        later = [ply + (step - ply) % seats for step, ply in enumerate(later)]
        for seat in range(seats) if seats > 2 else ():
            games = (game.movers for game in self._whole_games if seat in game.movers)
            later += [movers.index(seat) for movers in islice(games, 1)]
        return sorted({ply for ply in (*range(_OPENING_PLIES), *later) if ply < length})

    def walk(self, games: int, positions: int) -> Iterator[SampledPosition]:
        """Yield every position of further random games, up to the limit on either.

        A game's positions share one state, so each is valid only until the next is yielded.
        """
        return islice(chain.from_iterable(map(self._positions_of_game, range(games))), positions)

    def _positions_of_game(self, number: int) -> Iterator[SampledPosition]:
        """Yield each unfinished position of one random game, which no stage includes."""
        seed = sample_seed(-1 - number)
        state, moves = self.game.new_state(seed), []
        for _ in random_walk(state, seed, MAX_PLIES, moves):
            if (seat := state.to_move()) is not None:
                yield SampledPosition(self.game, seed, moves[:], state, seat)

    def larger_stage_like(self, position: SampledPosition) -> list[SampledPosition]:
        """Return positions from many more games, with this position's ply and mover."""
        if (ply := len(position.moves)) not in self._larger_stages:
            games = min(_MANY_GAMES, _MANY_PLIES // max(ply, 1))
            found = (position_after(self.game, sample_seed(n), n, ply) for n in range(games))
            self._larger_stages[ply] = list(filter(None, found))
        return [other for other in self._larger_stages[ply] if other.seat == position.seat]

    @cached_property
    def positions(self) -> list[SampledPosition]:
        """Return the positions of all the stages."""
        return [position for stage in self.stages for position in stage]

    @cached_property
    def starts(self) -> list[SampledPosition]:
        """Return the positions in which no move has been made."""
        return [position for position in self.positions if not position.moves]

    def stages_of(self, seat: int) -> list[list[SampledPosition]]:
        """Return the stages in which `seat` is to move, the earliest first."""
        return [stage for stage in self.stages if stage[0].seat == seat]

    def positions_of(self, seat: int) -> list[SampledPosition]:
        """Return the positions in which `seat` is to move."""
        return [position for position in self.positions if position.seat == seat]

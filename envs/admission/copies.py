"""Experiments on search copies that need only the game's answers, and not its stored data."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..core import InputError, Objection, State, draw, outline
from .inference import is_fixed_for
from .outside_game import OutsideGame
from .sample import GameSample, SampledPosition, future_of, sample_seed
from .sight import SeatSight, describe_difference, observation_of, sight_of
from .stored_data.tree import DataPath, contents, path_name, quoted, text_of_data, varies, walk

_DISTURBED_GAMES, _DISTURBING_PLIES, _DISTURBED_FUTURE = 8, 100, 30
"""How many copies are played, for how long in all, and how far their originals are followed."""
_WALKED_PLIES = 200
"""How many positions of whole games are copied, beside those of the sample."""
_WALKED_PLIES_OF_AN_OPEN_GAME = 20
"""With no luck or secrets, a copy can only be of the wrong position, which soon shows."""
_WALKED_GAMES = 10
_LOOK_ALIKE_STARTS, _LOOK_ALIKE_PAIRS = 60, 6
_COPIES_OF_A_LOOK_ALIKE = 16
"""A fair copy sides with its own original in all of these less than once in 10^9 times."""
_SHORT_FUTURE = 12


def find_broken_copy(game: OutsideGame) -> Objection | None:
    """Whether a state can't be copied at all, or its copy is tied to the real game."""
    words = game.wording
    if not game.can_be_copied:
        return Objection(f"{game.name}'s state can't be copied", f"write {words.copy}")
    try:
        game.new_state(0).search_copy(0)
        disturbs = _copies_disturb(game)
    except InputError as error:
        if game.copies_itself:
            raise
        future_of(game.new_state(sample_seed(0)), 0)  # This raises if the rules are at fault.
        remedy = f"{words.readable_state}, or write {words.copy}"
        return Objection(f"{game.name}'s state can't be copied ({error})", remedy)
    if disturbs:
        problem = f"playing a copy of {game.name}'s state changes the real game"
        return Objection(problem, words.unshare)
    return None


def _copies_disturb(game: OutsideGame) -> bool:
    """Whether playing a copy changes the state that it was copied from, or that state's dice."""
    plies = 0
    for seed in map(sample_seed, range(_DISTURBED_GAMES)):
        undisturbed = future_of(game.new_state(seed), seed, _DISTURBED_FUTURE)
        state = game.new_state(seed)
        seat = state.to_move() or 0
        before = sight_of(game, state, seat)
        plies += len(undisturbed) + len(future_of(state.search_copy(0), 0, _DISTURBING_PLIES))
        is_changed = sight_of(game, state, seat) != before
        if is_changed or future_of(state, seed, _DISTURBED_FUTURE) != undisturbed:
            # A game that never repeats itself is told of as drift, when it is played.
            again = [future_of(game.new_state(seed), seed, _DISTURBED_FUTURE) for _ in range(2)]
            return not varies(again)
        if plies >= _DISTURBING_PLIES:
            break
    return False


def compare_copies(sample: GameSample) -> tuple[Objection | None, Objection | None]:
    """Hold what the mover reads in a state against what it reads in the state's copies.

    Returns a leak, and a copy of another position. If copies differ from each other, the mover
    reads something that they redraw. If they agree but differ from the real state, they have lost
    a part of it.
    """
    game, inexact = sample.game, None
    for position, copies in _copied_positions(sample):
        if any(sight_of(game, twin, position.seat) != position.sight for twin in copies):
            sights = [sight_of(game, position.new_copy(), position.seat) for _ in range(20)]
            if other := next((sight for sight in sights if sight != sights[0]), None):
                return _leak(position, other if sights[0] == position.sight else sights[0]), None
            inexact = inexact or _another_position(position, sights[0])
    return None, inexact


def _copied_positions(sample: GameSample) -> Iterator[tuple[SampledPosition, list[State]]]:
    """The sample's positions, and then every position of a few games, which meets rarer ones."""
    if has_unknowns := sample.game.has_unknowns:
        yield from ((position, position.copies) for position in sample.positions)
    plies = _WALKED_PLIES if has_unknowns else _WALKED_PLIES_OF_AN_OPEN_GAME
    for position in sample.walk(_WALKED_GAMES, plies):
        yield position, [position.new_copy()]


def _leak(position: SampledPosition, copied: SeatSight) -> Objection:
    game, sights = position.game, (position.sight, copied)
    differences = position.sight.differences(copied)
    reading = "observation" if "observation" in differences else differences[0]
    name, real, redrawn = describe_difference(game, position.state, reading, sights)
    method = game.wording.readings[reading]
    hide = f"let {method} depend only on what the seat to move can see"
    if reading == "observation" and game.shows_everything:
        hide = f"if that is hidden, {game.wording.has_secrets}"
    return Objection(
        f"{method} changes in a copy, and so gives away what the copy redraws: the other seat's "
        "secrets, or luck that is still to come",
        f"{hide}. If the seat can see it, make the copy keep it",
        f"{position.where}, seat {position.seat} is to move. There {name} is {real}, and in a "
        f"copy it is {redrawn}",
    )


def _another_position(position: SampledPosition, copied: SeatSight) -> Objection | None:
    """None if only the order of the moves differs, as it may when they come from a set."""
    game, real = position.game, position.sight
    if real == copied or _is_reordered(real, copied):
        return None
    reading = real.differences(copied)[0]
    name, own, other = describe_difference(game, position.state, reading, (real, copied))
    return Objection(
        f"a copy of {game.name}'s state is another position",
        f"let {game.wording.copy} keep all that the seat to move can see, and redraw only the rest",
        f"{position.where}, {name} is {own}, and in a copy it is {other}",
    )


def _is_reordered(real: SeatSight, copied: SeatSight) -> bool:
    moves, copied_moves = real.legal_actions, copied.legal_actions
    return moves != copied_moves and sorted(moves) == sorted(copied_moves)


def copies_change_anything(sample: GameSample) -> bool:
    """Whether two copies of a position ever differ in their futures, or for the other seat."""
    return any(
        varies([_outlook(position.new_copy(), position.seat, position.seed) for _ in range(2)])
        for position in sample.positions
    )


def _outlook(state: State, seat: int, line: int) -> list[Any]:
    """What the other seat observes now, and how a random line goes on. It plays `state`."""
    return [observation_of(state, 1 - seat), *future_of(state, line)]


def seed_outlasts_copying(game: OutsideGame) -> bool:
    """Whether games from different seeds still differ after they are copied with one seed.

    Their dice are then the same, so the seed has left something else in the state.
    """
    twins = (game.new_state(sample_seed(number)).search_copy(0) for number in range(12))
    return varies([future_of(twin, 0) for twin in twins])


def starts_look_alike(sample: GameSample) -> bool:
    return not varies([start.sight for start in sample.starts])


def find_betrayed_start(game: OutsideGame) -> Objection | None:
    """Two starts that look the same to the mover, and whose copies still tell them apart.

    A fair copy depends only on what the mover can see, so the copies of both have the same chances.
    """
    first_with: dict[str, int] = {}
    pairs = 0
    for seed in map(sample_seed, range(_LOOK_ALIKE_STARTS)):
        state = game.new_state(seed)
        seat = state.to_move() or 0
        looks = text_of_data([vars(sight_of(game, state, seat)), outline(state)])
        if state.observation(seat) is None:
            looks += state.render(seat)
        if (alike := first_with.setdefault(looks, seed)) == seed:
            continue
        if ply := _ply_at_which_copies_part(game, (alike, seed), seat):
            return Objection(
                f"{game.name} stores luck that the seat to move can't see, and its copies keep it",
                f"{game.wording.redraw('all that is still to come')}. If both players can see all "
                f"of it, {game.wording.all_luck_in_view}",
                f"the games with seeds {alike} and {seed} look the same at the start. Yet after "
                f"the same moves, every copy of one differs from every copy of the other, by ply "
                f"{ply}",
            )
        if (pairs := pairs + 1) == _LOOK_ALIKE_PAIRS:
            break
    return None


def _ply_at_which_copies_part(game: OutsideGame, seeds: tuple[int, int], seat: int) -> int | None:
    """A ply at which all copies of one start agree on something, and those of the other differ."""
    starts = [game.new_state(seed) for seed in seeds]

    def futures(trial: int) -> list[list[Any]]:
        twins = (start.search_copy(draw(seeds[1], trial)) for start in starts)
        return [future_of(twin, seeds[1], _SHORT_FUTURE) for twin in twins]

    one, other = futures(0)
    telling = [ply for ply, pair in enumerate(zip(one, other, strict=False)) if varies(pair)]
    for trial in range(1, _COPIES_OF_A_LOOK_ALIKE):
        if not telling:
            return None
        again = futures(trial)
        telling = [
            ply
            for ply in telling
            if [future[ply : ply + 1] for future in again] == [[one[ply]], [other[ply]]]
        ]
    return min(telling, default=None)


def find_kept_observation(sample: GameSample) -> Objection | None:
    """Something dealt that only the other seat observes, and that copies never change."""
    game, starts = sample.game, sample.starts
    seat = starts[0].seat
    starts = [start for start in starts if start.seat == seat]
    theirs = [_contents_by_path(observation_of(start.state, 1 - seat)) for start in starts]
    mine = [_contents_by_path(start.sight.observation) for start in starts]
    for path in theirs[0]:
        values = [observed.get(path) for observed in theirs]
        is_public = any(values == [own.get(place) for own in mine] for place in mine[0])
        if is_public or not varies(values):
            continue
        copied = (
            _contents_by_path(observation_of(start.new_copy(), 1 - seat)).get(path) == value
            for start, value in zip(starts, values, strict=True)
            for _ in range(8)
        )
        if all(copied) and not _follows_from_own_sight(sample, path):
            name = path_name(path) or "what it observes"
            return Objection(
                f"{game.name}'s copies keep what only seat {1 - seat} can see",
                game.wording.redraw("all that the seat to move can't see"),
                f"{starts[0].where}, seat {1 - seat} is shown {name}, which seat {seat} is not. "
                f"Every copy for seat {seat} has the same {quoted(sorted(values[0] or ()))} there",
            )
    return None


def _follows_from_own_sight(sample: GameSample, path: DataPath) -> bool:
    """Whether the mover can work out this field of the other seat's observation."""
    starts = sample.many_like(sample.starts[0])
    values = [_contents_by_path(observation_of(s.state, 1 - s.seat)).get(path) for s in starts]
    return is_fixed_for(starts[0].seat, values, starts)


def _contents_by_path(observation: Any) -> dict[Any, Counter[str]]:
    """Of each field of an observation. The order within a list is left out."""
    return {
        path: contents(value)
        for path, value in walk(observation)
        if not isinstance(value, dict) and all(isinstance(key, str) for key in path)
    }

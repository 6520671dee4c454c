"""Experiments on search copies that call only the game's methods, and read no stored data.

A search copy is the state that a player looks ahead in. It must keep all that the mover can see,
and redraw the rest. An `Objection` tells the game's author how it fails to. The mover's inputs are
all that its player reads: the observation, the legal actions, their features and so on. A
`GameSample` holds positions from random games, in stages, which are groups with the same ply and
mover. A start is a position before the first move, and a playout lists the positions of random
play.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..core import InputError, Objection, State, draw, guessed_choice, state_summary
from .inference import is_determined_for
from .outside_game import OutsideGame, StallError
from .player_inputs import PlayerInputs, describe_difference, observation_of, player_inputs
from .sample import GameSample, SampledPosition, random_playout, sample_seed
from .stored_data.tree import DataPath, item_counts, path_name, quoted, text_of_data, varies, walk
from .wording import another_seat, every_player

_DISTURBED_GAMES, _DISTURBING_PLIES = 8, 100
"""To see whether playing a copy disturbs its original, copies are played up to either limit."""
_FOLLOWED_PLIES = 30
"""Each original is then followed for this many plies."""
_WALKED_PLIES = 200
"""This many positions of whole games are copied, beside those of the sample's stages."""
_WALKED_PLIES_OF_AN_OPEN_GAME = 20
"""With no luck or secrets, a copy can only be of the wrong position, which soon shows."""
_WALKED_GAMES = 10
_COPIES_OF_A_MISMATCH = 20
"""When a copy looks unlike its original, this many more show whether copies vary too."""
_SEEDS_COMPARED = 12
_COPIES_OF_EACH_START = 8
_LOOK_ALIKE_STARTS, _LOOK_ALIKE_PAIRS = 60, 6
"""The search for starts that look alike ends at either of these limits."""
_COPIES_OF_A_LOOK_ALIKE = 16
"""A fair copy sides with its own original in all of these less than once in 10^9 times."""
_SHORT_PLAYOUT = 12


def _advice_on_rounds(game: OutsideGame) -> str:
    """Return a sentence to add to any advice on copies, if they must be told whose they are.

    A state can't tell that by itself where seats with secrets choose at once. For any other game
    the result is "".
    """
    if game.simultaneous and game.hidden_information and game.wording.copy_in_a_round:
        return f"Where seats choose at once, {game.wording.copy_in_a_round}"
    return ""


def with_advice_on_rounds(remedy: str, game: OutsideGame) -> str:
    """Return a remedy for the game's copies, followed by any `_advice_on_rounds`."""
    return ". ".join(filter(None, [remedy, _advice_on_rounds(game)]))


def find_broken_copy(game: OutsideGame) -> Objection | None:
    """Return an objection if a state can't be copied, or playing a copy changes the real game."""
    wording = game.wording
    if not game.can_be_copied:
        return Objection(f"{game.name}'s state can't be copied", f"write {wording.copy}")
    try:
        game.new_state(0).search_copy(0)
        disturbs = _copies_disturb(game)
    except InputError as error:
        if game.copies_itself:
            if (advice := _advice_on_rounds(game)) and not isinstance(error, StallError):
                raise InputError(f"{error}\n{advice}") from error.__cause__
            raise
        random_playout(game.new_state(sample_seed(0)), 0)  # This raises if the rules are at fault.
        remedy = f"{wording.readable_state}, or write {wording.copy}"
        return Objection(f"{game.name}'s state can't be copied ({error})", remedy)
    if disturbs:
        problem = f"playing a copy of {game.name}'s state changes the real game"
        return Objection(problem, wording.unshare)
    return None


def _copies_disturb(game: OutsideGame) -> bool:
    """Return whether playing a copy changes its original, or the original's later luck."""
    plies = 0
    for seed in map(sample_seed, range(_DISTURBED_GAMES)):
        undisturbed = random_playout(game.new_state(seed), seed, _FOLLOWED_PLIES)
        state = game.new_state(seed)
        seat = state.to_move() or 0
        before = player_inputs(game, state, seat)
        plies += len(undisturbed) + len(random_playout(state.search_copy(0), 0, _DISTURBING_PLIES))
        is_changed = player_inputs(game, state, seat) != before
        if is_changed or random_playout(state, seed, _FOLLOWED_PLIES) != undisturbed:
            # A game that never repeats itself is reported as drift, when it is played.
            again = [random_playout(game.new_state(seed), seed, _FOLLOWED_PLIES) for _ in range(2)]
            return not varies(again)
        if plies >= _DISTURBING_PLIES:
            break
    return False


def compare_copies(sample: GameSample) -> tuple[Objection | None, Objection | None]:
    """Compare the mover's inputs in states and in their copies, and return two possible objections.

    The first is a leak: copies differ from each other, so the mover reads something that they
    redraw. The second is a copy of the wrong position: copies agree with each other but differ from
    the real state, so they have lost a part of it.
    """
    game, wrong_position = sample.game, None
    for position, copies in _copied_positions(sample):
        real, seat = position.inputs, position.seat
        if all(player_inputs(game, duplicate, seat) == real for duplicate in copies):
            continue
        first, *others = (
            player_inputs(game, position.new_copy(), seat) for _ in range(_COPIES_OF_A_MISMATCH)
        )
        if unlike_first := next((other for other in others if other != first), None):
            return _leak_objection(position, unlike_first if first == real else first), None
        wrong_position = wrong_position or _wrong_position_objection(position, first)
    return None, wrong_position


def _copied_positions(sample: GameSample) -> Iterator[tuple[SampledPosition, list[State]]]:
    """Yield (position, its copies) for the sample's stages, and then along whole random games.

    Whole games meet rarer positions. The stages are skipped in a game with no luck or secrets.
    """
    if has_unknowns := sample.game.has_unknowns:
        yield from ((position, position.copies) for position in sample.positions)
    plies = _WALKED_PLIES if has_unknowns else _WALKED_PLIES_OF_AN_OPEN_GAME
    for position in sample.walk(_WALKED_GAMES, plies):
        yield position, [position.new_copy()]


def _leak_objection(position: SampledPosition, copied: PlayerInputs) -> Objection:
    """Return the objection that the mover's inputs give away something that copies redraw.

    `copied` are the mover's inputs in a copy of `position`, which differ from the real ones.
    """
    game, inputs = position.game, (position.inputs, copied)
    differences = position.inputs.differences(copied)
    input_name = "observation" if "observation" in differences else differences[0]
    name, real, redrawn = describe_difference(game, position.state, input_name, inputs)
    method = game.wording.methods[input_name]
    hide = f"let {method} depend only on what the seat to move can see"
    if input_name == "observation" and game.shows_everything:
        hide = f"if that is hidden, {game.wording.has_secrets}"
    secrets = f"{another_seat(game)}'s secrets, or " if game.seats > 1 else ""
    return Objection(
        f"{method} changes in a copy, and so gives away what the copy redraws: {secrets}luck that "
        "is still to come",
        with_advice_on_rounds(f"{hide}. If the seat can see it, make the copy keep it", game),
        f"{position.where}, seat {position.seat} is to move. There {name} is {real}, and in a "
        f"copy it is {redrawn}",
    )


def _wrong_position_objection(position: SampledPosition, copied: PlayerInputs) -> Objection | None:
    """Return the objection that a copy, whose inputs are `copied`, is another position.

    Return None if only the order of the moves differs, as it may when they come from a set.
    """
    game, real = position.game, position.inputs
    if real == copied or _is_reordered(real, copied):
        return None
    input_name = real.differences(copied)[0]
    name, own, other = describe_difference(game, position.state, input_name, (real, copied))
    return Objection(
        f"a copy of {game.name}'s state is another position",
        f"let {game.wording.copy} keep all that the seat to move can see, and redraw only the rest",
        f"{position.where}, {name} is {own}, and in a copy it is {other}",
    )


def _is_reordered(real: PlayerInputs, copied: PlayerInputs) -> bool:
    """Return whether the two have the same legal actions, in different orders."""
    moves, copied_moves = real.legal_actions, copied.legal_actions
    return moves != copied_moves and sorted(moves) == sorted(copied_moves)


def copies_change_anything(sample: GameSample) -> bool:
    """Return whether two copies of a position ever play out differently, or differ in secrets.

    The secrets are what the seats that are not to move observe.
    """
    return any(map(_copies_differ, sample.positions))


def _copies_differ(position: SampledPosition) -> bool:
    """Return whether two new copies of the position differ, other than by their guesses."""
    one, other = position.new_copy(), position.new_copy()
    secrets = [[observation_of(s, seat) for seat in position.other_seats] for s in (one, other)]
    if varies(secrets):
        return True
    if one.pending_choices():
        return _copy_differs_from_the_real_round(position)
    return random_playout(one, position.seed) != random_playout(other, position.seed)


def _copy_differs_from_the_real_round(position: SampledPosition) -> bool:
    """Return whether a copy plays otherwise than the real game, if the seats choose as it guesses.

    Only a position at the start of a round can show this, since nobody has chosen there yet.
    """
    if position.state.pending_choices() or not (real := position.replayed()):
        return False
    seed = position.new_copy_seed()
    duplicate, action = position.state.search_copy(seed), real.legal_actions()[0]
    if action not in duplicate.legal_actions():
        return True
    duplicate.play(action)
    real.play(action)
    while real.pending_choices():
        real.play(guessed_choice(real.legal_actions(), seed, real.to_move() or 0))
    return random_playout(duplicate, position.seed) != random_playout(real, position.seed)


def seed_outlasts_copying(game: OutsideGame) -> bool:
    """Return whether games from different seeds still differ after they are copied with one seed.

    Their random generators are then the same, so the game's seed has left something else in the
    state.
    """
    duplicates = (
        game.new_state(sample_seed(number)).search_copy(0) for number in range(_SEEDS_COMPARED)
    )
    return varies([random_playout(duplicate, 0) for duplicate in duplicates])


def starts_look_alike(sample: GameSample) -> bool:
    """Return whether the mover's inputs are the same at the start of every sampled game."""
    return not varies([start.inputs for start in sample.starts])


def find_luck_kept_at_start(game: OutsideGame) -> Objection | None:
    """Return an objection if two starts look the same to the mover, yet their copies differ.

    A fair copy depends only on what the mover can see, so the copies of both have the same chances.
    """
    first_seed_with: dict[str, int] = {}
    pairs = 0
    for seed in map(sample_seed, range(_LOOK_ALIKE_STARTS)):
        state = game.new_state(seed)
        seat = state.to_move() or 0
        appearance = text_of_data([vars(player_inputs(game, state, seat)), state_summary(state)])
        if state.observation(seat) is None:
            appearance += state.render(seat)
        if (earlier_seed := first_seed_with.setdefault(appearance, seed)) == seed:
            continue
        if ply := _ply_at_which_copies_diverge(game, (earlier_seed, seed)):
            return Objection(
                f"{game.name} stores luck that the seat to move can't see, and its copies keep it",
                f"{game.wording.redraw('all that is still to come')}. If {every_player(game)} can "
                f"see all of it, {game.wording.all_luck_in_view}",
                f"the games with seeds {earlier_seed} and {seed} look the same at the start. Yet "
                "after the same moves, every copy of one differs from every copy of the other, by "
                f"ply {ply}",
            )
        if (pairs := pairs + 1) == _LOOK_ALIKE_PAIRS:
            break
    return None


def _ply_at_which_copies_diverge(game: OutsideGame, seeds: tuple[int, int]) -> int | None:
    """Return the first ply of a playout at which a copy shows which of two starts it came from.

    The starts come from `seeds`. At that ply all copies of each start agree, and the two starts
    disagree. Return None if there is no such ply.
    """
    starts = [game.new_state(seed) for seed in seeds]

    def playouts(trial: int) -> list[list[Any]]:
        """Return a short playout in a copy of each start. `trial` decides the copies' seed."""
        duplicates = (start.search_copy(draw(seeds[1], trial)) for start in starts)
        return [random_playout(duplicate, seeds[1], _SHORT_PLAYOUT) for duplicate in duplicates]

    one, other = playouts(0)
    diverging = [ply for ply, pair in enumerate(zip(one, other, strict=False)) if varies(pair)]
    for trial in range(1, _COPIES_OF_A_LOOK_ALIKE):
        if not diverging:
            return None
        again = playouts(trial)
        diverging = [
            ply
            for ply in diverging
            if [playout[ply : ply + 1] for playout in again] == [[one[ply]], [other[ply]]]
        ]
    return min(diverging, default=None)


def find_kept_observation(sample: GameSample) -> Objection | None:
    """Return an objection if copies at the start keep something that only other seats observe.

    An example is a seat's hand. It must vary by game, and not follow from what the mover sees.
    """
    objections = (_find_kept_view(sample, other) for other in sample.starts[0].other_seats)
    return next(filter(None, objections), None)


def _find_kept_view(sample: GameSample, other: int) -> Objection | None:
    """Return an objection if the first mover's copies keep a secret that seat `other` observes."""
    game, starts = sample.game, sample.starts
    seat = starts[0].seat
    starts = [start for start in starts if start.seat == seat]
    theirs = [_item_counts_by_field(observation_of(start.state, other)) for start in starts]
    mine = [_item_counts_by_field(start.inputs.observation) for start in starts]
    for path in theirs[0]:
        values = [observed.get(path) for observed in theirs]
        is_public = any(values == [own.get(place) for own in mine] for place in mine[0])
        if is_public or not varies(values):
            continue
        copied = (
            _item_counts_by_field(observation_of(start.new_copy(), other)).get(path) == value
            for start, value in zip(starts, values, strict=True)
            for _ in range(_COPIES_OF_EACH_START)
        )
        if all(copied) and not _mover_can_infer(sample, other, path):
            name = path_name(path) or "what it observes"
            return Objection(
                f"{game.name}'s copies keep what only seat {other} can see",
                game.wording.redraw("all that the seat to move can't see"),
                f"{starts[0].where}, seat {other} is shown {name}, which seat {seat} is not. "
                f"Every copy for seat {seat} has the same {quoted(sorted(values[0] or ()))} there",
            )
    return None


def _mover_can_infer(sample: GameSample, other: int, path: DataPath) -> bool:
    """Return whether the first mover can work out the field `path` of what `other` observes."""
    starts = sample.larger_stage_like(sample.starts[0])
    values = [_item_counts_by_field(observation_of(s.state, other)).get(path) for s in starts]
    return is_determined_for(starts[0].seat, values, starts)


def _item_counts_by_field(observation: Any) -> dict[Any, Counter[str]]:
    """Return {path of a field: a count of each item in it} for an observation, ignoring order."""
    return {
        path: item_counts(value)
        for path, value in walk(observation)
        if not isinstance(value, dict) and all(isinstance(key, str) for key in path)
    }

"""Finding whether a game that claims no secrets has moves that another seat is not shown.

Rock, paper, scissors has no luck and no cards, but its second player must not know the first throw.
In a game without `hidden_information`, programs are sent every move, and copies keep them all.

A choice that is made in a round, at once with others, is held back until the round ends. From then
on it is a move like any other. The mover's choice ends the round in a copy, so a pending choice is
never taken for a sealed move here.
"""

from collections.abc import Iterator, Sequence

from ..core import Objection, State, random_action
from .player_inputs import observation_of
from .sample import GameSample, SampledPosition, helps_and_hurts, random_playout
from .stored_data.tree import varies
from .wording import another_seat, every_player

_GAMES, _POSITIONS = 4, 30
"""The search looks at the positions of random games up to either of these limits."""
_PLAYOUTS = 16
"""Two moves that look the same are each played out this many times."""
_MOST_PLIES = 2000
"""No more playouts are begun once they have taken this many plies in all, for each other seat."""


def find_sealed_move(sample: GameSample) -> Objection | None:
    """Return an objection if two moves look the same to another seat, yet need different replies.

    The positions come from the random games of `sample`. Return None if no such moves are found.
    The game must have an observation, since nothing else says what a seat is shown.
    """
    game, plies = sample.game, 0
    for position in sample.walk(_GAMES, _POSITIONS):
        legal = position.state.legal_actions()
        if len(legal) < 2 or plies > _MOST_PLIES * (game.seats - 1):
            continue
        moves = legal[0], random_action(legal[1:], position.seed, len(position.moves))
        for seat, replies in _turns_that_look_the_same(position, moves):
            # The luck is the same in every playout, or a lucky guess would pass for a sealed one.
            playouts = [
                [random_playout(_copy_after(position, [move, *replies]), seed) for move in moves]
                for seed in range(_PLAYOUTS)
            ]
            plies += sum(len(playout) for pair in playouts for playout in pair)
            if helps_and_hurts(playouts, game.seating, seat):
                return _objection(position, moves, seat)
    return None


def _copy_after(position: SampledPosition, moves: Sequence[int]) -> State:
    """Return a search copy of the position, from a fixed seed, after the moves that are legal."""
    duplicate = position.state.search_copy(0)
    for move in moves:
        if move in duplicate.legal_actions():
            duplicate.play(move)
    return duplicate


def _turns_that_look_the_same(
    position: SampledPosition, moves: tuple[int, int]
) -> Iterator[tuple[int, list[int]]]:
    """Yield each seat that soon moves, and can't tell which of two `moves` was made in `position`.

    Both games are followed once round the table, with the same replies. Each seat comes with the
    replies that lead to its turn.
    """
    game, chooser = position.game, position.seat
    one, other = (_copy_after(position, [move]) for move in moves)
    # The next round may begin with the chooser, which puts the others off by one ply.
    turns = game.seats if game.simultaneous else game.seats - 1
    replies: list[int] = []
    for turn in range(turns):
        if (seat := one.to_move()) is None or seat != other.to_move():
            return
        if seat != chooser and _look_the_same(position, [one, other], seat):
            yield seat, replies[:]
        shared = [action for action in one.legal_actions() if action in other.legal_actions()]
        if not shared or turn == turns - 1:
            return
        replies.append(random_action(shared, position.seed, -1 - turn))
        one.play(replies[-1])
        other.play(replies[-1])


def _look_the_same(position: SampledPosition, states: list[State], seat: int) -> bool:
    """Return whether `seat`, which is to move in both `states`, can't tell them apart.

    They follow from two different moves in `position`. In a game with luck, the observation of the
    seat that chose between those must also differ.
    """
    if varies([list(state.legal_actions()) for state in states]):
        return False
    if varies([observation_of(state, seat) for state in states]):
        return False
    # Two moves may use up dice differently, so with luck the chooser must be shown its choice.
    return not position.game.has_luck or varies([observation_of(s, position.seat) for s in states])


def _objection(position: SampledPosition, moves: tuple[int, int], seat: int) -> Objection:
    """Return the objection that `seat` is not shown which of these two moves was made."""
    game, wording = position.game, position.game.wording
    first, second = map(position.state.action_name, moves)
    return Objection(
        f"{wording.observation} does not show which move {another_seat(game)} made, and yet the "
        "game does not say that it hides information, so other players would be told",
        f"if the seats really choose at once, {wording.choose_at_once}. If that move is some other "
        f"secret, {wording.has_secrets}. If {every_player(game)} can see it, "
        f"{wording.has_no_secrets}",
        f"{position.where}, seat {seat} is shown the same whether seat {position.seat} plays "
        f"{first} or {second}, though its best reply depends on which",
    )

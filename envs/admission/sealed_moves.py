"""Finding whether a game that claims no secrets has moves that the other seat is not shown.

Rock, paper, scissors has no luck and no cards, but its second player must not know the first throw.
In a game without `hidden_information`, programs are sent every move, and copies keep them all.
"""

from ..core import Objection, State, random_action
from .outside_game import OutsideGame
from .player_inputs import observation_of
from .sample import GameSample, SampledPosition, helps_and_hurts, random_playout

_GAMES, _POSITIONS = 4, 30
"""The search looks at the positions of random games up to either of these limits."""
_PLAYOUTS = 16
"""Two moves that look the same are each played out this many times."""
_MOST_PLIES = 2000
"""No more playouts are begun once they have taken this many plies in all."""


def find_sealed_move(sample: GameSample) -> Objection | None:
    """Return an objection if two moves look the same to the other seat, yet need different replies.

    The positions come from the random games of `sample`. Return None if no such moves are found.
    The game must have an observation, since nothing else says what a seat is shown.
    """
    game, plies = sample.game, 0
    for position in sample.walk(_GAMES, _POSITIONS):
        legal = position.state.legal_actions()
        if len(legal) < 2 or plies > _MOST_PLIES:
            continue
        moves = legal[0], random_action(legal[1:], position.seed, len(position.moves))
        if not _look_the_same(game, [_copy_after(position, move) for move in moves], position.seat):
            continue
        # The luck is the same in every playout, or a lucky guess would pass for a sealed one.
        playouts = [
            [random_playout(_copy_after(position, move), move_seed) for move in moves]
            for move_seed in range(_PLAYOUTS)
        ]
        plies += sum(len(playout) for pair in playouts for playout in pair)
        if helps_and_hurts(playouts):
            return _objection(game, position, moves)
    return None


def _copy_after(position: SampledPosition, move: int) -> State:
    """Return a search copy of the position, from a fixed seed, after the move if it is legal."""
    duplicate = position.state.search_copy(0)
    if move in duplicate.legal_actions():
        duplicate.play(move)
    return duplicate


def _look_the_same(game: OutsideGame, states: list[State], chooser: int) -> bool:
    """Return whether the chooser's opponent moves in both states, and can't tell them apart.

    `states` are the results of two different moves by the seat `chooser` in one position. In a game
    with luck, the chooser's own observation must also differ between them.
    """
    one, other = states
    seat = 1 - chooser
    if any(state.to_move() != seat for state in states):
        return False
    if list(one.legal_actions()) != list(other.legal_actions()):
        return False
    if observation_of(one, seat) != observation_of(other, seat):
        return False
    # Two moves may use up dice differently, so with luck the chooser must be shown its choice.
    return not game.has_luck or observation_of(one, chooser) != observation_of(other, chooser)


def _objection(game: OutsideGame, position: SampledPosition, moves: tuple[int, int]) -> Objection:
    """Return the objection that the other seat is not shown which of these two moves was made."""
    wording, seat = game.wording, position.seat
    first, second = map(position.state.action_name, moves)
    return Objection(
        f"{wording.observation} does not show which move the other seat made, and yet the game "
        "does not say that it hides information, so other players would be told",
        f"if that move is a secret, {wording.has_secrets}. If both players can see it, "
        f"{wording.has_no_secrets}",
        f"{position.where}, seat {1 - seat} is shown the same whether seat {seat} plays {first} or "
        f"{second}, though its best reply depends on which",
    )

"""Whether a game that claims no secrets has moves that the other seat is not shown.

Rock, paper, scissors has no luck and no cards, but its second player must not know the first throw.
In a game without `hidden_information`, programs are sent every move, and copies keep them all.
"""

from ..core import Objection, State, draw
from .outside_game import OutsideGame
from .sample import GameSample, SampledPosition, favours_both_ways, future_of
from .sight import observation_of

_GAMES, _POSITIONS = 4, 30
_LINES = 16
_MOST_PLIES = 2000


def find_sealed_move(sample: GameSample) -> Objection | None:
    """Two moves that look the same to the other seat, and that call for different replies.

    The game must have an observation, since nothing else says what a seat is shown.
    """
    game, plies = sample.game, 0
    for position in sample.walk(_GAMES, _POSITIONS):
        legal = position.state.legal_actions()
        if len(legal) < 2 or plies > _MOST_PLIES:
            continue
        moves = legal[0], legal[1 + draw(position.seed, len(position.moves)) % (len(legal) - 1)]
        if not _look_the_same(game, [_copy_after(position, move) for move in moves], position.seat):
            continue
        # The luck is the same in every line, or a lucky guess would pass for a sealed one.
        futures = [
            [future_of(_copy_after(position, move), line) for move in moves]
            for line in range(_LINES)
        ]
        plies += sum(len(future) for pair in futures for future in pair)
        if favours_both_ways(futures):
            return _objection(game, position, moves)
    return None


def _copy_after(position: SampledPosition, move: int) -> State:
    twin = position.state.search_copy(0)
    if move in twin.legal_actions():
        twin.play(move)
    return twin


def _look_the_same(game: OutsideGame, states: list[State], chooser: int) -> bool:
    """Whether the other seat is to move in both, and its observation can't tell them apart."""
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
    words, seat = game.wording, position.seat
    first, second = map(position.state.action_name, moves)
    return Objection(
        f"{words.observation} does not show which move the other seat made, and yet the game "
        "does not say that it hides information, so other players would be told",
        f"if that move is a secret, {words.has_secrets}. If both players can see it, "
        f"{words.has_no_secrets}",
        f"{position.where}, seat {1 - seat} is shown the same whether seat {seat} plays {first} or "
        f"{second}, though its best reply depends on which",
    )

"""Uniformly random play, with which the rest of Ladderproof samples a game that it does not know.

Every move is a function of a seed and the ply, so a sample is the same on every run. Stored
digests and shipped weights depend on these moves, so `random_action` must never change.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from .batch import Batch, LegalActions, Position
from .seeding import draw
from .state import State

_Move = TypeVar("_Move")

SAMPLED_PLIES = 300
"""Unless a caller asks for more, a random game is cut short after this many plies."""
_GUESS_STREAM = 2**22
"""A copy's numbers from this index on guess the seats' choices, and are apart from its luck's."""


def random_action(legal: Sequence[int], seed: int, ply: int) -> int:
    """Return one of the legal actions, each equally likely, as the seed and the ply decide."""
    return legal[draw(seed, ply) % len(legal)]


def guessed_choice(legal: Sequence[_Move], seed: int, seat: int) -> _Move:
    """Return what a search copy from `seed` supposes that `seat` chooses along with the mover.

    A copy guesses every seat's choice but the mover's, whether or not that seat has really chosen.
    So it holds nothing of a pending choice, and is the same whoever was asked first.
    """
    return legal[draw(seed, _GUESS_STREAM + seat) % len(legal)]


def random_walk(
    state: State, seed: int, max_plies: int = SAMPLED_PLIES, moves: list[int] | None = None
) -> Iterator[int]:
    """Play random moves on `state`, in place, and yield the ply's number in each position reached.

    The caller may look at `state` at each yield, which comes before the move, and once more when
    the game is over. If `max_plies` cuts the game short, no yield follows the last move. If `moves`
    is given, it holds the moves that led to `state`, and each new move is appended to it.
    """
    moves = [] if moves is None else moves
    for ply in range(len(moves), max_plies):
        yield ply
        if state.to_move() is None:
            return
        action = random_action(state.legal_actions(), seed, ply)
        state.play(action)
        moves.append(action)


def random_moves(state: State, seed: int, max_plies: int = SAMPLED_PLIES) -> list[int]:
    """Play `random_walk` on `state`, in place, to the end or `max_plies`, and return its moves."""
    moves: list[int] = []
    for _ in random_walk(state, seed, max_plies, moves):
        pass
    return moves


@dataclass(frozen=True)
class RandomPly:
    """Several random games at one ply, before their moves are made.

    A game is known by its index among the seeds. `games`, `positions`, `seats` and `legal` have
    one entry for each game that goes on, and are empty once none does.
    """

    ply: int
    games: list[int]
    positions: list[Position]
    seats: list[int]
    legal: LegalActions
    ended: dict[int, Position]
    """The final position of each game that the previous move ended."""


def random_games(
    batch: Batch,
    seeds: Sequence[int],
    max_plies: int | Sequence[int] = SAMPLED_PLIES,
    move_seed: Callable[[int, int], int] | None = None,
) -> Iterator[RandomPly]:
    """Play one random game for each seed, all in lockstep, and yield them at every ply.

    `max_plies` is one limit for all games, or a limit for each. A game that reaches its limit is
    dropped, and is never reported as ended. A game's moves are drawn from the seed that started
    it, unless `move_seed(game, seat)` gives another.
    """
    limits = [max_plies] * len(seeds) if isinstance(max_plies, int) else max_plies
    live = dict(enumerate(batch.start(seeds)))
    for ply in count():
        movers = dict(zip(live, batch.movers([*live.values()]), strict=True))
        ended = {game: live[game] for game, seat in movers.items() if seat is None}
        seats = {
            game: seat for game, seat in movers.items() if seat is not None and ply < limits[game]
        }
        live = {game: live[game] for game in seats}
        positions = [*live.values()]
        legal = [list(actions) for actions in batch.legal(positions)] if positions else []
        yield RandomPly(ply, [*live], positions, [*seats.values()], legal, ended)
        if not live:
            return
        moves = [
            random_action(actions, move_seed(game, seat) if move_seed else seeds[game], ply)
            for (game, seat), actions in zip(seats.items(), legal, strict=True)
        ]
        batch.play(positions, moves)

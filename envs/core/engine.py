"""The optional compiled path: many positions of one game at once, held in an array.

It gives the same games, move for move, as `State`. It suits games without chance in which
the seats alternate and every game lasts `Game.length` plies.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .batch import Batch, Endings, Lines
from .errors import InputError
from .seeding import OPENING

if TYPE_CHECKING:
    from .game import Game

NO_SWITCH = 2**31


class Linear(NamedTuple):
    """A weights table on one board, in millionths. Row 0 plays the opening, row 1 the endgame."""

    weights: np.ndarray
    """int64, (2, features)."""
    temperatures: np.ndarray
    """int64, (2,)."""
    switch: int
    """The first ply of the endgame."""


BatchPolicy = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""(positions, the seat's seed in each game, ply) to one action per position."""


class Engine(ABC):
    """`positions` is an array with one opaque row per game; copy and index it freely."""

    solvable_plies: int = 0
    """`solve` takes milliseconds with at most this many plies left. 0 if there is no solver."""
    plane_scales: tuple[int, ...] = ()
    """For a client to make `planes`: 8 on a square that is the mover's, the other's, or empty,
    and then each feature of a move on an empty square, times its scale and rounded down."""

    @abstractmethod
    def start(self, count: int) -> np.ndarray:
        """`count` starting positions."""

    @abstractmethod
    def position(self, state: object) -> np.ndarray:
        """A `State` of this game as a batch of one."""

    @abstractmethod
    def plies(self, positions: np.ndarray) -> np.ndarray:
        """Moves made so far. The seat to move is this modulo 2."""

    @abstractmethod
    def legal(self, positions: np.ndarray) -> np.ndarray:
        """bool, (games, actions)."""

    @abstractmethod
    def play(self, positions: np.ndarray, actions: np.ndarray) -> None:
        """Play one legal action in each position, in place. An action of -1 skips that game."""

    @abstractmethod
    def scores(self, positions: np.ndarray) -> np.ndarray:
        """int64, (games, 2). The higher score wins."""

    @abstractmethod
    def features(self, positions: np.ndarray) -> np.ndarray:
        """float32, (games, features, actions), zero for illegal actions."""

    @abstractmethod
    def planes(self, positions: np.ndarray) -> np.ndarray:
        """A network's input as the seat to move sees it: uint8, (games, rows, columns, planes)."""

    @abstractmethod
    def choose(
        self, positions: np.ndarray, tables: Linear | list[Linear], seeds: np.ndarray,
        which: np.ndarray | None = None,
    ) -> np.ndarray:  # fmt: skip
        """A table's move in each position, -1 where the game is over.

        With several tables, `which` says which one moves in each position.
        """

    @abstractmethod
    def play_out(
        self, positions: np.ndarray, first: Linear, second: Linear, seeds: np.ndarray,
        opening_plies: int,
    ) -> np.ndarray:  # fmt: skip
        """Finish every game in place, and return the moves made, (games, length), by ply.

        `seeds` is `seeding.game_seeds`. Plies below `opening_plies` are random.
        """

    def solve(self, positions: np.ndarray, budget: int | None = None) -> np.ndarray:
        """The final score difference with perfect play, first player minus second, as int64.

        Raises InputError if one of them needs a look at more than `budget` positions.
        """
        raise InputError("this game has no solver; cell-division has one")


class EngineBatch(Batch):
    """Plain states, and whole games in compiled code between agents that have a compiled form."""

    def __init__(self, game: "Game", engine: Engine) -> None:
        super().__init__(game)
        self._engine = engine

    def plays_out(self, policies: Sequence[Any], move_cap: int, lines: Lines = ()) -> bool:
        return all(each is not None for each in policies) and move_cap >= (self.game.length or 0)

    def play_out(
        self, policies: Sequence[Any], seeds: np.ndarray, opening_plies: int, move_cap: int,
        check: Callable[[], None] = lambda: None, lines: Lines = (),
    ) -> Endings:  # fmt: skip
        if not any(lines):
            no_moves = np.zeros((len(seeds), 0), np.int64)
            moves, leads = self._finish(policies, seeds, no_moves, opening_plies, check)
        else:
            moves = np.empty((len(seeds), self.game.length or 0), np.int64)
            leads, lengths = np.empty(len(seeds), np.int64), np.array([*map(len, lines)])
            # Positions that are played together must be at the same ply.
            for rows in (np.flatnonzero(lengths == length) for length in np.unique(lengths)):
                given = np.array([lines[row] for row in rows.tolist()], np.int64)
                moves[rows], leads[rows] = self._finish(
                    policies, seeds[rows], given, opening_plies, check
                )
        return Endings(moves, np.sign(leads) + 1, leads, np.zeros(len(leads), bool))

    def _finish(
        self, policies: Sequence[Any], seeds: np.ndarray, given: np.ndarray, opening_plies: int,
        check: Callable[[], None],
    ) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
        """The moves and the lead of each game, which begins with its row of `given`."""
        engine, positions = self._engine, self._engine.start(len(seeds))
        for actions in given.T:
            engine.play(positions, np.ascontiguousarray(actions))
        begun = given.shape[1]
        opening_plies += begun
        if all(isinstance(policy, Linear) for policy in policies):
            moves = engine.play_out(positions, policies[0], policies[1], seeds, opening_plies)
        else:
            nothing = np.zeros((2, len(self.game.features)), np.int64)
            uniform = Linear(nothing, np.zeros(2, np.int64), NO_SWITCH)
            moves = np.empty((len(seeds), self.game.length or 0), np.int64)
            for ply in range(begun, moves.shape[1]):
                check()
                stream = OPENING if ply < opening_plies else ply % 2
                policy = uniform if stream == OPENING else policies[stream]
                own = np.ascontiguousarray(seeds[:, stream])
                if isinstance(policy, Linear):
                    moves[:, ply] = engine.choose(positions, policy, own)
                else:
                    moves[:, ply] = policy(positions, own, ply)
                engine.play(positions, moves[:, ply])
        moves[:, :begun] = given
        scores = engine.scores(positions)
        return moves, scores[:, 0] - scores[:, 1]

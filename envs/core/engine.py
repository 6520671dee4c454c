"""The optional compiled path, which holds many positions of one game in an array.

It gives the same games, move for move, as `State`. It suits games without chance in which the seats
alternate and every game lasts `Game.length` plies.

A *table* is a player that scores each move by a weighted sum of its features, and picks one by a
softmax at its temperature. The *mover* is the seat to move.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .batch import Batch, BatchedGame, FinishedGames, StartMoves
from .errors import InputError
from .seeding import OPENING

NO_SWITCH = 2**31
"""This is the `switch` of a table that never changes to endgame weights."""
NO_ACTION = -1
"""In an array of actions, this marks a game in which no move is made."""
PHASES = 2
"""A table has one set of weights for the opening, and then one for the endgame."""


class CompiledTable(NamedTuple):
    """A weights table on one board, as the integers that compiled code takes."""

    weights: np.ndarray
    """The weights are int64 millionths, shaped (`PHASES`, features)."""
    temperatures: np.ndarray
    """The temperatures are int64 millionths, shaped (`PHASES`,)."""
    switch: int
    """This is the first ply of the endgame."""


def uniform_table(num_features: int) -> CompiledTable:
    """Return a table whose weights are all 0, which makes every legal move equally likely."""
    return CompiledTable(
        np.zeros((PHASES, num_features), np.int64), np.zeros(PHASES, np.int64), NO_SWITCH
    )


BatchPolicy = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""A policy maps (positions, the mover's seed in each game, ply) to one action per position."""


class Engine(ABC):
    """A game's rules in compiled code.

    `positions` is always an array with one row per game. Callers may copy and index the array,
    but only the engine knows what a row holds.
    """

    solvable_plies: int = 0
    """`solve` takes milliseconds with at most this many plies left. It is 0 with no solver."""
    plane_scales: tuple[int, ...] = ()
    """A client needs these, one per feature, to compute `planes` itself.

    The first three planes hold 8 on a square that is the mover's, the opponent's, or empty. Each
    further plane holds one feature of a move on an empty square, times its scale and rounded down.
    """

    @abstractmethod
    def start(self, count: int) -> np.ndarray:
        """Return `count` starting positions."""

    @abstractmethod
    def position(self, state: object) -> np.ndarray:
        """Return a `State` of this game as an array of one position."""

    @abstractmethod
    def plies(self, positions: np.ndarray) -> np.ndarray:
        """Return the number of moves made in each game. The seat to move is this modulo 2."""

    @abstractmethod
    def legal(self, positions: np.ndarray) -> np.ndarray:
        """Return a bool mask of the legal actions, shaped (games, actions)."""

    @abstractmethod
    def play(self, positions: np.ndarray, actions: np.ndarray) -> None:
        """Play one legal action in each position, in place. `NO_ACTION` skips that game."""

    @abstractmethod
    def scores(self, positions: np.ndarray) -> np.ndarray:
        """Return each seat's score as int64, shaped (games, seats). The higher score wins."""

    @abstractmethod
    def features(self, positions: np.ndarray) -> np.ndarray:
        """Return float32 features shaped (games, features, actions), zero for illegal actions."""

    @abstractmethod
    def planes(self, positions: np.ndarray) -> np.ndarray:
        """Return a network's input as the mover sees it: uint8 (games, rows, columns, planes)."""

    @abstractmethod
    def choose(
        self,
        positions: np.ndarray,
        tables: CompiledTable | list[CompiledTable],
        seeds: np.ndarray,
        which: np.ndarray | None = None,
    ) -> np.ndarray:
        """Return a table's move in each position, or `NO_ACTION` where the game is over.

        `seeds` holds the mover's seed in each game. With several tables, `which` holds the index
        of the table that moves in each position.
        """

    @abstractmethod
    def play_out(
        self,
        positions: np.ndarray,
        first: CompiledTable,
        second: CompiledTable,
        seeds: np.ndarray,
        opening_plies: int,
    ) -> np.ndarray:
        """Finish every game in place between two tables, and return the moves as (games, plies).

        `seeds` comes from `game_seeds`. Plies below `opening_plies` are played at random.
        """

    def solve(self, positions: np.ndarray, budget: int | None = None) -> np.ndarray:
        """Return the first seat's final lead in each position under perfect play, as int64.

        Raise `InputError` if any one position needs a search of more than `budget` nodes.
        """
        raise InputError("this game has no solver; cell-division has one")


class EngineBatch(Batch):
    """A batch of plain states that can also play whole games in the game's engine."""

    def __init__(self, game: BatchedGame, engine: Engine) -> None:
        super().__init__(game)
        self._engine = engine
        self._length = game.length or 0

    def can_play_out(self, policies: Sequence[Any], move_cap: int, lines: StartMoves = ()) -> bool:
        """Return whether both agents have a compiled form, and the move cap cuts no game short."""
        return all(policy is not None for policy in policies) and move_cap >= self._length

    def play_out(
        self,
        policies: Sequence[Any],
        seeds: np.ndarray,
        opening_plies: int,
        move_cap: int,
        check: Callable[[], None] = lambda: None,
        lines: StartMoves = (),
    ) -> FinishedGames:
        """Play one whole game in the engine for each row of `seeds`, which comes from `game_seeds`.

        `policies` holds a `CompiledTable` or a `BatchPolicy` for each seat. A game begins with its
        moves in `lines`, if any, and then `opening_plies` random moves. `move_cap` is not used.
        `check` is called between plies unless both are tables, and may raise to stop play.
        """
        if not any(lines):
            no_moves = np.zeros((len(seeds), 0), np.int64)
            moves, leads = self._play_from(no_moves, policies, seeds, opening_plies, check)
        else:
            moves = np.empty((len(seeds), self._length), np.int64)
            leads = np.empty(len(seeds), np.int64)
            line_lengths = np.array([len(line) for line in lines])
            # Positions that are played together must be at the same ply.
            for length in np.unique(line_lengths):
                rows = np.flatnonzero(line_lengths == length)
                start_moves = np.array([lines[row] for row in rows.tolist()], np.int64)
                moves[rows], leads[rows] = self._play_from(
                    start_moves, policies, seeds[rows], opening_plies, check
                )
        half_points = np.sign(leads) + 1
        return FinishedGames(moves, half_points, leads, capped=np.zeros(len(leads), bool))

    def _play_from(
        self,
        start_moves: np.ndarray,
        policies: Sequence[Any],
        seeds: np.ndarray,
        opening_plies: int,
        check: Callable[[], None],
    ) -> tuple[np.ndarray, np.ndarray]:
        """Play whole games that begin with `start_moves`, which is shaped (games, plies).

        The other arguments are those of `play_out`. Return every game's moves, and the first seat's
        final lead in each game.
        """
        engine = self._engine

        # Reach the start positions.
        positions = engine.start(len(seeds))
        for actions in start_moves.T:
            engine.play(positions, np.ascontiguousarray(actions))
        start_ply = start_moves.shape[1]
        opening_end = start_ply + opening_plies

        # Two tables play in one compiled call. Any other policy is asked a ply at a time.
        if all(isinstance(policy, CompiledTable) for policy in policies):
            moves = engine.play_out(positions, policies[0], policies[1], seeds, opening_end)
        else:
            uniform = uniform_table(len(self.game.features))
            moves = np.empty((len(seeds), self._length), np.int64)
            for ply in range(start_ply, self._length):
                check()
                stream = OPENING if ply < opening_end else ply % 2
                policy = uniform if stream == OPENING else policies[stream]
                mover_seeds = np.ascontiguousarray(seeds[:, stream])
                if isinstance(policy, CompiledTable):
                    moves[:, ply] = engine.choose(positions, policy, mover_seeds)
                else:
                    moves[:, ply] = policy(positions, mover_seeds, ply)
                engine.play(positions, moves[:, ply])

        moves[:, :start_ply] = start_moves
        first_scores, second_scores = engine.scores(positions).T
        return moves, first_scores - second_scores

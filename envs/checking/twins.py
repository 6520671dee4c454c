"""`check-game --twin`: two implementations of one game, in step, up to where they part."""

import json
import math
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core import FEATURE_SCALE, MAX_PLIES, Board, Game, InputError, State, counted, derive, draw
from ..user.actions import FIRST_HASH
from .check_game import MAX_CHECK_GAMES


class Parting(NamedTuple):
    what: str
    answers: tuple[Any, Any]
    where: str
    positions: tuple[str, str]


class TwinCheck(NamedTuple):
    names: tuple[str, str]
    notes: list[str]
    parting: Parting | None
    positions: int
    """In which they agreed."""

    def lines(self) -> list[str]:
        lines = [f"note: {text}" for text in self.notes]
        if not (parting := self.parting):
            agreed = counted(self.positions, "position")
            return [*lines, f"{self.names[0]} and {self.names[1]} agree in all {agreed}."]
        lines += [f"The twins part: {parting.what}", f"  where: {parting.where}"]
        for name, answer, position in zip(self.names, *parting[1::2], strict=True):
            lines += [f"  {name}: {answer}", *(f"    {row}" for row in position.splitlines())]
        return lines


def check_twins(
    twins: tuple[Game, Game], names: tuple[str, str], boards: Sequence[Board] | None, games: int
) -> TwinCheck:
    """Play `games` random games on each board. Of those that part, the earliest is told."""
    if not 1 <= games <= MAX_CHECK_GAMES:
        raise InputError(f"--games must be from 1 to {MAX_CHECK_GAMES:,}, not {games}")
    first, second = twins
    shared = [board for board in first.boards if str(board) in map(str, second.boards)]
    usual = [board for board in shared if board in first.default_boards] or shared
    if not (boards := boards or usual):
        listed = " and ".join(str(list(game.boards)) for game in twins)
        raise InputError(f"--twin: the two have no board in common, but {listed}: name them alike")
    notes, agreed = _notes(twins, names), 0
    for board in boards:
        walk = _Walk(first.on(board), second.on(board))
        for seed in range(games):
            walk.play(seed)
        agreed += walk.agreed
        if walk.parting:
            if any(game.has_luck for game in walk.twins):
                notes.append("With luck, twins must draw the same numbers from the same seed.")
            return TwinCheck(names, notes, walk.parting, agreed)
    return TwinCheck(names, notes, None, agreed)


def _notes(twins: tuple[Game, Game], names: tuple[str, str]) -> list[str]:
    """What only one of them has, and so is not compared."""

    def parts(game: Game) -> list[str]:
        state = game.new_state(0)
        has = {"scores": game.has_score, "an observation": state.observation(0) is not None}
        return [
            *(f"the board {board}" for board in game.boards),
            *(f"the feature {name!r}" for name in game.features),
            *(part for part in has if has[part]),
        ]

    own = [*map(parts, twins)]
    only = [[part for part in own[k] if part not in own[1 - k]] for k in (0, 1)]
    return [
        f"Only {n} has {', '.join(found)}." for n, found in zip(names, only, strict=True) if found
    ]


class _Walk:
    def __init__(self, *twins: Game) -> None:
        self.twins, self.agreed, self._earliest = twins, 0, MAX_PLIES
        self.parting: Parting | None = None
        self._features = [name for name in twins[0].features if name in twins[1].features]

    def play(self, seed: int) -> None:
        states, moves = [game.new_state(seed) for game in self.twins], []
        for ply in range(self._earliest):
            if difference := next(self._differences(*states), None):
                what, *answers = difference
                where = f"{self.twins[0].board_name(self.twins[0].board)}, seed {seed}, "
                where += f"after the moves {', '.join(moves)}" if moves else "at the start"
                positions = states[0].render(), states[1].render()
                self.parting, self._earliest = Parting(what, (*answers,), where, positions), ply
                return
            self.agreed += 1
            if states[0].to_move() is None:
                return
            legal = states[0].legal_actions()
            action = legal[draw(derive(seed, "check"), ply) % len(legal)]
            moves.append(states[0].action_name(action))
            for state in states:
                state.play(action)

    def _differences(self, one: State, other: State) -> Iterator[tuple[str, Any, Any]]:
        """Each part is looked at only if those before it agree."""
        states = one, other
        if (seat := one.to_move()) != other.to_move():
            yield "the seat to move", _seat(seat, "nobody"), _seat(other.to_move(), "nobody")
        if all(game.has_score for game in self.twins):
            scores = [[round(score, 3) for score in state.scores()] for state in states]
            if scores[0] != scores[1]:
                yield "the scores", scores[0], scores[1]
        if seat is None:
            if one.winner() != other.winner():
                yield "the winner", _seat(one.winner(), "a draw"), _seat(other.winner(), "a draw")
            return
        legal = [list(state.legal_actions()) for state in states]
        if legal[0] != legal[1]:
            what = "the legal actions"
            if sorted(legal[0]) == sorted(legal[1]):
                what = f"the order of {what}, which decides ties"
            yield what, *map(_listed, states, legal)
        if self._features:
            rows = [*map(self._shared_features, self.twins, states, legal)]
            for row, column in np.argwhere(
                np.not_equal(*(np.rint(r * FEATURE_SCALE) for r in rows))
            ):
                what = f"the feature {self._features[column]!r} of {one.action_name(legal[0][row])}"
                yield what, rows[0][row, column], rows[1][row, column]
        for viewer in (0, 1):
            seen = [_data(state.observation(viewer)) for state in states]
            if None not in seen:
                yield from _unequal(seen[0], seen[1], f"observation({viewer})")

    def _shared_features(self, game: Game, state: State, legal: list[int]) -> np.ndarray:
        batch = game.batch()
        rows = batch.features([batch.position(state)], [legal])
        return rows[:, [game.features.index(name) for name in self._features]]


def _seat(seat: int | None, otherwise: str) -> str:
    return otherwise if seat is None else f"seat {seat}"


def _listed(state: State, legal: list[int]) -> str:
    """With the numbers, where they are the game's own and not its names."""
    names = {action: state.action_name(action) for action in legal}
    return ", ".join(
        n if n == str(a) or a >= FIRST_HASH else f"{n} ({a})" for a, n in names.items()
    )


def _data(seen: Any) -> Any:
    return json.loads(json.dumps(seen, default=lambda array: array.tolist()))


def _unequal(one: Any, other: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """Numbers may differ by as much as single precision makes them."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _unequal(one.get(key), other.get(key), f"{place}[{key!r}]")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from _unequal(*pair, f"{place}[{index}]")
    elif one != other and not (
        float in (type(one), type(other))
        and isinstance(one, int | float)
        and isinstance(other, int | float)
        and math.isclose(one, other, rel_tol=1e-6)
    ):
        yield place, reprlib.repr(one), reprlib.repr(other)

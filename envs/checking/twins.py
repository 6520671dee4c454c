"""`check-game --twin`, which plays the same moves in two versions of a game until they differ."""

import json
import math
import reprlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core import (
    FEATURE_SCALE,
    MAX_PLIES,
    Board,
    Game,
    InputError,
    Seating,
    State,
    Winner,
    counted,
    derive,
    listed,
    random_action,
)
from ..user.actions import FIRST_TEXT_ACTION
from .check_game import MAX_CHECK_GAMES

_SCORE_DECIMALS = 3
_SINGLE_PRECISION = 1e-6
"""Numbers in two observations may differ by this share, as float32 and float64 do."""


class _Difference(NamedTuple):
    """One thing in which two states differ, with each state's value."""

    what: str
    first: Any
    second: Any


class Divergence(NamedTuple):
    """The first difference between two versions of a game. Tuples have an item for each version."""

    what: str
    answers: tuple[Any, Any]
    where: str
    """This gives the board, the seed and the moves that lead to the difference."""
    renders: tuple[str, str]


class TwinCheck(NamedTuple):
    """The result of comparing two versions of a game."""

    names: tuple[str, str]
    notes: list[str]
    divergence: Divergence | None
    """This is the earliest difference, or None if the two always agreed."""
    positions: int
    """The two agreed in this many positions."""

    def lines(self) -> list[str]:
        """Return the lines that report the notes, and then the difference or the agreement."""
        lines = [f"note: {text}" for text in self.notes]
        if not (parting := self.divergence):
            agreed = counted(self.positions, "position")
            return [*lines, f"{self.names[0]} and {self.names[1]} agree in all {agreed}."]
        lines += [f"The twins part: {parting.what}", f"  where: {parting.where}"]
        for name, answer, position in zip(
            self.names, parting.answers, parting.renders, strict=True
        ):
            lines += [f"  {name}: {answer}", *(f"    {row}" for row in position.splitlines())]
        return lines


def check_twins(
    twins: tuple[Game, Game], names: tuple[str, str], boards: Sequence[Board] | None, games: int
) -> TwinCheck:
    """Play `games` random games on each board in both versions, and return where they first differ.

    `names` label the two in the report. With no `boards`, the boards that both have are used,
    narrowed to the first's default boards if any is among them. Of a board's games that differ, the
    one that does so at the earliest ply is reported.
    """
    if not 1 <= games <= MAX_CHECK_GAMES:
        raise InputError(f"--games must be from 1 to {MAX_CHECK_GAMES:,}, not {games}")
    first, second = twins
    shared = [board for board in first.boards if str(board) in map(str, second.boards)]
    usual = [board for board in shared if board in first.default_boards] or shared
    if not (boards := boards or usual):
        theirs = " and ".join(str(list(game.boards)) for game in twins)
        raise InputError(f"--twin: the two have no board in common, but {theirs}: name them alike")
    notes, agreed = _notes_on_unshared(twins, names), 0
    for board in boards:
        comparison = _Comparison(first.on(board), second.on(board))
        if divergence := _difference_in_seating(*comparison.twins):
            return TwinCheck(names, notes, divergence, agreed)
        for seed in range(games):
            comparison.play(seed)
        agreed += comparison.agreed
        if comparison.divergence:
            if any(game.has_luck for game in comparison.twins):
                notes.append("With luck, twins must draw the same numbers from the same seed.")
            return TwinCheck(names, notes, comparison.divergence, agreed)
    return TwinCheck(names, notes, None, agreed)


def _difference_in_seating(one: Game, other: Game) -> Divergence | None:
    """Return how two versions of a game differ in their seats or teams, or None if they don't."""
    if one.seating == other.seating:
        return None
    where = one.board_name(one.board)
    if one.seats != other.seats:
        return Divergence("the number of seats", (one.seats, other.seats), where, ("", ""))
    teams, other_teams = (
        [*map(list, seating.sides)] if seating.has_partners else "no teams"
        for seating in (one.seating, other.seating)
    )
    return Divergence("the teams", (teams, other_teams), where, ("", ""))


def _notes_on_unshared(twins: tuple[Game, Game], names: tuple[str, str]) -> list[str]:
    """Return notes on the boards, features and methods that only one twin has."""

    def parts(game: Game) -> list[str]:
        """Return a phrase for each optional thing that the game has."""
        state = game.new_state(0)
        has = {
            "scores": game.has_score,
            "an observation": state.observation(0) is not None,
            "marks": game.has_marks,
        }
        return [
            *(f"the board {board}" for board in game.boards),
            *(f"the feature {name!r}" for name in game.features),
            *(part for part in has if has[part]),
        ]

    notes, all_parts = [], [*map(parts, twins)]
    for name, own, others in zip(names, all_parts, reversed(all_parts), strict=True):
        if unshared := [part for part in own if part not in others]:
            notes.append(f"Only {name} has {', '.join(unshared)}.")
    return notes


class _Comparison:
    """Random games on one board in two versions of a game, and the earliest difference so far."""

    def __init__(self, *twins: Game) -> None:
        """Prepare to compare two versions of a game. Only features that both have are compared."""
        self.twins, self.agreed, self._earliest = twins, 0, MAX_PLIES
        self.divergence: Divergence | None = None
        self._features = [name for name in twins[0].features if name in twins[1].features]

    def play(self, seed: int) -> None:
        """Play one random game in both versions, and keep in `divergence` any difference found.

        Play stops at the ply of the earliest difference so far, so only an earlier one replaces it.
        """
        first_game, second_game = self.twins
        first, second = first_game.new_state(seed), second_game.new_state(seed)
        move_seed, move_names = derive(seed, "check"), []
        for ply in range(self._earliest):
            if difference := next(self._differences(first, second), None):
                moves = f"after the moves {', '.join(move_names)}" if move_names else "at the start"
                self._earliest = ply
                self.divergence = Divergence(
                    difference.what,
                    answers=(difference.first, difference.second),
                    where=f"{first_game.board_name(first_game.board)}, seed {seed}, {moves}",
                    renders=(first.render(), second.render()),
                )
                return
            self.agreed += 1
            if first.to_move() is None:
                return
            action = random_action(first.legal_actions(), move_seed, ply)
            move_names.append(first.action_name(action))
            first.play(action)
            second.play(action)

    def _differences(self, one: State, other: State) -> Iterator[_Difference]:
        """Yield the ways in which two states differ. The caller must stop after the first.

        Each comparison assumes that those before it found no difference.
        """
        states, seating = (one, other), self.twins[0].seating
        if (seat := one.to_move()) != other.to_move():
            movers = (_mover_name(state.to_move()) for state in states)
            yield _Difference("the seat to move", *movers)
        if one.pending_choices() != other.pending_choices():
            waiting = (f"{counted(state.pending_choices(), 'choice')} held" for state in states)
            yield _Difference("which seats choose at once", *waiting)
        if all(game.has_score for game in self.twins):
            scores = [[round(each, _SCORE_DECIMALS) for each in state.scores()] for state in states]
            if scores[0] != scores[1]:
                yield _Difference("the scores", *scores)
        if seat is None:
            winners = [_winner_name(seating, state.winner()) for state in states]
            if winners[0] != winners[1]:
                yield _Difference("the winner", *winners)
            return
        legal = [list(state.legal_actions()) for state in states]
        if legal[0] != legal[1]:
            what = "the legal actions"
            if sorted(legal[0]) == sorted(legal[1]):
                what = f"the order of {what}, which decides ties"
            yield _Difference(what, *map(_action_list, states, legal))
        if self._features:
            rows, other_rows = map(self._shared_features, self.twins, states, legal)
            differs = np.rint(rows * FEATURE_SCALE) != np.rint(other_rows * FEATURE_SCALE)
            for row, column in np.argwhere(differs):
                what = f"the feature {self._features[column]!r} of {one.action_name(legal[0][row])}"
                yield _Difference(what, rows[row, column], other_rows[row, column])
        for action in legal[0] if all(game.has_marks for game in self.twins) else ():
            marks = [state.action_mark(action) for state in states]
            if marks[0] != marks[1]:
                shown = (json.dumps(mark) if mark else "no mark" for mark in marks)
                yield _Difference(f"the mark of {one.action_name(action)}", *shown)
        for viewer in range(seating.seats):
            seen, other_seen = (_as_json_data(state.observation(viewer)) for state in states)
            if seen is not None and other_seen is not None:
                yield from _json_differences(seen, other_seen, f"observation({viewer})")

    def _shared_features(self, game: Game, state: State, legal: list[int]) -> np.ndarray:
        """Return a row for each legal action, of the features that both twins have."""
        batch = game.batch()
        rows = batch.features([batch.position(state)], [legal])
        return rows[:, [game.features.index(name) for name in self._features]]


def _mover_name(seat: int | None) -> str:
    """Return a phrase such as "seat 0", or "nobody" once the game is over."""
    return "nobody" if seat is None else f"seat {seat}"


def _winner_name(seating: Seating, winner: Winner) -> str:
    """Return a phrase such as "seats 0 and 2", which has a team whole, however it was named."""
    seats = sorted(seat for side in seating.winning_sides(winner) for seat in seating.sides[side])
    if not seats:
        return "a failure" if seating.side_count == 1 else "a draw"
    return f"{'seat' if len(seats) == 1 else 'seats'} {listed(seats)}"


def _action_list(state: State, legal: list[int]) -> str:
    """Return the actions' names joined by commas, each with its number, as in "b2 (4)".

    The number is left out if it is the name, or is only a code for a move that the game gives as
    text.
    """
    names = {action: state.action_name(action) for action in legal}
    return ", ".join(
        name if name == str(action) or action >= FIRST_TEXT_ACTION else f"{name} ({action})"
        for action, name in names.items()
    )


def _as_json_data(seen: Any) -> Any:
    """Return an observation as JSON would give it back, so that tuples and arrays become lists."""
    return json.loads(json.dumps(seen, default=lambda array: array.tolist()))


def _json_differences(one: Any, other: Any, place: str) -> Iterator[_Difference]:
    """Yield each place in which two pieces of JSON data differ by more than rounding.

    `place` names the data itself, as in "observation(0)", and keys and indices are appended to it.
    """
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _json_differences(one.get(key), other.get(key), f"{place}[{key!r}]")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from _json_differences(*pair, f"{place}[{index}]")
    elif one != other and not (
        float in (type(one), type(other))
        and isinstance(one, int | float)
        and isinstance(other, int | float)
        and math.isclose(one, other, rel_tol=_SINGLE_PRECISION)
    ):
        yield _Difference(place, reprlib.repr(one), reprlib.repr(other))

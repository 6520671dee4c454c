"""The checks behind `check_game`, which runs this module as a process."""

import faulthandler
import hashlib
import json
import math
import pickle
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from ..core import MAX_PLIES, Game, InputError, State, derive, draw, global_dice
from ..user.answers import CheckedState, move_text
from ..user.traits import OwnGame
from .observations import Fault, Observations

_SEEDED = "take all chance from new_state's seed, as in  self.rng = random.Random(seed)"
_TURN_LIMIT = "make to_move() return None at the end, and add a turn limit if moves can repeat"
_IN_PLACE = (
    "no move changed whose turn it is, the legal actions or the scores: let play() change the "
    "state itself, since a new state that it returns is not used"
)
_LONG_GAME = 5000
"""Plies after which a game that is also slow is not followed up to `MAX_PLIES`."""


class Objected(Exception):
    """Admission's objection to the game."""


class Inspection:
    def __init__(self, stall_seconds: float) -> None:
        self.notes: dict[str, None] = {}
        self.digest = hashlib.sha256()
        self._stall, self._armed = stall_seconds, -stall_seconds
        self._spreads: dict[str, float] = {}
        self._where: tuple[str, int | None, list[int]] = "", 0, []
        self._state: State | None = None

    def run(self, variants: Sequence[Game], games: int) -> dict[str, Any]:
        mistakes, samples, reworded = [], [], variants[0].reworded
        self._armed = math.inf if variants[0].is_hosted else self._armed
        try:
            for game in variants:
                samples.append(self._board(game, games))
            self._note_what_is_missing(variants[0])
        except Fault as mistake:
            problem, fix, *method = mistake.args
            place, state = reworded(self._place()), self._state
            if method and isinstance(state, CheckedState):
                place = state.at_method(method[0], place)
            mistakes.append([reworded(problem), reworded(fix), place, ""])
        except Objected as objected:
            problem, remedy, evidence = objected.args[0]
            mistakes.append([problem, remedy, self._where[0] * (len(variants) > 1), evidence])
        except InputError as error:
            mistakes.append([str(error), "", reworded(self._place()), ""])
        found = {"mistakes": mistakes, "notes": [*map(reworded, self.notes)], "samples": samples}
        return found | {"digest": self.digest.hexdigest()}

    def _place(self) -> str:
        board, seed, moves = self._where
        if seed is None:
            return board
        shown = f"{len(moves):,} moves"
        if len(moves) <= 60:
            shown = f"the moves [{', '.join(move_text(self._state, move) for move in moves)}]"
        return f"{board}, new_state({seed})" + (f", after {shown}" if moves else "")

    def _start(self, game: Game, seed: int) -> tuple[State, list[int]]:
        self._where = game.board_name(game.board), seed, []
        self._alive()
        self._state = game.new_state(seed)
        return self._state, self._where[2]

    def _alive(self) -> None:
        """Put off the watchdog, which would print where the game is stuck and end this process."""
        if time.monotonic() > self._armed + self._stall / 20:
            self._armed = time.monotonic()
            faulthandler.dump_traceback_later(self._stall, exit=True)

    def _board(self, game: Game, games: int) -> list[Any]:
        plies, winners, self._observations = [], [], Observations()
        for seed in range(games):
            before = global_dice()
            state, moves = self._play_out(game, seed)
            self._replay(game, seed, moves)
            if global_dice() != before:
                raise Fault("the game uses the global random generator", _SEEDED)
            plies.append(len(moves))
            winners.append(state.winner())
        self._check_admission(game)
        self._note_illegal_moves(game)
        if game.source_digest:  # Only its author can change them.
            self.notes |= dict.fromkeys(self._observations.notes())
        counts = [winners.count(winner) for winner in (0, None, 1)]
        return [game.board_name(game.board), games, sum(plies) / games, *counts]

    def _play_out(self, game: Game, seed: int) -> tuple[State, list[int]]:
        (state, moves), began = self._start(game, seed), time.monotonic()
        if state.to_move() is None:
            raise Fault("the game is over before it starts", "return 0 from to_move() at first")
        first, is_stuck = _outline(state), True
        while state.to_move() is not None:
            is_stuck = is_stuck and _outline(state) == first
            slow = len(moves) > _LONG_GAME and time.monotonic() - began > self._stall
            if slow or len(moves) >= MAX_PLIES:
                raise Fault("the game never ends", _IN_PLACE if is_stuck else _TURN_LIMIT, "play")
            self._alive()
            legal = state.legal_actions()
            _check_actions(game, state, legal)
            action = int(legal[draw(derive(seed, "check"), len(moves)) % len(legal)])
            state.play(action)
            moves.append(action)
        if game.length not in (None, len(moves)):
            raise Fault(
                f"the game lasted {len(moves)} plies, and its length is {game.length}",
                "set length only if every game lasts that long",
            )
        return state, moves

    def _replay(self, game: Game, seed: int, line: list[int]) -> None:
        """Play one game twice, in step, and look into and copy only one of the two."""
        (state, moves), twin = self._start(game, seed), game.new_state(seed)
        for action in [*line, None]:
            self._alive()
            seen = self._look(game, state)
            if _outline(twin) != _outline(state) or action not in (seen["legal actions"] or [None]):
                raise Fault(
                    "the same seed and moves gave another game",
                    f"{_SEEDED}, and keep all that changes in the state, not in the game, a class "
                    "or a global",
                )
            if len(moves) % 5 == seed % 5 or action is None:
                self._compare(seen, self._look(game, twin), "in a second game with the same seed")
            self.digest.update(repr(seen).encode())
            if action is not None:
                state.play(action)
                if action not in twin.legal_actions() or twin.to_move() != seen["seat"]:
                    raise Fault(
                        "a move in one game changed another game",
                        "give each state its own board in __init__, not the game's or the class's",
                    )
                twin.play(action)
                moves.append(action)

    def _compare(self, seen: dict[str, Any], again: dict[str, Any], when: str) -> None:
        for part in seen:
            if seen[part] != again[part]:
                raise Fault(
                    f"the {part} differed {when}",
                    f"{_SEEDED}, and let only play() change the state",
                )

    def _look(self, game: Game, state: State) -> dict[str, Any]:
        seen = _outline(state)
        if seen["seat"] is not None:
            seen["observation"] = self._observations.text(state, seen["seat"])
            seen["features"] = self._features(game, state).tobytes()
        return seen

    def _features(self, game: Game, state: State) -> np.ndarray:
        if not game.features:
            return np.zeros(0)
        rows, legal = np.asarray(state.action_features(), float), state.legal_actions()
        if rows.shape != (len(legal), len(game.features)):
            raise Fault(
                f"action_features() has shape {rows.shape}, not {len(legal), len(game.features)}",
                "return one row per legal action, in their order, with one number per feature",
            )
        for row, column in np.argwhere(~np.isfinite(rows))[:1]:
            raise Fault(
                f"the feature {game.features[column]!r} is "
                f"{'NaN' if np.isnan(rows[row, column]) else 'infinite'} for action "
                f"{move_text(state, legal[row])}",
                "look for a division by zero or a missing value, and give 0 there",
            )
        for name, spread in zip(game.features, np.ptp(rows, axis=0).tolist(), strict=True):
            self._spreads[name] = max(self._spreads.get(name, 0), spread)
        return rows

    def _check_admission(self, game: Game) -> None:
        """A copy that the game makes itself is a promise. Without one, search is just refused."""
        self._where, self._state = (game.board_name(game.board), None, []), None
        faulthandler.cancel_dump_traceback_later()  # The watchdog of every command times each call.
        self._armed = self._armed if game.is_hosted else -self._stall
        admission, is_promised = game.admission, isinstance(game, OwnGame) and game.copies_itself
        if objection := admission.refusal or (is_promised and admission.unfair_copy):
            raise Objected(objection)
        if admission.unfair_copy:
            note = f"Search could foresee what is to come, so mcts can't play. {game.copy_fault}"
            self.notes[note] = None

    def _note_illegal_moves(self, game: Game) -> None:
        state = game.new_state(0)
        if isinstance(game, OwnGame) and game.numbering:
            return  # We could make up no move of its own kind.
        try:
            state.play(max(state.legal_actions()) + 1)
        except ValueError as error:
            if isinstance(error.__cause__ or error, ValueError):
                return
        self.notes[
            "play() does not raise ValueError for an illegal action. Tournaments check moves "
            "themselves, but your own code may rely on it."
        ] = None

    def _note_what_is_missing(self, game: Game) -> None:
        notes = game.warnings()
        if not game.has_score:
            notes.append("There is no score, so verdicts rest on win rates alone.")
        if not game.features:
            notes.append("There are no features. Tables need them; mcts and Elite do not.")
            if game.new_state(0).network_view(0) is None:
                notes.append(
                    "There is no observation(seat), which `train elite` and `build` learn from."
                )
        for name, spread in self._spreads.items():
            if not spread:
                notes.append(f"The feature {name!r} never told two moves apart in these games.")
            elif spread > 100:
                notes.append(
                    f"The feature {name!r} differs by up to {spread:g} between moves. "
                    "Divide it down to about 1, so that weights can be compared."
                )
        try:
            cloudpickle.dumps(game.new_state(0))
        except Exception as error:
            notes.append(f"States can't be pickled ({error}), which Python players need.")
        self.notes |= dict.fromkeys(notes)


def _outline(state: State) -> dict[str, Any]:
    seat = state.to_move()
    legal = [] if seat is None else [int(action) for action in state.legal_actions()]
    outline = {"seat": seat, "legal actions": legal, "scores": tuple(state.scores())}
    return outline | {"winner": state.winner() if seat is None else None}


def _check_actions(game: Game, state: State, legal: Sequence[int]) -> None:
    if len(set(legal)) < len(legal):
        twice = move_text(state, Counter(legal).most_common(1)[0][0])
        raise Fault(
            f"legal_actions() lists an action twice, which makes it twice as likely: {twice}",
            "list each action once",
            "legal_actions",
        )
    if game.num_actions and not 0 <= min(legal) <= max(legal) < game.num_actions:
        raise Fault(
            f"legal actions run from {min(legal)} to {max(legal)}, and num_actions is "
            f"{game.num_actions}",
            "number the actions from 0, and make num_actions one more than the highest",
        )


if __name__ == "__main__":
    path, job = pickle.load(sys.stdin.buffer)
    sys.path += [place for place in path if place not in sys.path]
    variants, games, stall_seconds = pickle.loads(job)
    Path(sys.argv[1]).write_text(json.dumps(Inspection(stall_seconds).run(variants, games)))

"""The checks behind `check_game`, which runs this module as a process of its own.

Each random game is played once, to check its moves and that it ends. It is then replayed twice in
lockstep, to check that it repeats, and that looking into a state does not change it.

*Admission* is a separate set of experiments, which look for ways in which a player could see
secrets or future luck. A *mistake* would make results wrong, and a *note* is only advice.
"""

import faulthandler
import hashlib
import json
import pickle
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from ..core import (
    MAX_PLIES,
    NEVER,
    Game,
    InputError,
    Mark,
    Objection,
    Seating,
    State,
    derive,
    global_rng_state,
    mark_for,
    random_walk,
)
from ..user.answers import CheckedState, move_text
from ..user.traits import UserWrittenGame
from .findings import BoardSample, Findings, Mistake, MistakeError
from .observations import ObservationChecker

_SEEDED = "take all chance from new_state's seed, as in  self.rng = random.Random(seed)"
_TURN_LIMIT = "make to_move() return None at the end, and add a turn limit if moves can repeat"
_IN_PLACE = (
    "no move changed whose turn it is, the legal actions or the scores: let play() change the "
    "state itself, since a new state that it returns is not used"
)
_LONG_GAME = 5000
"""After this many plies, a game that is also slow is not followed up to `MAX_PLIES`."""
_MOST_MOVES_SHOWN = 60
_COMPARE_EVERY = 5
"""A replay's features and observation are compared with its twin's once in this many plies."""
_LARGE_SPREAD = 100
"""A feature that differs by more than this between moves gets a note on its scale."""
_RESTARTS_IN_A_LIMIT = 20
"""Restarting the hang timer is slow, so it is done at most this often within its time limit."""


class _AdmissionError(Exception):
    """Admission has an objection that counts as a mistake."""

    def __init__(self, objection: Objection) -> None:
        """Keep the objection, which is already worded for the game's language."""
        super().__init__(objection.problem)
        self.objection = objection


@dataclass
class _Place:
    """Where an inspection has got to, so that a mistake can be reported there."""

    board_name: str = ""
    seed: int | None = None
    """This is None when no single game is being played."""
    moves: list[int] = field(default_factory=list)
    state: State | None = None

    def __str__(self) -> str:
        """Return the board, the seed and the moves so far, in words."""
        if self.seed is None:
            return self.board_name
        start = f"{self.board_name}, new_state({self.seed})"
        if not self.moves:
            return start
        if len(self.moves) > _MOST_MOVES_SHOWN:
            return f"{start}, after {len(self.moves):,} moves"
        texts = ", ".join(move_text(self.state, move) for move in self.moves)
        return f"{start}, after the moves [{texts}]"


class _HangTimer:
    """A timer that prints where the game is stuck and ends this process, unless it is restarted."""

    def __init__(self, seconds: float) -> None:
        """Prepare a timer with this limit, without starting it."""
        self.seconds, self.is_enabled = seconds, True
        self._started = -seconds

    def restart(self) -> None:
        """Give the game its whole time limit again."""
        is_due = time.monotonic() > self._started + self.seconds / _RESTARTS_IN_A_LIMIT
        if self.is_enabled and is_due:
            self._started = time.monotonic()
            faulthandler.dump_traceback_later(self.seconds, exit=True)

    def cancel(self) -> None:
        """Stop the timer until the next `restart`."""
        faulthandler.cancel_dump_traceback_later()
        self._started = -self.seconds


class Inspection:
    """One run of the checks on a game, up to its first mistake."""

    def __init__(self, stall_seconds: float, digest_only: bool = False) -> None:
        """Prepare an inspection in which one move may take `stall_seconds`.

        With `digest_only` the games are played and checked, but admission and the notes are left
        out. That suits a second run, which only has to show that the games repeat.
        """
        self._timer, self._digest_only = _HangTimer(stall_seconds), digest_only
        self._notes: list[str] = []
        self._digest = hashlib.sha256()
        self._feature_spreads: dict[str, float] = {}
        """This has each feature's largest difference between two moves of one position."""
        self._saw_a_mark, self._empty_choice_note = False, ""
        self._observations = ObservationChecker()
        self._place = _Place()

    def run(self, variants: Sequence[Game], games: int) -> Findings:
        """Check `games` random games of each variant, which is the game on one board."""
        mistakes, samples, reworded = [], [], variants[0].reworded
        self._timer.is_enabled = not variants[0].is_hosted  # A host has a time limit of its own.
        try:
            for game in variants:
                samples.append(self._inspect_board(game, games))
            if not self._digest_only:
                self._note_what_is_missing(variants[0])
        except MistakeError as error:
            where, state = reworded(str(self._place)), self._place.state
            if error.method and isinstance(state, CheckedState):
                where = state.locate_at_method(error.method, where)
            mistakes.append(Mistake(reworded(error.problem), reworded(error.fix), where))
        except _AdmissionError as error:
            problem, remedy, evidence = error.objection
            where = self._place.board_name if len(variants) > 1 else ""
            mistakes.append(Mistake(problem, remedy, where, evidence))
        except InputError as error:
            mistakes.append(Mistake(str(error), "", reworded(str(self._place))))
        notes = [*map(reworded, dict.fromkeys(self._notes))]
        return Findings(mistakes, notes, samples, self._digest.hexdigest())

    def _inspect_board(self, game: Game, games: int) -> BoardSample:
        """Run every check on one board, and return how its random games went."""
        plies, winners, self._observations = 0, [], ObservationChecker()
        for seed in range(games):
            before = global_rng_state()
            state, moves = self._play_out(game, seed)
            self._replay(game, seed, moves)
            if global_rng_state() != before:
                raise MistakeError("the game uses the global random generator", _SEEDED)
            plies += len(moves)
            winners.append(state.winner())
        if not self._digest_only:
            self._check_admission(game)
            self._note_illegal_moves(game)
            if game.source_digest:  # Only a game's own author can change its observations.
                self._notes += self._observations.notes()
        wins = Counter(side for winner in winners for side in game.seating.winning_sides(winner))
        return BoardSample(
            game.board_name(game.board),
            _seating_in_words(game),
            games,
            mean_plies=plies / games,
            wins=[wins[side] for side in range(game.seating.side_count)],
            draws=winners.count(None),
        )

    def _start(self, game: Game, seed: int) -> tuple[State, list[int]]:
        """Start a game and the hang timer, and report any later mistake as found in this game.

        Return its state, and the list to which the caller must add each move for those reports.
        """
        self._place = _Place(game.board_name(game.board), seed)
        self._timer.restart()
        state = self._place.state = game.new_state(seed)
        return state, self._place.moves

    def _play_out(self, game: Game, seed: int) -> tuple[State, list[int]]:
        """Play one random game, checking its moves and its end, and return the state and moves."""
        (state, moves), began = self._start(game, seed), time.monotonic()
        if state.to_move() is None:
            raise MistakeError(
                "the game is over before it starts", "return 0 from to_move() at first"
            )
        first, is_stuck = _summary(state), True
        for ply in random_walk(state, derive(seed, "check"), MAX_PLIES + 1, moves):
            if state.to_move() is None:
                break
            is_stuck = is_stuck and (state.pending_choices() > 0 or _summary(state) == first)
            is_slow = ply > _LONG_GAME and time.monotonic() - began > self._timer.seconds
            if is_slow or ply >= MAX_PLIES:
                fix = _IN_PLACE if is_stuck else _TURN_LIMIT
                raise MistakeError("the game never ends", fix, "play")
            self._timer.restart()
            _check_actions(game, state)
        if game.length not in (None, len(moves)):
            raise MistakeError(
                f"the game lasted {len(moves)} plies, and its length is {game.length}",
                "set length only if every game lasts that long"
                + (", and count each seat's choice as a ply" if game.simultaneous else ""),
            )
        if game.seating.has_partners and isinstance(state, CheckedState):
            _check_teams_win_whole(game.seating, state.seats_named_as_winners())
        return state, moves

    def _replay(self, game: Game, seed: int, actions: list[int]) -> None:
        """Replay a game's actions in two states at once, and raise `MistakeError` if they differ.

        Features and observations are read from one state at every ply, and from its twin only now
        and then, so that a method which changes the state makes them differ. Every position is also
        added to the inspection's digest.
        """
        (state, moves), twin = self._start(game, seed), game.new_state(seed)
        for action in [*actions, None]:
            self._timer.restart()
            seen = self._read_position(game, state)
            if _summary(twin) != _summary(state) or action not in (seen["legal actions"] or [None]):
                raise MistakeError(
                    "the same seed and moves gave another game",
                    f"{_SEEDED}, and keep all that changes in the state, not in the game, a class "
                    "or a global",
                )
            if len(moves) % _COMPARE_EVERY == seed % _COMPARE_EVERY or action is None:
                _require_same(seen, self._read_position(game, twin))
            self._digest.update(repr(seen).encode())
            if action is not None:
                state.play(action)
                if action not in twin.legal_actions() or twin.to_move() != seen["seat"]:
                    raise MistakeError(
                        "a move in one game changed another game",
                        "give each state its own board in __init__, not the game's or the class's",
                    )
                twin.play(action)
                moves.append(action)

    def _read_position(self, game: Game, state: State) -> dict[str, Any]:
        """Return the position's `_summary`, with the mover's observation, features and marks.

        Raise `MistakeError` if any of those is unusable.
        """
        seen = _summary(state)
        if seen["seat"] is not None:
            seen["observation"] = self._observations.checked_json(state, seen["seat"])
            seen["features"] = self._checked_features(game, state).tobytes()
            if game.has_marks:
                seen["marks"] = self._read_marks(state)
        return seen

    def _read_marks(self, state: State) -> list[Mark]:
        """Return the mark of each legal action, and note the first choice that they leave empty."""
        marks = [*map(state.action_mark, state.legal_actions())]
        self._saw_a_mark |= any(marks)
        if len(marks) > 1 and not self._empty_choice_note:
            named = sorted({tier for mark in marks if isinstance(mark, dict) for tier in mark})
            for tier in named or ["every tier"]:
                if all(mark_for(mark, tier) == NEVER for mark in marks):
                    self._empty_choice_note = (
                        f'action_mark() gave "never" to all {len(marks)} legal moves for {tier}, '
                        f"and players then ignore the marks: {self._place}."
                    )
                    break
        return marks

    def _checked_features(self, game: Game, state: State) -> np.ndarray:
        """Return the features, or raise `MistakeError` if they are misshapen or not finite.

        This also records how far each feature differs between moves, for the notes.
        """
        if not game.features:
            return np.zeros(0)
        rows, legal = np.asarray(state.action_features(), float), state.legal_actions()
        if rows.shape != (len(legal), len(game.features)):
            raise MistakeError(
                f"action_features() has shape {rows.shape}, not {len(legal), len(game.features)}",
                "return one row per legal action, in their order, with one number per feature",
            )
        if not np.isfinite(rows).all():
            row, column = np.argwhere(~np.isfinite(rows))[0]
            raise MistakeError(
                f"the feature {game.features[column]!r} is "
                f"{'NaN' if np.isnan(rows[row, column]) else 'infinite'} for action "
                f"{move_text(state, legal[row])}",
                "look for a division by zero or a missing value, and give 0 there",
            )
        for name, spread in zip(game.features, np.ptp(rows, axis=0).tolist(), strict=True):
            self._feature_spreads[name] = max(self._feature_spreads.get(name, 0), spread)
        return rows

    def _check_admission(self, game: Game) -> None:
        """Raise `_AdmissionError` if admission refuses the game, or its author's `search_copy`.

        A copy is unfair if a search could learn secrets or future luck from it. If the author wrote
        no copy method and the default one is unfair, that only rules out search, and so gets a
        note.
        """
        self._place = _Place(game.board_name(game.board))
        self._timer.cancel()  # Admission may take long, and the watchdog times each of its calls.
        admission = game.admission
        wrote_a_copy = isinstance(game, UserWrittenGame) and game.copies_itself
        if objection := admission.refusal or (wrote_a_copy and admission.unfair_copy):
            raise _AdmissionError(objection)
        if admission.unfair_copy:
            self._notes.append(
                f"Search could foresee what is to come, so mcts can't play. {game.copy_fault}"
            )

    def _note_illegal_moves(self, game: Game) -> None:
        """Add a note if playing an illegal action does not raise `ValueError`."""
        state = game.new_state(0)
        if isinstance(game, UserWrittenGame) and game.numbering:
            return  # Its moves are not integers, so we can't make up an illegal one.
        try:
            state.play(max(state.legal_actions()) + 1)
        except ValueError as error:
            if isinstance(error.__cause__ or error, ValueError):
                return
        self._notes.append(
            "play() does not raise ValueError for an illegal action. Tournaments check moves "
            "themselves, but your own code may rely on it."
        )

    def _note_what_is_missing(self, game: Game) -> None:
        """Add notes on optional parts that the game lacks, and on idle features or marks."""
        notes = game.warnings()
        if not game.has_score:
            notes.append("There is no score, so verdicts rest on win rates alone.")
        if not game.features:
            notes.append("There are no features. Tables need them; mcts and Elite do not.")
            if game.new_state(0).network_view(0) is None:
                notes.append(
                    "There is no observation(seat), which `train elite` and `build` learn from."
                )
        if game.has_marks and not self._saw_a_mark:
            notes.append("action_mark() never marked a move in these games.")
        if self._empty_choice_note:
            notes.append(self._empty_choice_note)
        for name, spread in self._feature_spreads.items():
            if not spread:
                notes.append(f"The feature {name!r} never told two moves apart in these games.")
            elif spread > _LARGE_SPREAD:
                notes.append(
                    f"The feature {name!r} differs by up to {spread:g} between moves. "
                    "Divide it down to about 1, so that weights can be compared."
                )
        try:
            cloudpickle.dumps(game.new_state(0))
        except Exception as error:
            notes.append(f"States can't be pickled ({error}), which Python players need.")
        self._notes += notes


def _summary(state: State) -> dict[str, Any]:
    """Return a dict of the state's "seat" to move, "legal actions", "scores" and "winner"."""
    seat = state.to_move()
    return {
        "seat": seat,
        "legal actions": [] if seat is None else [int(action) for action in state.legal_actions()],
        "scores": tuple(state.scores()),
        "winner": state.winner() if seat is None else None,
    }


def _require_same(seen: dict[str, Any], seen_in_twin: dict[str, Any]) -> None:
    """Raise `MistakeError` if two results of `_read_position`, from twin states, differ."""
    for name, value in seen.items():
        if value != seen_in_twin[name]:
            raise MistakeError(
                f"the {name} differed in a second game with the same seed",
                f"{_SEEDED}, and let only play() change the state",
            )


def _check_actions(game: Game, state: State) -> None:
    """Raise `MistakeError` if a legal action is listed twice, or is outside `num_actions`."""
    legal = state.legal_actions()
    if len(set(legal)) < len(legal):
        [(repeated, _)] = Counter(legal).most_common(1)
        raise MistakeError(
            "legal_actions() lists an action twice, which makes it twice as likely: "
            f"{move_text(state, repeated)}",
            "list each action once",
            "legal_actions",
        )
    if game.num_actions and not 0 <= min(legal) <= max(legal) < game.num_actions:
        raise MistakeError(
            f"legal actions run from {min(legal)} to {max(legal)}, and num_actions is "
            f"{game.num_actions}",
            "number the actions from 0, and make num_actions one more than the highest",
        )


def _check_teams_win_whole(seating: Seating, named: list[int]) -> None:
    """Raise `MistakeError` if the seats `named` as winners cut across teams.

    Any seats may stand for their one team. A tie between teams names them whole, or by their first
    seats. Anything else suggests that the rules pair the seats otherwise than `teams` does.
    """
    teams = [team for team in seating.sides if {*team} & {*named}]
    whole, firsts = {seat for team in teams for seat in team}, {team[0] for team in teams}
    if len(teams) > 1 and {*named} not in (whole, firsts):
        split = next(team for team in teams if not {*team} <= {*named})
        raise MistakeError(
            f"winner() gave {named}, which splits the team {[*split]}, and would count as a tie "
            "between teams",
            "list every seat of each team that won, and see that teams pairs the seats as the "
            "rules do",
            "winner",
        )


def _seating_in_words(game: Game) -> str:
    """Return `BoardSample.seating` for a game."""
    if game.simultaneous:
        return f"{game.seating}, choosing at once"
    return "" if game.seating.is_duel else str(game.seating)


def _main() -> None:
    """Inspect the game that is pickled on stdin, and write the findings to the file `argv[1]`."""
    # The game can be unpickled only once the parent's import path is in place.
    import_path, job, digest_only = pickle.load(sys.stdin.buffer)
    sys.path += [folder for folder in import_path if folder not in sys.path]
    variants, games, stall_seconds = pickle.loads(job)
    findings = Inspection(stall_seconds, digest_only).run(variants, games)
    Path(sys.argv[1]).write_text(json.dumps(findings._asdict()))


if __name__ == "__main__":
    _main()

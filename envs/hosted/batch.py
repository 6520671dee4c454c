"""A hosted game's states in lockstep, so that one request to the host serves them all.

A *hosted* game's rules run in another process, its *host*. A *table* is a player that scores each
move by a weighted sum of its features.
"""

import binascii
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ..core import (
    MAX_FEATURE,
    Batch,
    CompiledTable,
    FinishedGames,
    LegalActions,
    Mark,
    Positions,
    StartMoves,
    Winner,
)
from ..user.answers import are_plain_scores
from .state import (
    CHECKED_FEATURES,
    UNKNOWN,
    HostedState,
    action_marks,
    action_names,
    play_moves,
    prefetch,
    refresh,
    refresh_movers,
    search_copies,
)
from .steps import ask, queue_start
from .whole_games import play_tables

_SINGLE, _DOUBLE = np.dtype("<f4"), np.dtype("<f8")
"""A host packs features in one of these two types."""


class HostedBatch(Batch):
    """The batch of a hosted game, in which a position is a `HostedState`."""

    game: Any
    _expects_tables = False

    def expect_tables(self) -> None:
        """Fetch features and results along with the legal actions from now on, to save requests."""
        self._expects_tables = True

    def start(self, seeds: Sequence[int]) -> list[HostedState]:
        """Return a new game for each seed."""
        seeds = list(map(int, seeds))
        states = [HostedState(self.game, (None, "start", seed)) for seed in seeds]
        queue_start(self.game, states, seeds)
        return states

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[HostedState]:
        """Return a search copy of each position, from its seed."""
        return search_copies(self.game, positions, seeds)

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        """Play one legal action in each position. The host hears of it with the next question."""
        play_moves(self.game, positions, actions)

    def movers(self, positions: Positions) -> list[int | None]:
        """Return the seat to move in each position, or None where the game is over."""
        if unasked := [state for state in positions if state.seat is UNKNOWN]:
            if self._expects_tables:
                self._refresh_for_tables(unasked)
            else:
                (refresh_movers if self.game.lists_slowly else refresh)(unasked)
        return [state.seat for state in positions]

    def _refresh_for_tables(self, states: Positions) -> None:
        """Fetch and store the states' movers, actions, features and results in one request."""
        methods = ["actionFeatures", "winner", *(["scores"] if self.game.has_score else [])]
        reply = refresh(states, methods, width=len(self.game.features))
        counts = [len(state.legal or ()) for state in states]
        rows, end = self._feature_rows(reply["actionFeatures"], counts), 0
        all_scores = reply["scores"] if self.game.has_score else [None] * len(states)
        for state, count, winner, scores in zip(
            states, counts, reply["winner"], all_scores, strict=True
        ):
            start, end = end, end + count
            own_rows = None if rows is None else rows[start:end]
            state.answers = {"winner": winner, "scores": scores, CHECKED_FEATURES: own_rows}

    def _feature_rows(self, answer: Any, counts: list[int]) -> np.ndarray | None:
        """Return a host's features as one array shaped (all legal actions, features).

        `answer` is base64 of packed floats, or else a list of rows for each state. `counts` has the
        number of legal actions in each state. Return None if the shape is wrong or a value is out
        of range.
        """
        width = len(self.game.features)
        with suppress(TypeError, ValueError):
            if isinstance(answer, str):
                data = binascii.a2b_base64(answer)
                is_single = len(data) == _SINGLE.itemsize * width * sum(counts)
                rows = np.frombuffer(data, _SINGLE if is_single else _DOUBLE)
                rows = rows.astype(float).reshape(-1, width)
            else:
                by_state = [state_rows or () for state_rows in answer]
                if [*map(len, by_state)] != counts:
                    return None
                rows = np.array([*chain(*by_state)], float)
            if (
                rows.shape == (sum(counts), width)
                and -MAX_FEATURE <= rows.min() <= rows.max() <= MAX_FEATURE
            ):
                return rows
        return None

    def legal(self, positions: Positions) -> LegalActions:
        """Return the legal actions of each unfinished position."""
        if not self.game.lists_slowly:
            self.movers(positions)
        elif unlisted := [state for state in positions if state.legal is None]:
            refresh(unlisted)
        return [state.legal for state in positions]

    def features(self, positions: Positions, legal: LegalActions) -> np.ndarray:
        """Return a row of features for each legal action, one position after another."""
        if self._expects_tables:
            parts = [state.answers and state.answers.get(CHECKED_FEATURES) for state in positions]
            if set(map(type, parts)) == {np.ndarray}:
                return np.concatenate(parts)
        reply = ask(positions, ["actionFeatures"], width=len(self.game.features))
        if (rows := self._feature_rows(reply["actionFeatures"], [*map(len, legal)])) is not None:
            return rows
        return super().features(positions, legal)  # One state at a time, it says what is wrong.

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        """Return what a network in the given seat reads of each position."""
        if "observation" in self.game.methods:
            seen = ask(positions, ["observation"], seats=[*map(int, seats)])["observation"]
            if None not in seen:
                return seen
        prefetch(self.game, positions, "grid")
        return super().observations(positions, seats)

    def names(self, positions: Positions, legal: LegalActions) -> list[str]:
        """Return the name of each legal action, one position after another."""
        if not self.game.names_moves:
            return super().names(positions, legal)
        return action_names(self.game, positions, legal)

    def marks(self, positions: Positions, legal: LegalActions) -> list[Mark]:
        """Return the mark of each legal action, one position after another."""
        if not self.game.has_marks:
            return [None] * sum(map(len, legal))
        return action_marks(self.game, positions, legal)

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        """Return every seat's score in each position."""
        if not self.game.has_score:
            return [(0,) * self.seating.seats] * len(positions)
        answers = prefetch(self.game, positions, "scores")
        return (
            answers
            if are_plain_scores(answers, list, self.seating.seats)
            else super().scores(positions)
        )

    def winners(self, positions: Positions) -> list[Winner]:
        """Return the winner of each finished game, and fetch its scores in the same request."""
        prefetch(self.game, positions, "winner", "scores")
        return super().winners(positions)

    def can_play_out(self, policies: Sequence[Any], move_cap: int, lines: StartMoves = ()) -> bool:
        """Return whether the host can play whole games by itself.

        The host must offer that, the game must be a duel, both `policies` must be tables, and
        `lines` must hold no start moves.
        """
        are_tables = all(isinstance(each, CompiledTable) for each in policies)
        is_offered = "games" in self.game.capabilities and self.seating.is_duel
        return is_offered and are_tables and not any(lines)

    def play_out(
        self,
        policies: Sequence[Any],
        seeds: np.ndarray,
        opening_plies: int,
        move_cap: int,
        check: Callable[[], None] = lambda: None,
        lines: StartMoves = (),
    ) -> FinishedGames:
        """Have the host play a game between two tables for each row of `seeds`, and return them.

        A game begins with `opening_plies` random moves, and is cut short at `move_cap` plies.
        `check` is called before each request, and may raise to stop play. `lines` is not used. The
        result may hold only the first of the games.
        """
        return play_tables(self.game, policies, seeds, opening_plies, move_cap, check)

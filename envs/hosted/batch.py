"""A hosted game's states in step. Moves wait, and go to the host with the next question."""

import binascii
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ..admission import DataPath
from ..core import MAX_ACTION, MAX_FEATURE, Batch, Endings, Legal, Linear, Lines, Positions
from .host import Host, host_of
from .state import ROWS, UNKNOWN, HostedState, whole
from .whole_games import play_tables

_SEATS = {0, 1, None}
_SEAT_TYPES = {int, type(None)}


class HostedBatch(Batch):
    game: Any
    _ahead = False
    _may_fail = False
    """Its states are mixtures of two games, on which sound rules may well throw."""

    def expect_tables(self) -> None:
        """They then come with each look, which spares a wait for each."""
        self._ahead = True

    def start(self, seeds: Sequence[int]) -> list[HostedState]:
        seeds = list(map(int, seeds))
        states = [HostedState(self, (None, "start", seed)) for seed in seeds]
        with host_of(self.game.rules) as host:
            host.slots.deeds.append(
                ["start", _housed(states, host), seeds, *self.game.setting.values()]
            )
        return states

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[HostedState]:
        seeds = list(map(int, seeds))
        twins = [
            HostedState(self, (state.history, "copy", seed), state.legal)
            for state, seed in zip(positions, seeds, strict=True)
        ]
        with host_of(self.game.rules) as host:
            sources = self._slots(positions, host)
            host.slots.deeds.append(["copy", _housed(twins, host), seeds, sources])
        return twins

    def graft(self, state: HostedState, donor: HostedState, path: DataPath) -> HostedState:
        """See `State.with_part_of`."""
        mixtures = HostedBatch(self.game)
        mixtures._may_fail = True
        twin = HostedState(mixtures, (state.history, "graft", (path, donor)))
        with host_of(self.game.rules) as host:
            source, giver = self._slots([state, donor], host)
            host.slots.deeds.append(["graft", _housed([twin], host), [path], [source], [giver]])
        return twin

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        if unseen := [state for state in positions if state.legal is None]:
            self.look(unseen)
        indices = [state.legal.index(a) for state, a in zip(positions, actions, strict=True)]
        with host_of(self.game.rules) as host:
            host.slots.deeds.append(["play", self._slots(positions, host), indices])
        for state, index in zip(positions, indices, strict=True):
            state.history, state.seat = (state.history, "play", index), UNKNOWN
            state.legal = state.known = None

    def give(self, state: HostedState, seat: int, piece: str) -> None:
        with host_of(self.game.rules) as host:
            host.slots.deeds.append(["give", self._slots([state], host), [[seat, piece]]])
        state.history, state.seat = (state.history, "give", [seat, piece]), UNKNOWN
        state.legal = state.known = None

    def _slots(self, states: Positions, host: Host) -> list[int]:
        """A state that this run of the host has not met is played again in it."""
        slots = host.slots
        for state in [state for state in states if state.slots is not slots]:
            own = _housed([state], host)
            extras = {"start": state.batch.game.setting.values(), "copy": [own]}
            for deed, what in state.deeds():
                if deed == "graft":
                    what, donor = what
                    extras[deed] = [own, self._slots([donor], host)]
                slots.deeds.append([deed, own, [what], *extras.get(deed, ())])
        return [state.slot for state in states]

    def ask(self, states: Positions, names: Sequence[str], **more: Any) -> dict[str, Any]:
        """Each named method's answers, one for each state. Features may come packed."""
        if not states:
            return {name: [] for name in names}
        with host_of(self.game.rules) as host:
            slots = self._slots(states, host)
            deeds, host.slots.deeds = host.slots.deeds, []
            request = {"type": "step", "do": deeds, "slots": slots, "ask": names, **more}
            reply = host.ask(request, len(slots), self._may_fail)
            for name in names:
                given = reply.get(name)
                is_packed = type(given) is str and name == "actionFeatures" and "width" in more
                if not is_packed and (type(given) is not list or len(given) != len(slots)):
                    raise host.garbage(reply, f'"{name}" is a list of one answer for each slot')
            return reply

    def look(self, states: Positions, names: Sequence[str] = (), **more: Any) -> dict[str, Any]:
        """Find who moves, and their legal actions. Returns the answers to `names`."""
        reply = self.ask(states, ["toMove", "legalActions", *names], **more)
        seats, legal = reply["toMove"], reply["legalActions"]
        if not (set(map(type, seats)) <= _SEAT_TYPES and set(seats) <= _SEATS):
            seats = [state.checked_mover(s) for state, s in zip(states, seats, strict=True)]
        is_plain = _are_numbers(
            [a for a, seat in zip(legal, seats, strict=True) if seat is not None]
        )
        for state, seat, actions in zip(states, seats, legal, strict=True):
            state.seat = seat
            state.legal = actions if is_plain or seat is None else _checked(state, actions)
        return {name: reply.get(name) for name in (*names, *["picks"] * ("chances" in more))}

    def play_chances(self, state: HostedState, chances: Sequence[float]) -> int:
        """Play a random move for each of these numbers, up to the end. Returns how many."""
        answers = self.look([state], ["winner"], chances=chances)
        if not _are_numbers([answers["picks"]]):
            with host_of(self.game.rules) as host:
                raise host.garbage(answers, '"picks" lists the moves that the chances chose')
        for index in answers["picks"]:
            state.history = state.history, "play", index
        state.known = {"winner": answers["winner"][0]}
        return len(answers["picks"])

    def movers(self, positions: Positions) -> list[int | None]:
        if unseen := [state for state in positions if state.seat is UNKNOWN]:
            (self._look_ahead if self._ahead else self.look)(unseen)
        return [state.seat for state in positions]

    def _look_ahead(self, states: Positions) -> None:
        names = ["actionFeatures", "winner", *["scores"] * self.game.has_score]
        reply = self.look(states, names, width=len(self.game.features))
        counts = [len(state.legal or ()) for state in states]
        rows, end = self._rows(reply["actionFeatures"], counts), 0
        answers = zip(states, counts, reply["winner"], reply.get("scores", counts), strict=True)
        for state, count, winner, scores in answers:
            own = None if rows is None else rows[end : (end := end + count)]
            state.known = {"winner": winner, "scores": scores, ROWS: own}

    def _rows(self, given: Any, counts: list[int]) -> np.ndarray | None:
        """None unless they are sound."""
        width = len(self.game.features)
        with suppress(TypeError, ValueError):
            if isinstance(given, str):
                data = binascii.a2b_base64(given)
                kind = "<f4" if len(data) == 4 * width * sum(counts) else "<f8"
                rows = np.frombuffer(data, kind).astype(float).reshape(-1, width)
            else:
                given = [each or () for each in given]
                rows = np.array([*chain(*given)] if [*map(len, given)] == counts else [], float)
            if (
                rows.shape == (sum(counts), width)
                and -MAX_FEATURE <= rows.min() <= rows.max() <= MAX_FEATURE
            ):
                return rows
        return None

    def legal(self, positions: Positions) -> Legal:
        self.movers(positions)
        return [state.legal for state in positions]

    def features(self, positions: Positions, legal: Legal) -> np.ndarray:
        width, counts = len(self.game.features), list(map(len, legal))
        if self._ahead:
            parts = [state.known and state.known.get(ROWS) for state in positions]
            if set(map(type, parts)) == {np.ndarray}:
                return np.concatenate(parts)
        given = self.ask(positions, ["actionFeatures"], width=width)["actionFeatures"]
        if (rows := self._rows(given, counts)) is not None:
            return rows
        return super().features(positions, legal)

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        if "observation" in self.game.methods:
            seen = self.ask(positions, ["observation"], seats=[*map(int, seats)])["observation"]
            if None not in seen:
                return seen
        self._learn(positions, "grid")
        return super().observations(positions, seats)

    def names(self, positions: Positions, legal: Legal) -> list[str]:
        if not self.game.names_moves:
            return super().names(positions, legal)
        self._learn(positions, "actionName")
        for state, actions in zip(positions, legal, strict=True):
            if type(given := state.known["actionName"]) is not list or len(given) != len(actions):
                raise state.nonsense("action_name", given, "give each legal action a name")
        return [str(name) for state in positions for name in state.known["actionName"]]

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        if not self.game.has_score:
            return [(0, 0)] * len(positions)
        given = self._learn(positions, "scores")
        if set(map(type, given)) == {list} and set(map(len, given)) == {2}:
            flat = list(chain.from_iterable(given))
            if set(map(type, flat)) <= {int, float} and sum(map(abs, flat)) < 1e12:
                return given
        return super().scores(positions)

    def results(self, positions: Positions) -> list[tuple[int | None, float]]:
        self._learn(positions, "winner", "scores")
        return super().results(positions)

    def _learn(self, states: Positions, *methods: str) -> list[Any]:
        """Have the states know these answers, so that they need not ask. Returns the first's."""
        if not (names := [name for name in methods if name in self.game.methods]):
            return []
        lacking = [state for state in states if names[0] not in (state.known or ())]
        reply = self.ask(lacking, names)
        for name in names:
            for state, answer in zip(lacking, reply[name], strict=True):
                state.known = {**(state.known or {}), name: answer}
        return [state.known[names[0]] for state in states]

    def plays_out(self, policies: Sequence[Any], move_cap: int, lines: Lines = ()) -> bool:
        """A host's whole games begin at the real start, so any others are played in step."""
        are_tables = all(isinstance(each, Linear) for each in policies)
        return "games" in self.game.can and are_tables and not any(lines)

    def play_out(
        self, policies: Sequence[Any], seeds: np.ndarray, opening_plies: int, move_cap: int,
        check: Callable[[], None] = lambda: None, lines: Lines = (),
    ) -> Endings:  # fmt: skip
        return play_tables(self.game, policies, seeds, opening_plies, move_cap, check)


def _housed(states: Positions, host: Host) -> list[int]:
    numbers = host.slots.take(len(states))
    for state, number in zip(states, numbers, strict=True):
        state.slots, state.slot = host.slots, number
    return numbers


def _are_numbers(lists: Sequence[Any]) -> bool:
    if set(map(type, lists)) != {list} or not all(lists):
        return False
    flat = list(chain.from_iterable(lists))
    return set(map(type, flat)) == {int} and -MAX_ACTION <= min(flat) <= max(flat) <= MAX_ACTION


def _checked(state: HostedState, given: Any) -> list[int]:
    try:
        if type(given) is not list:
            raise state.nonsense("legal_actions", given, "return a list of numbers or text")
        return state.checked_actions(given if str in map(type, given) else [*map(whole, given)])
    except BaseException:
        state.seat = UNKNOWN
        raise

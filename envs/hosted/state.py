"""A state whose rules run in another process, the *host*, and the answers that it caches.

The functions below `HostedState` act on many states with one request. `HostedBatch` uses them for
games in lockstep, and a single state uses them for itself. To *queue* an operation is to hold it
back, and send it with the next request that needs an answer.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..admission import DataPath, Unordered
from ..core import MAX_PLIES, InputError, Mark, Seating, State, Winner, counted
from ..user.actions import MoveNumbering, text_of
from ..user.answers import CheckedState, are_plain_actions, are_plain_seats, is_plain_mark
from .host import host_of
from .sources import camel
from .steps import RemoteState, ask, queue_change, queue_copy, queue_graft

UNKNOWN: Any = object()
"""This stands for the seat to move until the host has been asked."""
CHECKED_FEATURES = "rows"
"""This is the key in `HostedState.answers` for the features as an array, already checked."""
_ROLLOUT_CHUNK = 128
"""A rollout in the host is sent this many random numbers at a time."""
_ONE_MARK_EACH = "give each legal action a mark, or None"


class HostedState(RemoteState, CheckedState):
    """One game in a host. Each call waits for the host, so `HostedBatch` is far quicker."""

    seat: Any = UNKNOWN
    """This is the seat to move, None once the game is over, or `UNKNOWN`."""
    legal: Any = None
    """These are the legal actions, if known. A copy has its original's until the host is asked."""
    answers: dict[str, Any] | None = None
    """These are other answers that have come for this position, by the protocol's method names."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the game and the history, from which any host can rebuild the state."""
        return _unpickled, (self.game, self.operations())

    @property
    def _numbering(self) -> MoveNumbering:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return the game's mapping between the rules' text moves and integer actions."""
        return self.game.numbering

    @property
    def _seating(self) -> Seating:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return the game's seats, grouped into sides."""
        return self.game.seating

    def _raw_answer(self, method: str, seat: int | None = None) -> Any:
        """Return the host's unchecked answer to `method`, or `State`'s if the rules lack it.

        `method` is the Python name. `seat` is the argument for a method that takes one.
        """
        if (name := camel(method)) not in self.game.methods:
            arguments = [seat] if method in ("observation", "render") else []
            return vars(State)[method](self, *arguments)
        if self.answers and name in self.answers:
            answer = self.answers[name]
        else:
            answer = ask([self], [name], seats=[seat])[name][0]
        return _keyed_by_seat(answer) if method == "scores" else answer

    def locate_at_method(self, method: str, text: str) -> str:
        """Return the message `text` in the rules' language, after the file and line of `method`."""
        sources = self.game.sources
        return sources.locate(sources.reworded(text), method=method)

    def refreshed(self) -> "HostedState":
        """Ask the host for the mover and the legal actions, and return this state.

        The scores and the count of pending choices come too, since most callers that take one
        state at a time want them.
        """
        methods = ["scores"] if self.game.has_score else []
        if "pendingChoices" in self.game.methods:
            methods.append("pendingChoices")
        reply = refresh([self], methods)
        self.answers = {method: reply[method][0] for method in methods}
        return self

    def to_move(self) -> int | None:
        """Return the seat to move, or None once the game is over."""
        return (self.refreshed() if self.seat is UNKNOWN else self).seat

    def legal_actions(self) -> list[int]:
        """Return the legal actions as integers, or [] once the game is over."""
        if self.to_move() is None:
            return []
        return list((self.refreshed() if self.legal is None else self).legal)

    def play(self, action: int) -> None:
        """Play a move and wait for the host. Raise `ValueError` if the move is not legal."""
        if action not in self.legal_actions():
            raise ValueError(f"action {action!r} is not legal here")
        play_moves(self.game, [self], [action])
        self.refreshed()

    def pending_choices(self) -> int:
        """Return how many of the latest moves are choices that the host is holding back."""
        count = with_integers(self._raw_answer("pending_choices"))
        if type(count) is not int or count < 0:
            raise self.bad_answer("pending_choices", count, "return a whole number, 0 or more")
        return count

    def give(self, seat: int, piece: str) -> None:
        """Hand `seat` the piece with this name, such as a card, before the first move."""
        queue_change(self.game, "give", [self], [[seat, piece]])
        self.history, self.seat = (self.history, "give", [seat, piece]), UNKNOWN
        self.legal = self.answers = None

    def winner(self) -> Winner:
        """Return the seat or seats that won, or None if nobody did or the game is unfinished."""
        return super().winner() if self.to_move() is None else None

    def action_features(self) -> np.ndarray:
        """Return finite features with the shape (legal actions, features), or raise."""
        count, width = len(self.legal_actions()), len(self.game.features)
        if not (count and width):
            return np.zeros((count, width))
        if self.answers and self.answers.get(CHECKED_FEATURES) is not None:
            return self.answers[CHECKED_FEATURES]
        rows = super().action_features()
        if rows.shape != (count, width) or not np.isfinite(rows).all():
            each = counted(width, "finite number")
            fix = f"return {count} rows, one for each legal action, of {each}"
            raise self.bad_answer("action_features", rows.tolist(), fix)
        return rows

    def _checked_seat(self, method: str, seat: Any, when_none: str) -> int:
        """Return `seat`, the host's answer to `method`, as an integer, or raise `InputError`.

        A host may write 1 as 1.0. `when_none` tells the error's reader when None is the right
        answer.
        """
        return super()._checked_seat(method, _int_if_whole(seat), when_none)

    def checked_mover(self, seat: Any) -> int | None:
        """Return the host's answer to `toMove` as a seat or None, or raise `InputError`."""
        if type(seat) is list:
            fix = f"where seats choose at once, {self.game.turn_advice()}"
            raise self.bad_answer("to_move", seat, fix)
        return super().checked_mover(seat)

    def action_name(self, action: int) -> str:
        """Return the rules' name for a legal action, or else the move's own text."""
        if not self.game.names_moves or action not in self.legal_actions():
            return text_of(self.own_action(action))
        names = action_names(self.game, [self], [self.legal])
        return names[self.legal.index(action)]

    def action_mark(self, action: int) -> Mark:
        """Return the rules' mark on a legal action, or None if it has none."""
        if not self.game.has_marks or action not in self.legal_actions():
            return None
        [marks] = _answers_by_action(self.game, [self], [self.legal], "action_mark", _ONE_MARK_EACH)
        return self.checked_mark(marks[self.legal.index(action)])

    def observation(self, seat: int) -> Any:
        """Return what `seat` can see, or None if the game doesn't say."""
        return self._raw_answer("observation", seat)

    def render(self, seat: int | None = None) -> str:
        """Return the position as text, or "" where that could show `seat` another's secrets."""
        if self.game.hidden_information and seat is not None and not self.game.renders_for_seats:
            return ""
        return str(self._raw_answer("render", seat) or "")

    def search_copy(self, seed: int) -> "HostedState":
        """Return the rules' own search copy, or else the host's exact copy."""
        [duplicate] = search_copies(self.game, [self], [seed])
        return duplicate.refreshed()

    def stored_data(self) -> Any:
        """Return the state's fields as nested dicts and lists, or None if the host can't."""
        if "storedData" not in self.game.capabilities:
            return None
        return _with_sets(ask([self], ["storedData"])["storedData"][0])

    def with_part_of(self, donor: Any, path: DataPath) -> "HostedState":
        """Return an exact copy, but with `donor`'s value at this `path` into `stored_data`."""
        mixture = HostedState(self.game, (self.history, "graft", (path, donor)), may_fail=True)
        queue_graft(mixture, self, donor, path)
        return mixture.refreshed()

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """Finish the game with random moves, inside the host where that is possible.

        `uniform` returns a random number in [0, 1). The host is sent more numbers than it may use,
        so it plays only if `uniform` is a method of a `random.Random`, which we then wind back to
        just after the last one used. Otherwise the moves are made one request at a time.
        """
        generator = getattr(uniform, "__self__", None)
        if isinstance(generator, random.Random) and "chances" in self.game.capabilities:
            for _ in range(MAX_PLIES // _ROLLOUT_CHUNK):
                if self.to_move() is None:
                    return
                before = generator.getstate()
                used = self._play_in_host([uniform() for _ in range(_ROLLOUT_CHUNK)])
                generator.setstate(before)
                for _ in range(used):
                    uniform()
        super().play_at_random(uniform)

    def _play_in_host(self, chances: Sequence[float]) -> int:
        """Have the host play one random move for each number in `chances`, which lie in [0, 1).

        Return how many moves it played, which is fewer if the game ended.
        """
        reply = refresh([self], ["winner"], chances=chances)
        picks = reply.get("picks")
        if not are_plain_actions([picks]):
            with host_of(self.game.rules) as host:
                raise host.protocol_error(
                    {"winner": reply["winner"], "picks": picks},
                    '"picks" lists the moves that the chances chose',
                )
        for index in reply["picks"]:
            self.history = self.history, "play", index
        self.answers = {"winner": reply["winner"][0]}
        return len(reply["picks"])


def refresh(
    states: Sequence[HostedState], methods: Sequence[str] = (), **keys: Any
) -> dict[str, Any]:
    """Ask the host for each state's mover and legal actions, and store them in the state.

    Return the reply, which also answers `methods`. `keys` are added to the request.
    """
    is_watched = bool(states) and _may_hold_unforeseen_choice(states[0].game)
    if is_watched and "pendingChoices" not in methods:
        methods = [*methods, "pendingChoices"]
    reply = ask(states, ["toMove", "legalActions", *methods], **keys)
    if is_watched and any(reply["pendingChoices"]):
        text = (
            "to_move() lists seats that choose at once, which a sample of random games did not "
            "show: give the game  simultaneous = True"
        )
        raise InputError(states[0].locate_at_method("to_move", text))
    seats, legal = reply["toMove"], reply["legalActions"]
    if states and not are_plain_seats(seats, states[0].game.seats):
        seats = [state.checked_mover(seat) for state, seat in zip(states, seats, strict=True)]
    is_plain = are_plain_actions(
        [actions for actions, seat in zip(legal, seats, strict=True) if seat is not None]
    )
    for state, seat, actions in zip(states, seats, legal, strict=True):
        state.seat = seat
        state.legal = actions if is_plain or seat is None else _checked_actions(state, actions)
    return reply


def refresh_movers(states: Sequence[HostedState]) -> None:
    """Ask the host for each state's mover alone, and store it in the state."""
    for state, seat in zip(states, ask(states, ["toMove"])["toMove"], strict=True):
        state.seat = state.checked_mover(seat)


def _may_hold_unforeseen_choice(game: Any) -> bool:
    """Return whether the host could hold a choice back, in a game not known to be simultaneous."""
    return game.may_hold_choices and not game.simultaneous


def play_moves(game: Any, states: Sequence[HostedState], actions: Sequence[int]) -> None:
    """Queue one legal action in each state, and forget what was known of the old positions."""
    if unasked := [state for state in states if state.legal is None]:
        refresh(unasked)
    indices = [state.legal.index(action) for state, action in zip(states, actions, strict=True)]
    queue_change(game, "play", states, indices)
    for state, index in zip(states, indices, strict=True):
        state.history, state.seat = (state.history, "play", index), UNKNOWN
        state.legal = state.answers = None


def search_copies(
    game: Any, states: Sequence[HostedState], seeds: Sequence[int]
) -> list[HostedState]:
    """Queue a search copy of each state, from its seed, and return the copies."""
    seeds, copies = list(map(int, seeds)), []
    for state, seed in zip(states, seeds, strict=True):
        duplicate = HostedState(game, (state.history, "copy", seed), state.may_fail)
        duplicate.legal = state.legal
        copies.append(duplicate)
    queue_copy(game, copies, states, seeds)
    return copies


def prefetch(game: Any, states: Sequence[HostedState], *methods: str) -> list[Any]:
    """Fetch in one request, and cache, the states' answers to the `methods` that the rules have.

    `methods` are named as in the protocol, such as "actionName". Return each state's answer to the
    first that the rules have, or [] if they have none. A state with that answer cached is not
    asked.
    """
    if not (offered := [method for method in methods if method in game.methods]):
        return []
    lacking = [state for state in states if offered[0] not in (state.answers or ())]
    reply = ask(lacking, offered)
    for method in offered:
        for state, answer in zip(lacking, reply[method], strict=True):
            state.answers = {**(state.answers or {}), method: answer}
    return [(state.answers or {})[offered[0]] for state in states]


def action_names(
    game: Any, states: Sequence[HostedState], wanted: Sequence[Sequence[int]]
) -> list[str]:
    """Return the rules' name for each of the `wanted` legal actions, one state after another."""
    answers = _answers_by_action(
        game, states, wanted, "action_name", "give each legal action a name"
    )
    return [str(name) for names in answers for name in names]


def action_marks(
    game: Any, states: Sequence[HostedState], wanted: Sequence[Sequence[int]]
) -> list[Mark]:
    """Return the rules' mark on each of the `wanted` legal actions, one state after another."""
    answers = _answers_by_action(game, states, wanted, "action_mark", _ONE_MARK_EACH)
    return [
        mark if is_plain_mark(mark) else state.checked_mark(mark)
        for state, marks in zip(states, answers, strict=True)
        for mark in marks
    ]


def _answers_by_action(
    game: Any, states: Sequence[HostedState], wanted: Sequence[Sequence[int]], method: str, fix: str
) -> list[list[Any]]:
    """Fetch in one request each state's answers to `method`, for its `wanted` legal actions.

    `method` is the Python name. Raise `InputError`, with `fix`, unless a host answers for each of a
    state's legal actions.
    """
    answers = []
    for state, given, own in zip(
        states, prefetch(game, states, camel(method)), wanted, strict=True
    ):
        legal = state.legal_actions()
        if type(given) is not list or len(given) != len(legal):
            raise state.bad_answer(method, given, fix)
        answers.append(given if own == legal else [given[legal.index(action)] for action in own])
    return answers


def _checked_actions(state: HostedState, answer: Any) -> list[int]:
    """Return a host's list of legal actions as integers, or raise `InputError`."""
    try:
        if type(answer) is not list:
            raise state.bad_answer("legal_actions", answer, "return a list of numbers or text")
        has_text = str in map(type, answer)
        return state.checked_actions(answer if has_text else [*map(_int_if_whole, answer)])
    except BaseException:
        state.seat = UNKNOWN  # The next question must ask the host again, and fail again.
        raise


def _with_sets(tree: Any) -> Any:
    """Return a host's JSON data with each `{"$set": members}` turned into an `Unordered` list."""
    if isinstance(tree, list):
        return [*map(_with_sets, tree)]
    if not isinstance(tree, dict):
        return tree
    if "$set" in tree:
        return Unordered.of(map(_with_sets, tree["$set"]))
    return {key: _with_sets(part) for key, part in tree.items()}


def _unpickled(game: Any, operations: Sequence[tuple[str, Any]]) -> HostedState:
    """Return the state that a history of operations, such as ("start", seed), leads to.

    A host replays them when the state is first asked anything.
    """
    history: Any = None
    for operation, argument in operations:
        history = history, operation, argument
    return HostedState(game, history)


def _keyed_by_seat(scores: Any) -> Any:
    """Return a host's scores, with integers for keys if they are by seat, since JSON's are text."""
    if type(scores) is dict and all(map(str.isdecimal, scores)):
        return {int(seat): score for seat, score in scores.items()}
    return scores


def with_integers(value: Any) -> Any:
    """Return a host's number, or nested lists of numbers, with each whole float as an integer."""
    return [*map(with_integers, value)] if type(value) is list else _int_if_whole(value)


def _int_if_whole(value: Any) -> Any:
    """Return a whole float as an integer, since Lua and GDScript write 2 as 2.0."""
    return int(value) if type(value) is float and value.is_integer() else value

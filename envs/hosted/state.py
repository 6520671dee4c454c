"""A state that lives in a host, with all that it takes to make it again in another."""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..admission import DataPath, Unordered
from ..core import MAX_PLIES, State, counted
from ..user.actions import text_of
from ..user.answers import CheckedState
from .host import Slots
from .sources import camel

if TYPE_CHECKING:
    from .batch import HostedBatch

UNKNOWN: Any = object()
ROWS = "rows"
"""Among what a state knows: its features, already checked."""
History = tuple[Any, str, Any]
"""The history before, a deed of the protocol, and what that deed takes for one slot."""
_CHANCES = 128
"""Random numbers that go to the host at a time."""


class HostedState(CheckedState):
    """Its calls wait for the host one by one. `HostedBatch` is the quick way."""

    slots: Slots | None = None
    slot = 0
    seat: Any = UNKNOWN
    legal: Any = None
    """A copy has its original's, until the host is asked."""
    known: dict[str, Any] | None = None
    """Other answers that have come for this position."""

    def __init__(self, batch: "HostedBatch", history: History, legal: Any = None) -> None:
        self.batch, self.history, self.legal = batch, history, legal

    def __del__(self) -> None:
        if self.slots:
            self.slots.free.append(self.slot)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.batch.game, self.deeds())

    def deeds(self) -> list[tuple[str, Any]]:
        deeds, history = [], self.history
        while history:
            history, *deed = history
            deeds.append(tuple(deed))
        return deeds[::-1]

    @property
    def _numbering(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.batch.game.numbering

    def _given(self, method: str, seat: int | None = None) -> Any:
        if (name := camel(method)) not in self.batch.game.methods:
            return vars(State)[method](self, *[seat] * (method in ("observation", "render")))
        if self.known and name in self.known:
            return self.known[name]
        return self.batch.ask([self], [name], seats=[seat])[name][0]

    def at_method(self, method: str, text: str) -> str:
        sources = self.batch.game.sources
        return sources.at(sources.reworded(text), None, None, method)

    def look(self) -> "HostedState":
        """Have the host catch up. Scores come along, as most who take one state want them."""
        names = ["scores"] * self.batch.game.has_score
        self.known = {name: given[0] for name, given in self.batch.look([self], names).items()}
        return self

    def to_move(self) -> int | None:
        return (self.look() if self.seat is UNKNOWN else self).seat

    def legal_actions(self) -> list[int]:
        return [] if self.to_move() is None else list(self.legal)

    def play(self, action: int) -> None:
        if action not in self.legal_actions():
            raise ValueError(f"action {action!r} is not legal here")
        self.batch.play([self], [action])
        self.look()

    def give(self, seat: int, piece: str) -> None:
        self.batch.give(self, seat, piece)

    def winner(self) -> int | None:
        return super().winner() if self.to_move() is None else None

    def action_features(self) -> np.ndarray:
        count, width = len(self.legal_actions()), len(self.batch.game.features)
        if not (count and width):
            return np.zeros((count, width))
        if self.known and self.known.get(ROWS) is not None:
            return self.known[ROWS]
        rows = super().action_features()
        if rows.shape != (count, width) or not np.isfinite(rows).all():
            each = counted(width, "finite number")
            fix = f"return {count} rows, one for each legal action, of {each}"
            raise self.nonsense("action_features", rows.tolist(), fix)
        return rows

    def _seat(self, method: str, seat: Any, when_none: str) -> int:
        return super()._seat(method, whole(seat), when_none)

    def action_name(self, action: int) -> str:
        if not self.batch.game.names_moves or action not in self.legal_actions():
            return text_of(self.own_action(action))
        names = self.batch.names([self], [self.legal])
        return names[self.legal.index(action)]

    def observation(self, seat: int) -> Any:
        return self._given("observation", seat)

    def render(self, seat: int | None = None) -> str:
        game = self.batch.game
        if game.hidden_information and seat is not None and not game.renders_for_seats:
            return ""
        return str(self._given("render", seat) or "")

    def search_copy(self, seed: int) -> "HostedState":
        return self.batch.copy([self], [seed])[0].look()

    def stored_data(self) -> Any:
        if "storedData" not in self.batch.game.can:
            return None
        return _with_sets(self.batch.ask([self], ["storedData"])["storedData"][0])

    def with_part_of(self, donor: Any, path: DataPath) -> "HostedState":
        return self.batch.graft(self, donor, path).look()

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """In the host, if the numbers that it leaves over can be put back."""
        source = getattr(uniform, "__self__", None)
        if isinstance(source, random.Random) and "chances" in self.batch.game.can:
            for _ in range(MAX_PLIES // _CHANCES):
                if self.to_move() is None:
                    return
                before = source.getstate()
                used = self.batch.play_chances(self, [uniform() for _ in range(_CHANCES)])
                source.setstate(before)
                for _ in range(used):
                    uniform()
        super().play_at_random(uniform)


def _with_sets(tree: Any) -> Any:
    """Stored data, from the protocol's form of it, in which a set is `{"$set": members}`."""
    if isinstance(tree, list):
        return [*map(_with_sets, tree)]
    if not isinstance(tree, dict):
        return tree
    if "$set" in tree:
        return Unordered.of(map(_with_sets, tree["$set"]))
    return {key: _with_sets(part) for key, part in tree.items()}


def _restored(game: Any, deeds: Sequence[tuple[str, Any]]) -> HostedState:
    history: Any = None
    for deed in deeds:
        history = history, *deed
    return HostedState(game.batch(), history)


def whole(value: Any) -> Any:
    """Lua and GDScript write 2 as 2.0."""
    return int(value) if type(value) is float and value.is_integer() else value

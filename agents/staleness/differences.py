"""Comparing recorded games with their replay, to say which part of the game has changed.

The games were recorded when a network was trained, and their moves are replayed under today's
rules. `then` is a recorded position, and `now` is its replay. The network's `Encoding` says which
features it reads, and whether it knows an action by its number or by its name.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from ...envs.core import listed
from ..encoding.encoding import ActionKey, Encoding
from .recording import Playthrough, RecordedPosition

Part = Literal["numbers", "rules", "actions", "observation", "features"]
_RULE_PARTS: frozenset[Part] = frozenset({"numbers", "rules", "actions"})
"""These parts change with a game's balance. The others are how a network reads the game."""

_TOLERANCE = 1e-5
"""Numbers this close are the same, whichever processor or language worked them out."""
_LONGEST_VALUE = 60
_MOST_LISTED = 4
_LEAST_GAMES_WITH_NAME = 3
"""A name has a number of its own only if it came with that one in this many games."""


class Difference(NamedTuple):
    """A change to one part of a game, with an example in words."""

    part: Part
    example: str
    share_of_games: float | None = None
    """Where only values in the observation or the features differ, they do so in this share of the
    recorded games. Such a difference may be no more than the trace of a changed rule."""

    @property
    def is_rule_change(self) -> bool:
        """Return whether the rules changed, as opposed to how the game is shown to a network.

        Changed values in the observation or the features count as a rule if under half of the games
        show them, since one changed card shows in few games, and a rebuilt observation in most.
        """
        return self.part in _RULE_PARTS or (
            self.share_of_games is not None and self.share_of_games < 0.5
        )

    def __str__(self) -> str:
        """Return the change as a sentence for the user."""
        verb = "has" if self.part == "observation" else "have"
        return f"The {self.part} {verb} changed: {self.example}."


class _PositionPair(NamedTuple):
    """One position, as it was recorded and as it is today."""

    then: RecordedPosition
    now: RecordedPosition
    game: Playthrough
    ply: int

    @property
    def place(self) -> str:
        """Return a phrase that says where in which game this position is."""
        game = f"the game with seed {self.game.seed}"
        if not self.ply:
            return f"at the start of {game}"
        before = self.game.positions[self.ply - 1]
        assert before.move is not None
        return f"after move {self.ply} ({before.name_of(before.move)}) of {game}"


class _Example(NamedTuple):
    """One place where a difference shows. Examples sort with the earliest ply first."""

    ply: int
    text: str
    seed: int


def differences_between(
    recorded: Sequence[Playthrough], replayed: Sequence[Playthrough], encoding: Encoding
) -> list[Difference]:
    """Return at most one difference for each part of the game, each with its earliest example."""
    if recorded == replayed:
        return []
    found = _Comparison(recorded, replayed, encoding).differences()
    # If every number still does what it did, the actions have at most been renamed.
    if encoding.names or not any(each.part in _RULE_PARTS for each in found):
        return found
    if renumbering := _renumbering(recorded, replayed):
        return _Comparison(recorded, replayed, encoding, renumbering).differences()
    return found


class _Comparison:
    """A collector of the differences between recorded games and their replays."""

    def __init__(
        self,
        recorded: Sequence[Playthrough],
        replayed: Sequence[Playthrough],
        encoding: Encoding,
        renumbering: str = "",
    ) -> None:
        """Collect examples from every game and its replay.

        `renumbering` is the text on actions that have new numbers, if any have.
        """
        self._encoding, self._games, self._renumbering = encoding, len(recorded), renumbering
        self._old_actions = self._all_actions(recorded) | {*encoding.actions, *encoding.names}
        self._present_actions = self._all_actions(replayed)
        self._examples: dict[Part, list[_Example]] = {}
        self._fields_change = _changed_fields(recorded, replayed)
        for game, replay in zip(recorded, replayed, strict=True):
            self._add(game, replay)

    def differences(self) -> list[Difference]:
        """Return one difference for each changed part, with its earliest example."""
        found: dict[Part, Difference] = {}
        for part, examples in sorted(self._examples.items(), reverse=True):
            text = min(examples).text
            if part in _RULE_PARTS:
                found[part] = Difference(part, text)
            # Under other rules a seat sees other things, however they are shown to it.
            elif "rules" not in self._examples:
                if part == "observation":
                    text += ". It is put together differently, or shows a changed rule"
                share_of_games = len({each.seed for each in examples}) / self._games
                found[part] = Difference(part, text, share_of_games)
        if self._renumbering:
            found["actions"] = Difference("actions", self._renumbering)
        if self._fields_change:
            found["observation"] = Difference("observation", self._fields_change)
        return [*found.values()]

    def _add(self, game: Playthrough, replay: Playthrough) -> None:
        """Collect examples from one game and its replay, up to where their rules first differ."""
        first_sign = ""  # Where a seat first saw something else is often nearer to the cause.
        for ply, (then, now) in enumerate(zip(game.positions, replay.positions, strict=False)):
            if then == now:
                continue
            pair = _PositionPair(then, now, game, ply)
            if not (first_sign or self._fields_change) and (
                view := _observation_difference(then, now)
            ):
                first_sign = self._add_example("observation", pair, view)
            rule = _outcome_difference(then, now) or self._compare_actions(pair, bool(first_sign))
            if rule:
                earlier = f". It first shows {first_sign}" if first_sign else ""
                self._add_example("rules", pair, rule + earlier)
                return
            if self._renumbering and _played_name(then) != _played_name(now):
                return  # The replay went on by number, and so with another move.
            if text := _feature_difference(then, now, self._encoding.features):
                self._add_example("features", pair, text)

    def _add_example(self, part: Part, pair: _PositionPair, text: str) -> str:
        """Keep `text` as an example of a change to `part`, and return it after `pair.place`."""
        example = _Example(pair.ply, f"{pair.place}, {text}", pair.game.seed)
        self._examples.setdefault(part, []).append(example)
        return example.text

    def _compare_actions(self, pair: _PositionPair, is_another_position: bool) -> str:
        """Return a text on a known action that has become legal or illegal here, or else "".

        An action that is new to the whole game, or gone from it, is kept as an example of changed
        "actions" instead. None counts as gone if `is_another_position`, which says that the
        replay's observations have already strayed from the record's.
        """
        before, after = self._action_names(pair.then), self._action_names(pair.now)
        gained, lost = after.keys() - before.keys(), before.keys() - after.keys()
        new = gained - self._old_actions
        gone = set() if is_another_position else lost - self._present_actions
        if new:
            names = quoted_names(map(after.get, sorted(new)))
            text = f"the network is offered {names}, which it never met"
            self._add_example("actions", pair, text)
        elif gone:
            self._add_example(
                "actions", pair, f"{quoted_names(map(before.get, sorted(gone)))} can't be played"
            )
        if lost - gone:
            return f"{before[min(lost - gone)]!r} was legal, and no longer is"
        if gained - new:
            return f"{after[min(gained - new)]!r} was not legal, and now is"
        return ""

    def _action_names(self, position: RecordedPosition) -> dict[ActionKey, str]:
        """Return the name of each legal action, by the key that the network knows it by.

        If the actions have been renumbered, only their names can be compared.
        """
        keys = position.names if self._encoding.names or self._renumbering else position.legal
        return dict(zip(keys, position.names, strict=True))

    def _all_actions(self, games: Sequence[Playthrough]) -> set[ActionKey]:
        """Return the key of every action that was legal anywhere in `games`."""
        return {
            key
            for game in games
            for position in game.positions
            for key in self._action_names(position)
        }


def _renumbering(recorded: Sequence[Playthrough], replayed: Sequence[Playthrough]) -> str:
    """Return a text on an action that has another number than it had, or "" if none has.

    A name counts only if it always had one number, and if it was offered in several games then and
    now. A name that comes with a place in a hand, say, could seem to have moved by chance.
    """

    def numbers(games: Sequence[Playthrough]) -> dict[str, int]:
        """Return the number of each name that counts, in these games."""
        offers: Counter[tuple[str, int]] = Counter()
        for game in games:
            pairs = (zip(each.names, each.legal, strict=True) for each in game.positions)
            offers.update(sorted({*chain.from_iterable(pairs)}))
        numbers_per_name = Counter(name for name, _ in offers)
        return {
            name: number
            for (name, number), times in offers.most_common()
            if numbers_per_name[name] == 1 and times >= _LEAST_GAMES_WITH_NAME
        }

    then, now = numbers(recorded), numbers(replayed)
    moved = (name for name in then if now.get(name, then[name]) != then[name])
    if (name := next(moved, None)) is None:
        return ""
    return f"they are renumbered, so that {name!r} was {then[name]}, and is now {now[name]}"


def _played_name(position: RecordedPosition) -> str | None:
    """Return the name of the move that was played in a position, or None if none was."""
    return None if position.move is None else position.name_of(position.move)


def quoted_names(names: Iterable[Any]) -> str:
    """Return the first few names in quotes, and how many more there are."""
    return listed(map(repr, names), _MOST_LISTED)


def _outcome_difference(then: RecordedPosition, now: RecordedPosition) -> str:
    """Return how the seat to move, the winner or the score differs, or "" if none does."""
    if (then.seat, then.winner) != (now.seat, now.winner):
        return f"{_status_text(then, 'was')}, and now {_status_text(now, 'is')}"
    if _value_difference(then.scores, now.scores, ""):
        before, after = (" to ".join(f"{s:g}" for s in m.scores) or "absent" for m in (then, now))
        return f"the score was {before}, and is now {after}"
    return ""


def _status_text(position: RecordedPosition, verb: str) -> str:
    """Return who is to move, or how the game ended, as a clause with `verb` ("is" or "was")."""
    if position.seat is not None:
        return f"seat {position.seat} {verb} to move"
    if position.winner is None:
        return f"the game {verb} a draw"
    if isinstance(position.winner, tuple):
        return f"the game {verb} won by seats {', '.join(map(str, position.winner))}"
    return f"the game {verb} won by seat {position.winner}"


def _feature_difference(then: RecordedPosition, now: RecordedPosition, names: Sequence[str]) -> str:
    """Return a text on the first feature of the move played that differs, or "" if none does.

    `names` are the features' names, in order.
    """
    if then.move is None or now.move is None:
        return ""
    move = then.name_of(then.move)
    rows = zip(names, then.features, now.features, strict=False)
    texts = (
        _value_difference(old, new, f"the feature {name!r} of {move!r}") for name, old, new in rows
    )
    return next(filter(None, texts), "")


def _observation_difference(then: RecordedPosition, now: RecordedPosition) -> str:
    """Return the first difference in what the seat to move sees, or "" if there is none."""
    if then.observation == now.observation or then.seat != now.seat:
        return ""
    return _value_difference(
        json.loads(then.observation), json.loads(now.observation), "observation"
    )


def _value_difference(old: Any, new: Any, place: str) -> str:
    """Return the first difference between two pieces of JSON data, or "". `place` names them.

    They are compared as a network reads them: true is 1, the order of keys means nothing, and a key
    whose value is None is not there.
    """
    if old == new:
        return ""
    if isinstance(old, int | float) and isinstance(new, int | float):
        if _is_same_number(old, new):
            return ""
    elif isinstance(old, dict) and isinstance(new, dict):
        texts = (
            _value_difference(old.get(key), new.get(key), f"{place}[{key!r}]") for key in old | new
        )
        return next(filter(None, texts), "")
    elif isinstance(old, list) and isinstance(new, list):
        items = enumerate(zip_longest(old, new))
        inner = next(
            filter(None, (_value_difference(*two, f"{place}[{i}]") for i, two in items)), ""
        )
        if not inner or max(len(json.dumps(old)), len(json.dumps(new))) > _LONGEST_VALUE:
            return inner
    return f"{place} was {_value_text(old)}, and is now {_value_text(new)}"


def _is_same_number(old: float, new: float) -> bool:
    """Return whether two numbers are equal: exactly if both are whole, and otherwise nearly."""
    if isinstance(old, int) and isinstance(new, int):
        return old == new
    return math.isclose(old, new, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _value_text(value: Any) -> str:
    """Return `value` as JSON for a message, cut short if it is long."""
    text = "absent" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."


def _changed_fields(recorded: Sequence[Playthrough], replayed: Sequence[Playthrough]) -> str:
    """Return a text on the keys that the games' first observations have lost or gained, or "".

    A key counts only if all the games on one side have it, and none on the other.
    """

    def fields(games: Sequence[Playthrough]) -> list[set[str]]:
        """Return the keys of each game's first observation."""
        return [fields_of(json.loads(game.positions[0].observation)) for game in games]

    then, now = fields(recorded), fields(replayed)
    gone = set.intersection(*then) - set.union(*now)
    new = set.intersection(*now) - set.union(*then)
    return fields_text(gone, new)


def fields_of(observation: Any) -> set[str]:
    """Return the outermost keys of an observation whose values are not None."""
    keys = observation.items() if isinstance(observation, dict) else ()
    return {key for key, value in keys if value is not None}


def fields_text(gone: set[str], new: set[str]) -> str:
    """Return a text on the keys that an observation has lost and gained, or "" if there are
    none.
    """
    parts = [f"it no longer has {quoted_names(sorted(gone))}"] if gone else []
    parts += [f"it now has {quoted_names(sorted(new))}, which the network never saw"] if new else []
    return ", and ".join(parts)

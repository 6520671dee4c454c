"""How recorded games differ from their replay, in words that name the part that has changed."""

import json
import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from ..encoding.encoding import ActionKey, Encoding
from .recording import Moment, Playthrough

Part = Literal["numbers", "rules", "actions", "observation", "features"]
_RULE_PARTS: frozenset[Part] = frozenset({"numbers", "rules", "actions"})
"""The parts that change with a game's balance. The others are how a network reads the game."""

_TOLERANCE = 1e-5
"""Numbers this close are the same, whichever processor or language worked them out."""
_LONGEST_VALUE = 60
_MOST_LISTED = 4


class Difference(NamedTuple):
    part: Part
    example: str
    spread: float | None = None
    """Where only the values in an observation or in features differ: the part of the recorded
    games in which they do. Such a difference may be no more than the trace of a changed rule."""

    @property
    def is_of_the_rules(self) -> bool:
        """Whether a network still reads the game as it should.

        What is put together differently shows in most games, and one changed card in few.
        """
        return self.part in _RULE_PARTS or (self.spread is not None and self.spread < 0.5)

    def __str__(self) -> str:
        verb = "has" if self.part == "observation" else "have"
        return f"The {self.part} {verb} changed: {self.example}."


class _Pair(NamedTuple):
    """One position, as it was recorded and as it is today."""

    then: Moment
    now: Moment
    game: Playthrough
    ply: int

    @property
    def place(self) -> str:
        game = f"the game with seed {self.game.seed}"
        if not self.ply:
            return f"at the start of {game}"
        before = self.game.moments[self.ply - 1]
        assert before.move is not None
        return f"after move {self.ply} ({before.name_of(before.move)}) of {game}"


class _Example(NamedTuple):
    ply: int
    text: str
    seed: int


def differences_between(
    recorded: Sequence[Playthrough], replayed: Sequence[Playthrough], encoding: Encoding
) -> list[Difference]:
    """At most one difference for each part of the game, each with its earliest example."""
    if recorded == replayed:
        return []
    comparison = _Comparison(recorded, replayed, encoding)
    for game, again in zip(recorded, replayed, strict=True):
        comparison.add(game, again)
    return comparison.differences()


class _Comparison:
    """Follows each game up to the position at which it goes another way, if there is one."""

    def __init__(
        self, recorded: Sequence[Playthrough], replayed: Sequence[Playthrough], encoding: Encoding
    ) -> None:
        self._encoding, self._games = encoding, len(recorded)
        self._old_actions = self._all_actions(recorded) | {*encoding.actions, *encoding.names}
        self._present_actions = self._all_actions(replayed)
        self._examples: dict[Part, list[_Example]] = {}
        self._fields = _changed_fields(recorded, replayed)

    def differences(self) -> list[Difference]:
        found: dict[Part, Difference] = {}
        for part, examples in sorted(self._examples.items(), reverse=True):
            text = min(examples).text
            if part in _RULE_PARTS:
                found[part] = Difference(part, text)
            # Under other rules a seat sees other things, however they are shown to it.
            elif "rules" not in self._examples:
                if part == "observation":
                    text += ". It is put together differently, or shows a changed rule"
                spread = len({each.seed for each in examples}) / self._games
                found[part] = Difference(part, text, spread)
        if self._fields:
            found["observation"] = Difference("observation", self._fields)
        return [*found.values()]

    def add(self, game: Playthrough, again: Playthrough) -> None:
        first_sign = ""  # Where a seat first saw something else is often nearer to the cause.
        for ply, (then, now) in enumerate(zip(game.moments, again.moments, strict=False)):
            if then == now:
                continue
            pair = _Pair(then, now, game, ply)
            if not (first_sign or self._fields) and (view := _in_observation(then, now)):
                first_sign = self._note("observation", pair, view)
            rule = _in_outcome(then, now) or self._in_actions(pair, bool(first_sign))
            if rule:
                earlier = f". It first shows {first_sign}" if first_sign else ""
                self._note("rules", pair, rule + earlier)
                return
            if text := _in_features(then, now, self._encoding.features):
                self._note("features", pair, text)

    def _note(self, part: Part, pair: _Pair, text: str) -> str:
        example = _Example(pair.ply, f"{pair.place}, {text}", pair.game.seed)
        self._examples.setdefault(part, []).append(example)
        return example.text

    def _in_actions(self, pair: _Pair, is_another_position: bool) -> str:
        """Note actions that the game has gained or lost. Any other difference is in the rules."""
        before, after = self._options(pair.then), self._options(pair.now)
        gained, lost = after.keys() - before.keys(), before.keys() - after.keys()
        new = gained - self._old_actions
        gone = set() if is_another_position else lost - self._present_actions
        if new:
            text = (
                f"the network is offered {listed(map(after.get, sorted(new)))}, which it never met"
            )
            self._note("actions", pair, text)
        elif gone:
            self._note("actions", pair, f"{listed(map(before.get, sorted(gone)))} can't be played")
        if lost - gone:
            return f"{before[min(lost - gone)]!r} was legal, and no longer is"
        if gained - new:
            return f"{after[min(gained - new)]!r} was not legal, and now is"
        return ""

    def _options(self, moment: Moment) -> dict[ActionKey, str]:
        """The name of each legal action."""
        keys = moment.names if self._encoding.names else moment.legal
        return dict(zip(keys, moment.names, strict=True))

    def _all_actions(self, games: Sequence[Playthrough]) -> set[ActionKey]:
        return {key for game in games for moment in game.moments for key in self._options(moment)}


def listed(names: Iterable[Any]) -> str:
    """The first few names, quoted, and how many more there are."""
    quoted = [*map(repr, names)]
    more = len(quoted) - _MOST_LISTED
    return ", ".join(quoted[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _in_outcome(then: Moment, now: Moment) -> str:
    if (then.seat, then.winner) != (now.seat, now.winner):
        return f"{_standing(then, 'was')}, and now {_standing(now, 'is')}"
    if _in_value(then.scores, now.scores, ""):
        before, after = (" to ".join(f"{s:g}" for s in m.scores) or "absent" for m in (then, now))
        return f"the score was {before}, and is now {after}"
    return ""


def _standing(moment: Moment, verb: str) -> str:
    if moment.seat is not None:
        return f"seat {moment.seat} {verb} to move"
    if moment.winner is None:
        return f"the game {verb} a draw"
    return f"the game {verb} won by seat {moment.winner}"


def _in_features(then: Moment, now: Moment, names: Sequence[str]) -> str:
    if then.move is None or now.move is None:
        return ""
    move = then.name_of(then.move)
    rows = zip(names, then.features, now.features, strict=False)
    texts = (_in_value(old, new, f"the feature {name!r} of {move!r}") for name, old, new in rows)
    return next(filter(None, texts), "")


def _in_observation(then: Moment, now: Moment) -> str:
    if then.observation == now.observation or then.seat != now.seat:
        return ""
    return _in_value(json.loads(then.observation), json.loads(now.observation), "observation")


def _in_value(old: Any, new: Any, place: str) -> str:
    """The first difference in JSON data, as a network reads it.

    True is 1, the order of keys means nothing, and a key whose value is None is not there.
    """
    if old == new:
        return ""
    if isinstance(old, int | float) and isinstance(new, int | float):
        if _is_same_number(old, new):
            return ""
    elif isinstance(old, dict) and isinstance(new, dict):
        texts = (_in_value(old.get(key), new.get(key), f"{place}[{key!r}]") for key in old | new)
        return next(filter(None, texts), "")
    elif isinstance(old, list) and isinstance(new, list):
        items = enumerate(zip_longest(old, new))
        inner = next(filter(None, (_in_value(*two, f"{place}[{i}]") for i, two in items)), "")
        if not inner or max(len(json.dumps(old)), len(json.dumps(new))) > _LONGEST_VALUE:
            return inner
    return f"{place} was {_shown(old)}, and is now {_shown(new)}"


def _is_same_number(old: float, new: float) -> bool:
    if isinstance(old, int) and isinstance(new, int):
        return old == new
    return math.isclose(old, new, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _shown(value: Any) -> str:
    text = "absent" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."


def _changed_fields(recorded: Sequence[Playthrough], replayed: Sequence[Playthrough]) -> str:
    """Keys that every game's first observation had and none now has, or the other way round."""

    def fields(games: Sequence[Playthrough]) -> list[set[str]]:
        return [fields_of(json.loads(game.moments[0].observation)) for game in games]

    then, now = fields(recorded), fields(replayed)
    gone = set.intersection(*then) - set.union(*now)
    new = set.intersection(*now) - set.union(*then)
    return fields_text(gone, new)


def fields_of(observation: Any) -> set[str]:
    """The outermost keys of an observation that have a value."""
    keys = observation.items() if isinstance(observation, dict) else ()
    return {key for key, value in keys if value is not None}


def fields_text(gone: set[str], new: set[str]) -> str:
    """Which keys an observation has lost and gained. It is empty if there are none."""
    parts = [f"it no longer has {listed(sorted(gone))}"] if gone else []
    parts += [f"it now has {listed(sorted(new))}, which the network never saw"] if new else []
    return ", and ".join(parts)

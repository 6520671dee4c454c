"""The parts of a state that differ from game to game, and what kind of thing each one is.

Any of them could be a secret, or luck that is still to come. How a list changes over whole games
tells a deck from a pile of discards, and both from a roll of the dice.
"""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from .sample import GameSample, SampledPosition
from .stored_data.tree import (
    MISSING,
    DataPath,
    contents,
    field_name,
    is_function,
    is_generator,
    path_name,
    text_of_data,
    value_at,
    varies,
    walk,
)

_MOST_PARTS = 300
_MOST_INNER_ITEMS = 4
_SMALLEST_DEAL = 3
"""A move deals a list if it changes most of it, and at least this many items."""
_USUALLY = 0.8
_FEWEST_COINCIDENCES = 8
_LARGE_NUMBER = 100_000
"""No card or count is this large, but a seed or the state of a generator usually is."""
_LARGEST_BYTE = 255


@dataclass(eq=False)
class StoredPart:
    """What lies at one path of the stored data, in every position of a sample."""

    sample: GameSample
    path: DataPath
    parent: "StoredPart | None"
    """The nearest part that holds this one."""

    @property
    def name(self) -> str:
        return path_name(self.path)

    @property
    def field(self) -> str:
        """The name by which a declaration would name it."""
        return field_name(self.path)

    @property
    def ancestors(self) -> list["StoredPart"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    def value(self, position: SampledPosition) -> Any:
        return value_at(position.data, self.path)

    def values_in_copies(self, position: SampledPosition) -> list[Any]:
        return [value_at(data, self.path) for data in position.data_of_copies]

    @cached_property
    def values(self) -> list[Any]:
        """In every position that has the part."""
        values = map(self.value, self.sample.positions)
        return [value for value in values if value is not MISSING]

    @cached_property
    def values_at_start(self) -> list[Any]:
        return [*map(self.value, self.sample.starts)]

    @cached_property
    def is_list(self) -> bool:
        return any(isinstance(value, list) for value in self.values)

    @property
    def is_item(self) -> bool:
        """Whether it lies inside a list, other than a pair with an item for each seat."""
        return any(holder.is_list and holder.owner == self.owner for holder in self.ancestors)

    def is_observed_by(self, seat: int) -> bool:
        """Whether the seat's observation always holds this very value, in one place.

        That is so of most parts that are in view, and spares them their probes.
        """
        return any(seat in part._observers for part in (self, *self.ancestors))

    @cached_property
    def _observers(self) -> set[int]:
        observers = set()
        for seat in (0, 1):
            positions = [p for p in self.sample.positions_of(seat) if self.value(p) is not MISSING]
            values = [text_of_data(self.value(position)) for position in positions]
            if len(values) >= _FEWEST_COINCIDENCES and varies(values):
                places = (
                    p.places_in_observation[v] for p, v in zip(positions, values, strict=True)
                )
                observers |= {seat} if set.intersection(*places) else set()
        return observers

    @cached_property
    def owner(self) -> int | None:
        """The seat whose index it has in a pair, as in `hands[1]`."""
        data = self.sample.starts[0].data
        for depth, key in enumerate(self.path):
            holder = value_at(data, self.path[:depth])
            if str(key) in ("0", "1") and isinstance(holder, list | dict) and len(holder) == 2:
                return int(key)
        return None

    @cached_property
    def is_dealt(self) -> bool:
        """Whether luck lays it out in advance: at the start, or in a later deal."""
        if varies(self.values_at_start) or self.is_layout:
            return True
        # An item of a layout is dealt with it. A field that all games begin with alike is not.
        holder = self.parent
        return bool(holder and self.is_item and holder.path == self.path[:-1] and holder.is_dealt)

    @cached_property
    def is_dice(self) -> bool:
        """Whether it looks like a random generator, or the seed of one."""

        def is_noise(value: Any) -> bool:
            is_fraction = isinstance(value, float) and not value.is_integer()
            is_large = isinstance(value, int | float) and abs(value) > _LARGE_NUMBER
            return is_fraction or is_large or is_generator(value) or is_function(value)

        noisy = [any(is_noise(leaf) for _, leaf in walk(value)) for value in self.values_at_start]
        return varies(self.values_at_start) and sum(noisy) >= _USUALLY * len(noisy)

    @cached_property
    def is_layout(self) -> bool:
        """Whether it is a collection that luck fills at once and that then stays.

        A deck, a hand and a map are layouts. A roll of five dice is not, since it is gone by the
        other seat's turn.
        """
        if self.is_added_to and not varies(self.values_at_start):
            return False
        stayed = [
            _stays_for_a_turn(history, ply)
            for history in self._histories
            for ply in self._plies_of_deals(history)
        ]
        return len(stayed) > 1 and sum(stayed) >= _USUALLY * len(stayed)

    @cached_property
    def is_drawn_from(self) -> bool:
        """Whether it is a list that always loses its items from the same end, as a deck does."""
        losses = [(old, new) for old, new in self._changes if 0 < len(new) < len(old)]
        from_the_back = all(new == old[: len(new)] for old, new in losses)
        from_the_front = all(new == old[-len(new) :] for old, new in losses)
        return len(losses) >= _SMALLEST_DEAL and (from_the_back or from_the_front)

    @cached_property
    def is_added_to(self) -> bool:
        """Whether it is a list that usually grows when it changes, as a pile of discards does."""
        grew = [len(new) > len(old) for old, new in self._changes if new]
        return bool(grew) and sum(grew) > len(grew) / 2

    @cached_property
    def is_counter(self) -> bool:
        """Whether it is a number that keeps moving one way, such as a count of the rolls."""
        runs = [[value for _, value in history] for history in self._histories]
        if any(type(value) is not int for run in runs for value in run):
            return False
        one_way = all(run == sorted(run) for run in runs) or all(
            run == sorted(run, reverse=True) for run in runs
        )
        # One that changes only once may be a sealed bid.
        return one_way and any(len(set(run)) > 2 for run in runs)

    @cached_property
    def counts_things(self) -> bool:
        """Whether it holds a fixed number of things at the start, as counts or as bits.

        A hand may be a count for each kind of card, or a mask. Its total is then its size.
        """
        totals = [*map(_total, self.values_at_start)]
        lengths = [len(value) for value in self.values if isinstance(value, list)]
        is_fixed = None not in totals and not varies(totals) and not varies(lengths)
        return is_fixed and varies(self.values_at_start)

    def size(self, position: SampledPosition) -> Any:
        """How many things it holds, which both seats may usually know even of a secret part."""
        value = self.value(position)
        if self.counts_things:
            return _total(value)
        return len(value) if isinstance(value, list | dict) else value is None

    def has_been_dealt_again(self, position: SampledPosition) -> bool:
        """Whether it holds something new since the start of that position's game."""
        return not _comes_from(value_at(position.data_at_start, self.path), self.value(position))

    @cached_property
    def _histories(self) -> list[list[tuple[int | None, Any]]]:
        return [
            [(seat, value_at(data, self.path)) for seat, data in history]
            for history in self.sample.histories
        ]

    @cached_property
    def _changes(self) -> list[tuple[list[Any], list[Any]]]:
        """The list before and after each move that changed it."""
        steps = chain.from_iterable(map(pairwise, self._histories))
        return [
            (old, new)
            for (_, old), (_, new) in steps
            if old != new and type(old) is list and type(new) is list
        ]

    def _plies_of_deals(self, history: list[tuple[int | None, Any]]) -> Iterator[int]:
        if varies(self.values_at_start) and len(_items(history[0][1])) > 1:
            yield 0
        for ply, ((_, old), (seat, new)) in enumerate(pairwise(history), 1):
            is_large = isinstance(new, list) and len(new) >= _SMALLEST_DEAL
            if seat is not None and is_large and _count_new(old, new) > max(len(new) / 2, 2):
                yield ply


def _items(value: Any) -> list[Any]:
    """The items of a list or a dict. Any other value has none."""
    if isinstance(value, dict):
        return list(value.items())
    return value if isinstance(value, list) else []


def _total(value: Any) -> int | None:
    """The sum of a collection of counts, or the bits that are set in a mask. Otherwise None."""
    if type(value) is int:
        return value.bit_count() if value > _LARGEST_BYTE else None
    counts = list(value.values()) if isinstance(value, dict) else _items(value)
    is_tally = len(counts) > 2 or isinstance(value, dict)
    return sum(counts) if is_tally and all(isinstance(n, int) for n in counts) else None


def _count_new(old: Any, new: Any) -> int:
    """How many items of `new` are not carried over from `old`, in place or at least in order."""
    before, after = _items(old), _items(new)
    if len(before) == len(after):
        return sum(one != other for one, other in zip(before, after, strict=True))
    carried, place = 0, 0
    for item in after:
        if item in before[place:]:
            carried, place = carried + 1, before.index(item, place) + 1
    return len(after) - carried


def _comes_from(old: Any, new: Any) -> bool:
    """Whether `new` is `old`, or at least half of it is carried over from `old`."""
    if not isinstance(new, list | dict):
        return old == new
    return _count_new(old, new) <= len(new) / 2


def _stays_for_a_turn(history: list[tuple[int | None, Any]], ply: int) -> bool:
    """Whether what was dealt at `ply` is still there when the turn has passed."""
    seat, dealt = history[ply]
    later = next((value for mover, value in history[ply:] if mover != seat), dealt)
    return bool(later) and _comes_from(dealt, later)


def varying_parts(sample: GameSample, with_copies: bool) -> list[StoredPart]:
    """Every part that differs between the positions of some stage, the outermost first.

    Of a long list, only a few items are taken as parts of their own: those at its ends, and,
    `with_copies`, those at the edge of what copies redraw.
    """
    parts: list[StoredPart] = []
    waiting = deque([StoredPart(sample, (), None)])
    while waiting and len(parts) < _MOST_PARTS:
        part = waiting.popleft()
        if not any(varies([*map(part.value, stage)]) for stage in sample.stages):
            continue
        if is_whole := bool(part.path) and not _is_plain_object(part):
            parts.append(part)
        if is_whole and _is_field_of_an_item(part):
            continue
        for key in _inner_keys(part, with_copies):
            waiting.append(StoredPart(sample, (*part.path, key), part if is_whole else part.parent))
    return parts


def _is_field_of_an_item(part: StoredPart) -> bool:
    """Whether it is something like a card's cost, which is not worth taking further apart."""
    return part.is_item and isinstance(part.path[-1], str)


def _is_plain_object(part: StoredPart) -> bool:
    """Whether it always has the same fields, so that they can be studied in its place."""
    keys = [value.keys() if isinstance(value, dict) else None for value in part.values]
    return keys[0] is not None and not varies(keys) and not part.counts_things


def _inner_keys(part: StoredPart, with_copies: bool) -> list[str | int]:
    dicts = [value for value in part.values if isinstance(value, dict)]
    if dicts:
        times = Counter(chain.from_iterable(dicts))
        return [key for key in times if not part.path or times[key] > len(dicts) / 2]
    lengths = {len(value) for value in part.values if type(value) is list}
    if not lengths or part.is_dice:
        return []
    if len(lengths) == 1 and max(lengths) <= _MOST_INNER_ITEMS:
        return list(range(max(lengths)))
    return [0, -1, *(_edges_of_redrawing(part) if with_copies else ())]


def _edges_of_redrawing(part: StoredPart) -> list[int]:
    """Indices that copies keep in an opening, next to one that they redraw."""
    edges: list[int] = []
    for seat in (0, 1):
        for stage in part.sample.stages_of(seat)[:1]:
            copies = [part.values_in_copies(position) for position in stage]
            length = min(len(_items(value)) for values in copies for value in values)
            redrawn = [
                any(varies([_items(value)[index] for value in values]) for values in copies)
                for index in range(length)
            ]
            edges += [
                index
                for index in range(1, length - 1)
                if not redrawn[index] and (redrawn[index - 1] or redrawn[index + 1])
            ]
    return list(dict.fromkeys(edges))[:_MOST_INNER_ITEMS]


def is_pair_of_seats(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Whether it has an item for each seat, as `hands` does. Such a pair is judged by its items."""
    return any(inner.parent is part and inner.owner != part.owner for inner in parts)


def completes_a_pack(part: StoredPart, others: list[StoredPart]) -> bool:
    """Whether what it holds at the start follows from what the `others` hold.

    That is so when all of them are dealt from one fixed pack: a card that one game has here and a
    second game lacks is then among the others in that second game.
    """
    starts = part.sample.starts
    own = [contents(part.value(start)) for start in starts]
    kinds = set(chain.from_iterable(own))
    elsewhere: list[Counter[str]] = [Counter() for _ in starts]
    for other in others:
        held = [contents(other.value(start)) for start in starts]
        items = [item for each in held for item in each.elements()]
        if varies(held) and sum(item in kinds for item in items) > len(items) / 2:
            elsewhere = [so_far + more for so_far, more in zip(elsewhere, held, strict=True)]
    lacking = [own[game - 1] - own[game] for game in range(len(starts))]
    found = [cards & elsewhere[game] for game, cards in enumerate(lacking)]
    return sum(map(Counter.total, found)) >= _USUALLY * sum(map(Counter.total, lacking))

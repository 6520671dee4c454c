"""The parts of a state that differ from game to game, and what kind of thing each one is.

Any of them could be a secret, or luck that is still to come. How a list changes over whole games
tells a deck from a pile of discards, and both from a roll of the dice.

- A state's *stored data* is its fields as a tree, and a *part* is what lies at one path in it.
- The *sample* holds positions from random games. A *stage* is a group of them with the same ply
  and the same seat to move.
- A *copy* is a `search_copy`, which should *redraw* at random whatever that seat can't know.
- A *deal* is a moment at which most of a collection is filled with new items.
- A part is *by seat* if it is a list or dict with one item for each seat, such as `hands`, or with
  one for each team. Those seats are the item's *owners*.
"""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from .sample import GameSample, SampledPosition, Snapshot
from .stored_data.tree import (
    MISSING,
    DataPath,
    field_name,
    is_function,
    is_generator,
    item_counts,
    path_name,
    text_of_data,
    value_at,
    varies,
    walk,
)

_MOST_PARTS = 300
"""No more parts than this are studied, however large the state is."""
_MOST_INNER_ITEMS = 4
"""Every item of a list up to this long is a part of its own. Of a longer list, only a few are,
unless it has an item for each seat.
"""
_SMALLEST_DEAL = 3
"""A move deals a list if it changes most of it, and at least this many items."""
_MOVES_IN_A_TURN = 3
"""Where the turn never passes from seat to seat, this many moves or rounds count as one."""
_USUAL_SHARE = 0.8
"""A trait holds of a part if it holds in at least this share of the cases."""
_FEWEST_COINCIDENCES = 8
"""A part must match the observation in this many positions before we call it observed."""
_LARGE_NUMBER = 100_000
"""No card or count is this large, but a seed or the state of a generator usually is."""
_LARGEST_BYTE = 255
"""A larger whole number than this may be a bit mask, with a bit for each card."""


@dataclass(eq=False)
class StoredPart:
    """What lies at one path of the stored data, in every position of a sample."""

    sample: GameSample
    path: DataPath
    parent: "StoredPart | None"
    """This is the nearest part that holds this one, if any does."""

    @property
    def name(self) -> str:
        """Return the part's path as the game's author would write it, such as `hands[1]`."""
        return path_name(self.path)

    @property
    def field(self) -> str:
        """Return the part's path without its indices, such as `players.hand`."""
        return field_name(self.path)

    @property
    def ancestors(self) -> list["StoredPart"]:
        """Return the parts that hold this one, the nearest first."""
        return [self.parent, *self.parent.ancestors] if self.parent else []

    def value(self, position: SampledPosition) -> Any:
        """Return the part's value in a position, or `MISSING` if that position has no such part."""
        return value_at(position.data, self.path)

    def values_in_copies(self, position: SampledPosition) -> list[Any]:
        """Return the part's value in each of a position's search copies."""
        return [value_at(data, self.path) for data in position.data_of_copies]

    @cached_property
    def values(self) -> list[Any]:
        """Return the part's value in every sampled position that has the part."""
        values = map(self.value, self.sample.positions)
        return [value for value in values if value is not MISSING]

    @cached_property
    def values_at_start(self) -> list[Any]:
        """Return the part's value at the start of each sampled game."""
        return [*map(self.value, self.sample.starts)]

    @cached_property
    def is_list(self) -> bool:
        """Return whether the part is a list in any position."""
        return any(isinstance(value, list) for value in self.values)

    @property
    def is_item(self) -> bool:
        """Return whether the part lies inside a list, other than one that is by seat."""
        return any(holder.is_list and holder.owners == self.owners for holder in self.ancestors)

    def is_observed_by(self, seat: int) -> bool:
        """Return whether the seat's observation always holds this part, or one that contains it.

        The value must appear unchanged, and at the same path of the observation in every position.
        """
        return any(seat in part._observers for part in (self, *self.ancestors))

    @property
    def is_observed_by_all(self) -> bool:
        """Return whether `is_observed_by` holds for every seat."""
        return all(map(self.is_observed_by, range(self.sample.game.seats)))

    @cached_property
    def _observers(self) -> set[int]:
        """Return the seats whose observations always hold this part's value at one path."""
        observers = set()
        for seat in range(self.sample.game.seats):
            positions = [p for p in self.sample.positions_of(seat) if self.value(p) is not MISSING]
            texts = [text_of_data(self.value(position)) for position in positions]
            if len(texts) >= _FEWEST_COINCIDENCES and varies(texts):
                paths = (
                    position.paths_in_observation[text]
                    for position, text in zip(positions, texts, strict=True)
                )
                if set.intersection(*paths):
                    observers.add(seat)
        return observers

    @cached_property
    def owners(self) -> tuple[int, ...]:
        """Return the seat or team that the part belongs to, by an index such as that of `hands[1]`.

        A part that lies in nothing by seat has no owners.
        """
        for depth, key in enumerate(self.path):
            if str(key).isdecimal():
                groups = _owners_of_items(self.sample, self.path[:depth])
                if int(key) < len(groups):
                    return groups[int(key)]
        return ()

    @cached_property
    def is_dealt(self) -> bool:
        """Return whether luck lays the part out in advance: at the start, or in a later deal."""
        if varies(self.values_at_start) or self.is_layout:
            return True
        # An item of a layout is dealt with it. A field that all games begin with alike is not.
        holder = self.parent
        return bool(holder and self.is_item and holder.path == self.path[:-1] and holder.is_dealt)

    @cached_property
    def is_random_source(self) -> bool:
        """Return whether the part looks like a random generator, or the seed of one."""

        def looks_random(value: Any) -> bool:
            """Return whether a value is typical of generators, and not of cards or counts."""
            is_fraction = isinstance(value, float) and not value.is_integer()
            is_large = isinstance(value, int | float) and abs(value) > _LARGE_NUMBER
            return is_fraction or is_large or is_generator(value) or is_function(value)

        starts_look_random = [
            any(looks_random(leaf) for _, leaf in walk(value)) for value in self.values_at_start
        ]
        return varies(self.values_at_start) and sum(starts_look_random) >= _USUAL_SHARE * len(
            starts_look_random
        )

    @cached_property
    def is_layout(self) -> bool:
        """Return whether the part is a *layout*: a collection that is dealt, and outlasts the turn.

        A deck, a hand and a map are layouts. A roll of five dice is not, since it is gone by the
        next seat's turn.
        """
        if self.is_added_to and not varies(self.values_at_start):
            return False
        game = self.sample.game
        stayed = [
            _stays_for_a_turn(history, ply, turn_passes=game.seats > 1 and not game.simultaneous)
            for history in self._histories
            for ply in self._plies_with_a_deal(history)
        ]
        return len(stayed) > 1 and sum(stayed) >= _USUAL_SHARE * len(stayed)

    @cached_property
    def is_drawn_from(self) -> bool:
        """Return whether the part is a list that loses items only from one end, like a deck."""
        losses = [(old, new) for old, new in self._changes if 0 < len(new) < len(old)]
        from_the_back = all(new == old[: len(new)] for old, new in losses)
        from_the_front = all(new == old[-len(new) :] for old, new in losses)
        return len(losses) >= _SMALLEST_DEAL and (from_the_back or from_the_front)

    @cached_property
    def is_added_to(self) -> bool:
        """Return whether the part is a list that usually grows, as a pile of discards does."""
        grew = [len(new) > len(old) for old, new in self._changes if new]
        return bool(grew) and sum(grew) > len(grew) / 2

    @cached_property
    def is_counter(self) -> bool:
        """Return whether the part is a number that moves only one way, like a count of rolls."""
        runs = [[value for _, value in history] for history in self._histories]
        if any(type(value) is not int for run in runs for value in run):
            return False
        one_way = all(run == sorted(run) for run in runs) or all(
            run == sorted(run, reverse=True) for run in runs
        )
        # One that changes only once may be a sealed bid.
        return one_way and any(len(set(run)) > 2 for run in runs)

    @cached_property
    def is_tally(self) -> bool:
        """Return whether the part is a *tally*: a collection stored as counts or as a bit mask.

        A hand may be stored as a count for each kind of card, for example. We take a part for a
        tally if games begin with different values in it, but always with the same total.
        """
        totals = [*map(_tally_total, self.values_at_start)]
        lengths = [len(value) for value in self.values if isinstance(value, list)]
        is_fixed = None not in totals and not varies(totals) and not varies(lengths)
        return is_fixed and varies(self.values_at_start)

    def size(self, position: SampledPosition) -> Any:
        """Return how many things the part holds, which all seats usually know even of a secret.

        That is a collection's length, or a tally's total. Any other value has no size, so the
        result is then a bool that says whether the value is None.
        """
        value = self.value(position)
        if self.is_tally:
            return _tally_total(value)
        return len(value) if isinstance(value, list | dict) else value is None

    def has_been_dealt_again(self, position: SampledPosition) -> bool:
        """Return whether the part holds mostly new items since the start of the position's game."""
        return not _is_carried_over(
            value_at(position.data_at_start, self.path), self.value(position)
        )

    @cached_property
    def _histories(self) -> list[list[Snapshot]]:
        """Return the mover and the part's value at each step of the sample's `histories`."""
        return [
            [Snapshot(mover, value_at(data, self.path)) for mover, data in history]
            for history in self.sample.histories
        ]

    @cached_property
    def _changes(self) -> list[tuple[list[Any], list[Any]]]:
        """Return the part's value before and after each move that changed it, if it is a list."""
        steps = chain.from_iterable(map(pairwise, self._histories))
        return [
            (old, new)
            for (_, old), (_, new) in steps
            if old != new and type(old) is list and type(new) is list
        ]

    @cached_property
    def _has_a_value_for_each_seat(self) -> bool:
        """Return whether the part is a list like the seats' points, or their latest bids.

        All of such a list may change in one move, which at a larger table would look like a deal.
        """
        values = (value for history in self._histories for _, value in history)
        lengths = {len(value) for value in values if isinstance(value, list) and value}
        return not self.owners and lengths == {self.sample.game.seats}

    def _plies_with_a_deal(self, history: list[Snapshot]) -> Iterator[int]:
        """Yield the plies of one game at which the part had just been filled with new items."""
        if varies(self.values_at_start) and len(_items(history[0].value)) > 1:
            yield 0
        if self._has_a_value_for_each_seat:
            return
        for ply, ((_, old), (mover, new)) in enumerate(pairwise(history), 1):
            if mover is None or not isinstance(new, list) or len(new) < _SMALLEST_DEAL:
                continue
            new_items = _count_new_items(old, new)
            if new_items >= _SMALLEST_DEAL and new_items > len(new) / 2:
                yield ply


def _owners_of_items(sample: GameSample, path: DataPath) -> tuple[tuple[int, ...], ...]:
    """Return the seats that own each item of the collection at `path`, or () unless it is by seat.

    It is known by its length. A deck or a hand may well begin as long as a larger table has seats,
    so there a list must also keep its length.
    """
    seating, at_start = sample.game.seating, value_at(sample.starts[0].data, path)
    if not isinstance(at_start, list | dict) or len(at_start) < 2:
        return ()
    if seating.seats > 2 and isinstance(at_start, list):
        later = (value_at(position.data, path) for position in sample.positions)
        if any(isinstance(value, list) and len(value) != len(at_start) for value in later):
            return ()
    if len(at_start) == seating.seats:
        return tuple((seat,) for seat in range(seating.seats))
    return seating.sides if len(at_start) == seating.side_count else ()


def _items(value: Any) -> list[Any]:
    """Return the items of a list, or the entries of a dict. Any other value has none."""
    if isinstance(value, dict):
        return list(value.items())
    return value if isinstance(value, list) else []


def _tally_total(value: Any) -> int | None:
    """Return the sum of a collection of counts, or the number of bits set in a mask, or None."""
    if type(value) is int:
        return value.bit_count() if value > _LARGEST_BYTE else None
    counts = list(value.values()) if isinstance(value, dict) else _items(value)
    is_tally = len(counts) > 2 or isinstance(value, dict)
    return sum(counts) if is_tally and all(isinstance(n, int) for n in counts) else None


def _count_new_items(old: Any, new: Any) -> int:
    """Return how many items of the collection `new` did not come from the collection `old`.

    If their lengths are equal, they are compared place by place. Otherwise an item came from `old`
    if it is found there after the previous item that did.
    """
    before, after = _items(old), _items(new)
    if len(before) == len(after):
        return sum(one != other for one, other in zip(before, after, strict=True))
    carried, place = 0, 0
    for item in after:
        if item in before[place:]:
            carried, place = carried + 1, before.index(item, place) + 1
    return len(after) - carried


def _is_carried_over(old: Any, new: Any) -> bool:
    """Return whether `new` equals `old`, or at least half of its items come from `old`."""
    if not isinstance(new, list | dict):
        return old == new
    return _count_new_items(old, new) <= len(new) / 2


def _stays_for_a_turn(history: list[Snapshot], ply: int, turn_passes: bool) -> bool:
    """Return whether what was dealt at `ply` is mostly still there when another seat next moves.

    `history` holds the mover and one part's value at each ply of a game. Unless the `turn_passes`
    from seat to seat, the part is looked at a few moves later instead.
    """
    seat, dealt = history[ply]
    if turn_passes:
        later = next((value for mover, value in history[ply:] if mover != seat), dealt)
    else:
        turn = history[ply : ply + _MOVES_IN_A_TURN + 1]
        later = next((value for mover, value in reversed(turn) if mover is not None), dealt)
    return bool(later) and _is_carried_over(dealt, later)


def varying_parts(sample: GameSample, with_copies: bool) -> list[StoredPart]:
    """Return every part that differs between the positions of some stage, the outermost first.

    Of a long list, only a few items are taken as parts of their own: those at its ends, and, if
    `with_copies` is set, those at the edge of what copies redraw.
    """
    parts: list[StoredPart] = []
    queue = deque([StoredPart(sample, (), None)])
    while queue and len(parts) < _MOST_PARTS:
        part = queue.popleft()
        if not any(varies([*map(part.value, stage)]) for stage in sample.stages):
            continue
        if is_studied := bool(part.path) and not _is_plain_object(part):
            parts.append(part)
        if is_studied and _is_field_of_an_item(part):
            continue
        for key in _keys_to_explore(part, with_copies):
            queue.append(StoredPart(sample, (*part.path, key), part if is_studied else part.parent))
    return parts


def _is_field_of_an_item(part: StoredPart) -> bool:
    """Return whether the part is a named field of a list's item, such as a card's cost."""
    return part.is_item and isinstance(part.path[-1], str)


def _is_plain_object(part: StoredPart) -> bool:
    """Return whether the part always has the same named fields, and is not a tally.

    Such an object's fields are studied one by one, and the object as a whole is not.
    """
    keys = [value.keys() if isinstance(value, dict) else None for value in part.values]
    return keys[0] is not None and not varies(keys) and not part.is_tally


def _keys_to_explore(part: StoredPart, with_copies: bool) -> list[str | int]:
    """Return the keys or indices inside the part that are worth studying as parts of their own.

    A long list gives its first and last index, and also `_edges_of_redrawing` if `with_copies`.
    """
    dicts = [value for value in part.values if isinstance(value, dict)]
    if dicts:
        occurrences = Counter(chain.from_iterable(dicts))
        return [key for key in occurrences if not part.path or occurrences[key] > len(dicts) / 2]
    lengths = {len(value) for value in part.values if type(value) is list}
    if not lengths or part.is_random_source:
        return []
    if len(lengths) == 1 and (
        max(lengths) <= _MOST_INNER_ITEMS or _owners_of_items(part.sample, part.path)
    ):
        return list(range(max(lengths)))
    return [0, -1, *(_edges_of_redrawing(part) if with_copies else ())]


def _edges_of_redrawing(part: StoredPart) -> list[int]:
    """Return a few indices of a list at which copies keep the item, yet redraw its neighbour.

    Only each seat's earliest stage is looked at.
    """
    edges: list[int] = []
    for seat in range(part.sample.game.seats):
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


def is_by_seat(part: StoredPart, parts: list[StoredPart]) -> bool:
    """Return whether the part has an item for each seat or team, as `hands` does.

    Its items are looked for among `parts`, which are all the parts under study.
    """
    return any(inner.parent is part and inner.owners != part.owners for inner in parts)


def completes_a_pack(part: StoredPart, others: list[StoredPart]) -> bool:
    """Return whether the part and the `others` seem to be dealt from one fixed pack of cards.

    The part's items at the start then follow from theirs. The test is that a card which one game
    has in this part, and a second game lacks there, is usually among the `others` in that second
    game.
    """
    starts = part.sample.starts
    own = [item_counts(part.value(start)) for start in starts]
    kinds = set(chain.from_iterable(own))
    elsewhere: list[Counter[str]] = [Counter() for _ in starts]
    for other in others:
        values = [other.value(start) for start in starts]
        for piles in (values, map(_piled_together, values)):
            held = [*map(item_counts, piles)]
            items = [item for each in held for item in each.elements()]
            if varies(held) and sum(item in kinds for item in items) > len(items) / 2:
                elsewhere = [so_far + more for so_far, more in zip(elsewhere, held, strict=True)]
                break
    lacking = [own[game - 1] - own[game] for game in range(len(starts))]
    found = [cards & elsewhere[game] for game, cards in enumerate(lacking)]
    return sum(map(Counter.total, found)) >= _USUAL_SHARE * sum(map(Counter.total, lacking))


def _piled_together(value: Any) -> Any:
    """Return a list of piles, such as a market's rows, as one list. Return anything else as is."""
    are_piles = isinstance(value, list) and all(isinstance(pile, list) for pile in value)
    return [*chain.from_iterable(value)] if are_piles else value

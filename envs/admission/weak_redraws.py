"""Finding whether a search copy hides a secret so weakly that the real value shows through.

A *copy* is a state's `search_copy`. It should *redraw* each hidden *part* of the state, such as the
deck, by giving it a new random value.

A weak copy may swap a single card, or keep the truth whenever its first few guesses don't fit. To
find that, we take two copies of a position, and then a copy of the first. If copies depend only on
what the seat to move can see, all three come from one distribution. So on average the last must be
no more like the first than it is like the second. Any excess is the *bias*.
"""

from collections.abc import Iterable
from itertools import cycle, islice
from statistics import fmean, stdev
from typing import Any

from ..core import Objection
from .parts import StoredPart
from .sample import SampledPosition
from .stored_data.tree import item_counts, quoted, value_at

_SUSPICIOUS, _CERTAIN = 1.0, 6.0
"""These are in standard errors. A suspicion is tested on new copies, so only the second decides."""
_TRIALS_AT_A_TIME, _MOST_TRIALS = 30, 900
_SMALLEST_DEVIATION = 1e-9
"""This stands in for a standard deviation of 0, when every trial has the same bias."""


def find_weak_redraw(redrawn: list[StoredPart]) -> Objection | None:
    """Return an objection if copies of some redrawn part are biased towards its real value."""
    for part in redrawn:
        if part.is_random_source or part.is_item:
            continue
        for seat in range(part.sample.game.seats):
            positions = part.sample.positions_of(seat)
            biases = [
                _bias(part, position.data_of_copies[:2], position.data_of_copy_of_copy)
                for position in positions
            ]
            suspects = [
                position for position, bias in zip(positions, biases, strict=True) if bias > 0
            ]
            if _t_statistic(biases) > _SUSPICIOUS and _is_confirmed(part, suspects):
                return _objection(part, positions[biases.index(max(biases))])
    return None


def _is_confirmed(part: StoredPart, positions: list[SampledPosition]) -> bool:
    """Return whether new copies of these positions show the bias beyond doubt.

    Trials go on until the bias is certain or is no longer suspicious.
    """
    biases: list[float] = []
    rotation = cycle(positions)
    while len(biases) < _MOST_TRIALS:
        for position in islice(rotation, _TRIALS_AT_A_TIME):
            first, second = position.new_copy(), position.new_copy()
            copies = [first.stored_data(), second.stored_data()]
            biases.append(_bias(part, copies, position.new_copy(of=first).stored_data()))
        if not _SUSPICIOUS < (t_statistic := _t_statistic(biases)) < _CERTAIN:
            return t_statistic >= _CERTAIN
    return False


def _bias(part: StoredPart, copies: Iterable[Any], copy_of_first: Any) -> float:
    """Return how much more `copy_of_first` resembles the first copy than the second, in `part`.

    `copies` holds the stored data of two copies of one position, and `copy_of_first` that of a copy
    of the first of them. The result runs from -1 to 1, and averages 0 for fair copies.
    """
    first, second, last = (value_at(data, part.path) for data in (*copies, copy_of_first))
    return _similarity(last, first) - _similarity(last, second)


def _similarity(one: Any, other: Any) -> float:
    """Return how alike two values are, from 0 to 1.

    For lists it is the mean of two shares: of the items in the same place, and of the items that
    both hold anywhere. Other values are either equal or not.
    """
    if not (isinstance(one, list) and isinstance(other, list) and one and other):
        return float(one == other)
    in_place = sum(first == second for first, second in zip(one, other, strict=False))
    return (in_place + (item_counts(one) & item_counts(other)).total()) / (len(one) + len(other))


def _t_statistic(biases: list[float]) -> float:
    """Return how many standard errors the mean of the biases lies above 0."""
    if len(biases) < 2:
        return 0
    return fmean(biases) * len(biases) ** 0.5 / max(stdev(biases), _SMALLEST_DEVIATION)


def _objection(part: StoredPart, position: SampledPosition) -> Objection:
    """Return the objection to a weak redraw, with this position's copies as the evidence."""
    game = position.game
    copies = ", ".join(map(quoted, part.values_in_copies(position)))
    return Objection(
        f"{game.name}'s copies redraw {part.name} only in part, so the real one shows through",
        f"{game.wording.redraw(f'all of {part.name}')}, and never fall back on the real one",
        f"{position.where}, {part.name} is {quoted(part.value(position))}, and three copies have "
        f"{copies}. Over many trials, a copy was more like its original than like other copies",
    )

"""Whether a copy redraws a part so weakly that the real value shows through.

A copy may swap a single card, or keep the truth whenever its first few guesses don't fit. To find
that, we take two copies of a position, and then a copy of the first. If copies depend only on what
the mover can see, all three have the same chances. So the last must be no more like its own
original than it is like the second copy.
"""

from collections.abc import Iterable
from itertools import cycle, islice
from statistics import fmean, stdev
from typing import Any

from ..core import Objection
from .parts import StoredPart
from .sample import SampledPosition
from .stored_data.tree import contents, quoted, value_at

_SUSPICIOUS, _CERTAIN = 1.0, 6.0
"""In standard errors. A suspicion is tested on new copies, so only the second decides."""
_TRIALS_AT_A_TIME, _MOST_TRIALS = 30, 900


def find_weak_redraw(redrawn: list[StoredPart]) -> Objection | None:
    """`redrawn` are the parts in which the copies of some position differ."""
    for part in redrawn:
        if part.is_dice or part.is_item:
            continue
        for seat in (0, 1):
            positions = part.sample.positions_of(seat)
            leans = [
                _lean(part, position.data_of_copies[:2], position.data_of_copy_of_copy)
                for position in positions
            ]
            suspects = [each for each, lean in zip(positions, leans, strict=True) if lean > 0]
            if _in_standard_errors(leans) > _SUSPICIOUS and _is_confirmed(part, suspects):
                return _objection(part, positions[leans.index(max(leans))])
    return None


def _is_confirmed(part: StoredPart, positions: list[SampledPosition]) -> bool:
    leans: list[float] = []
    turns = cycle(positions)
    while len(leans) < _MOST_TRIALS:
        for position in islice(turns, _TRIALS_AT_A_TIME):
            first, second = position.new_copy(), position.new_copy()
            copies = [first.stored_data(), second.stored_data()]
            leans.append(_lean(part, copies, position.new_copy(of=first).stored_data()))
        if not _SUSPICIOUS < (strength := _in_standard_errors(leans)) < _CERTAIN:
            return strength >= _CERTAIN
    return False


def _lean(part: StoredPart, copies: Iterable[Any], copy_of_first: Any) -> float:
    """How much more the first copy's own copy is like it than like the second, from -1 to 1."""
    first, second, last = (value_at(data, part.path) for data in (*copies, copy_of_first))
    return _likeness(last, first) - _likeness(last, second)


def _likeness(one: Any, other: Any) -> float:
    """The mean of the share of items in the same place, and the share that both hold anywhere."""
    if not (isinstance(one, list) and isinstance(other, list) and one and other):
        return float(one == other)
    in_place = sum(first == second for first, second in zip(one, other, strict=False))
    return (in_place + (contents(one) & contents(other)).total()) / (len(one) + len(other))


def _in_standard_errors(leans: list[float]) -> float:
    """How far the mean lies above 0."""
    return fmean(leans) * len(leans) ** 0.5 / max(stdev(leans), 1e-9) if len(leans) > 1 else 0


def _objection(part: StoredPart, position: SampledPosition) -> Objection:
    game = position.game
    copies = ", ".join(map(quoted, part.values_in_copies(position)))
    return Objection(
        f"{game.name}'s copies redraw {part.name} only in part, so the real one shows through",
        f"{game.wording.redraw(f'all of {part.name}')}, and never fall back on the real one",
        f"{position.where}, {part.name} is {quoted(part.value(position))}, and three copies have "
        f"{copies}. Over many trials, a copy was more like its original than like other copies",
    )

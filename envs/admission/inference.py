"""Whether a seat can work a part of the state out from one thing that it is shown.

A probe misses this where a state keeps something twice: a trump card that also lies under the deck,
or a cache of the legal moves' results. Changing one of the two shows nothing, yet it is no secret.
"""

from collections import Counter
from collections.abc import Callable
from math import log
from typing import Any

from .parts import StoredPart
from .sample import SampledPosition
from .stored_data.tree import text_of_data, varies

_ENOUGH_EVIDENCE = 15.0
"""In nats: chance gives this much less than once in a million times."""


def follows_from_what_is_shown(
    part: StoredPart, like: SampledPosition, aspect: Callable[[Any], Any] | None = None
) -> bool:
    """Whether, over many games, one thing shown to the mover of `like` fixes the part.

    The games are taken at the ply of `like`, and also at their start if the part varies there,
    since that is where games repeat most. `aspect`, if given, is the function of the part's value
    that is asked about.
    """
    examples = [part.sample.starts[0], like] if varies(part.values_at_start) else [like]
    for example in dict.fromkeys(examples):
        positions = part.sample.many_like(example)
        values = [part.value(position) for position in positions]
        if is_fixed_for(like.seat, [*map(aspect, values)] if aspect else values, positions):
            return True
    return False


def is_fixed_for(seat: int, values: list[Any], positions: list[SampledPosition]) -> bool:
    """Whether these values, one for each position, follow from one thing that `seat` is shown."""
    texts = [*map(text_of_data, values)]
    shown = [position.things_shown_to(seat) for position in positions]
    places = {place for things in shown for place in things}
    return any(
        _evidence_that_clues_fix(texts, [things.get(place) for things in shown]) > _ENOUGH_EVIDENCE
        for place in places
    )


def _evidence_that_clues_fix(values: list[str], clues: list[str | None]) -> float:
    """How surprising it is that equal clues always came with equal values. 0 if they did not."""
    times = Counter(values)
    value_with: dict[str | None, str] = {}
    evidence = 0.0
    for value, clue in zip(values, clues, strict=True):
        if clue in value_with:
            if value_with[clue] != value:
                return 0
            evidence -= log(times[value] / len(values))
        value_with[clue] = value
    return evidence

"""Whether a seat can work a part of the state out from one thing that it is shown.

A probe misses this where a state keeps something twice: a trump card that also lies under the deck,
or a count of dice beside the dice. Changing one of the two shows nothing, and yet it is no secret.
"""

from collections import Counter
from collections.abc import Callable
from math import log
from typing import Any

from .parts import StoredPart
from .sample import SampledPosition
from .stored_data import DataPath, text_of_data, walk

_ENOUGH_EVIDENCE = 15.0
"""In nats: chance gives this much less than once in a million times."""


def follows_from_what_is_shown(
    part: StoredPart, like: SampledPosition, aspect: Callable[[Any], Any] | None = None
) -> bool:
    """Whether, over many games at this position's ply, one thing that is shown fixes the part.

    `aspect`, if given, is the function of the part's value that is asked about.
    """
    positions = part.sample.many_like(like)
    values = [part.value(position) for position in positions]
    values = [*map(text_of_data, map(aspect, values) if aspect else values)]
    shown = [*map(_shown_things, positions)]
    places = {place for things in shown for place in things}
    return any(
        _evidence_that_clues_fix(values, [things.get(place) for things in shown]) > _ENOUGH_EVIDENCE
        for place in places
    )


def _shown_things(position: SampledPosition) -> dict[DataPath, str]:
    """Every part of the mover's observation and legal actions, and the length of every list."""
    sight = position.sight
    things = {}
    for path, value in walk([sight.observation, sight.legal_actions]):
        things[path] = text_of_data(value)
        if isinstance(value, list):
            things[(*path, "length")] = str(len(value))
    return things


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

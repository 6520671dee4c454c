"""Finding whether a seat can work out a part of the state from one value that it is shown.

A part is one value in a state's stored data. Other experiments change a part to see who notices,
which fails where a state keeps something twice: a trump card that also lies under the deck, or a
cache of the legal moves' results. Changing one of the two shows nothing, yet it is no secret.
"""

from collections import Counter
from collections.abc import Callable
from math import log
from typing import Any

from .parts import StoredPart
from .sample import SampledPosition
from .stored_data.tree import text_of_data, varies

_ENOUGH_EVIDENCE = 15.0
"""Chance gives this much evidence, in nats, less than once in a million times."""


def follows_from_what_is_shown(
    part: StoredPart, like: SampledPosition, summarise: Callable[[Any], Any] | None = None
) -> bool:
    """Return whether, over many games, one value that a seat is shown determines `part`.

    The seat is the mover in the position `like`. The games are taken at that position's ply, and
    also at their start if the part varies there, since that is where games repeat most. If
    `summarise` is given, only `summarise(value)` of the part's value need be determined.
    """
    examples = [part.sample.starts[0], like] if varies(part.values_at_start) else [like]
    for example in dict.fromkeys(examples):
        positions = part.sample.larger_stage_like(example)
        values = [part.value(position) for position in positions]
        if is_determined_for(
            like.seat, [*map(summarise, values)] if summarise else values, positions
        ):
            return True
    return False


def is_determined_for(seat: int, values: list[Any], positions: list[SampledPosition]) -> bool:
    """Return whether some one field that `seat` is shown in `positions[i]` determines `values[i]`.

    It must be the same field for every i, and agree too often for that to be chance.
    """
    texts = [*map(text_of_data, values)]
    shown = [position.values_shown_to(seat) for position in positions]
    paths = {path for by_path in shown for path in by_path}
    return any(
        _evidence_that_clues_determine(texts, [by_path.get(path) for by_path in shown])
        > _ENOUGH_EVIDENCE
        for path in paths
    )


def _evidence_that_clues_determine(values: list[str], clues: list[str | None]) -> float:
    """Return how surprising it is, in nats, that equal clues always came with equal values.

    `clues[i]` is what a seat was shown in the game that had `values[i]`. Return 0 if two equal
    clues came with different values.
    """
    occurrences = Counter(values)
    value_with: dict[str | None, str] = {}
    evidence = 0.0
    for value, clue in zip(values, clues, strict=True):
        if clue in value_with:
            if value_with[clue] != value:
                return 0
            evidence -= log(occurrences[value] / len(values))
        value_with[clue] = value
    return evidence

"""The name of a build of a game's tiers, by which a log says whom its games were against.

It lists a short mark for each tier, as in `lp-3f2a1c-9b01de`. So a game still counts after
another tier has changed, and an export of some of the tiers matches the whole ladder.
"""

import re
from collections.abc import Iterable

from ...envs.io import digest

_PREFIX, _DIGITS = "lp", 6
_NAME = re.compile(rf"{_PREFIX}(-[0-9a-f]{{{_DIGITS}}})+")


def tier_mark(tier: str, fingerprint: str) -> str:
    """Return a short hash of a tier's name and of its fingerprint on one board."""
    return digest([tier.casefold(), fingerprint])[:_DIGITS]


def build_name(marks: Iterable[str]) -> str:
    """Return the name of the build whose tiers have these marks, each listed once."""
    return "-".join([_PREFIX, *dict.fromkeys(marks)])


def marks_in(text: str) -> frozenset[str]:
    """Return the marks in a build's name, or none for other text, such as a studio's own number."""
    name = text.strip().lower()
    return frozenset(name.split("-")[1:] if _NAME.fullmatch(name) else ())

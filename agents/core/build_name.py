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
    """The mark of the tier of this name, on a board on which it has this fingerprint."""
    return digest([tier.casefold(), fingerprint])[:_DIGITS]


def build_name(marks: Iterable[str]) -> str:
    return "-".join([_PREFIX, *dict.fromkeys(marks)])


def marks_in(text: str) -> frozenset[str]:
    """The marks in a build's name. Other text, such as a studio's own build number, has none."""
    name = text.strip().lower()
    return frozenset(name.split("-")[1:] if _NAME.fullmatch(name) else ())

"""The name of one version of a game's tiers, which a client writes into its log of games.

It lists a mark, which is a short hash, for each tier on each board, as in `lp-3f2a1c-9b01de`. So a
logged game can be matched to its tier after another tier has changed, or if only some of the tiers
were exported.
"""

import re
from collections.abc import Iterable

from ...envs.io import digest

_PREFIX, _DIGITS = "lp", 6
_NAME = re.compile(rf"{_PREFIX}(-[0-9a-f]{{{_DIGITS}}})+")


def tier_mark(tier: str, fingerprint: str) -> str:
    """Return a short hash of a tier's name and of `fingerprint`, its player's hash on one board."""
    return digest([tier.casefold(), fingerprint])[:_DIGITS]


def build_name(marks: Iterable[str]) -> str:
    """Return the name of the build whose tiers have these marks, each listed once."""
    return "-".join([_PREFIX, *dict.fromkeys(marks)])


def marks_in(text: str) -> frozenset[str]:
    """Return the marks in a build's name, or none for other text, such as a studio's own number."""
    name = text.strip().lower()
    return frozenset(name.split("-")[1:] if _NAME.fullmatch(name) else ())

"""The `json` target: tiers as JSON data, for a port to any language."""

from collections.abc import Mapping
from functools import partial

from ....envs.core import Game
from ....envs.io import lined_json
from ...core import Player
from ...networks import DenseNetwork
from .. import Target
from ..tier_data import portable, tiers_data


def _render(tiers: Mapping[str, Player], game: Game) -> dict[str, str]:
    """Return {".json": the text of a file with the data of every tier on every board}."""
    return {".json": lined_json(tiers_data(tiers, game), ascii_only=True)}


# Users' own ports read this, and must not meet kinds of tier that their ladders' exports lacked.
_take = partial(portable, kinds=(DenseNetwork,))
TARGET = Target(
    ".json", _render, _take, "weights tables or networks from self-play", whole_ladders=True
)

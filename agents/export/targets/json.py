"""Tiers as JSON, for a port to any language."""

from collections.abc import Mapping

from ....envs.core import Game
from ....envs.io import lined_json
from ...core import Player
from .. import Target
from ..tier_data import HOLDS, portable, tiers_data
from ..vectors import vectors_file


def _render(tiers: Mapping[str, Player], game: Game) -> dict[str, str]:
    text = lined_json(tiers_data(tiers, game), ascii_only=True)
    return {".json": text, **vectors_file(tiers, game)}


TARGET = Target(".json", _render, portable, HOLDS, whole_ladders=True)

"""Tables as JSON, for a port to any language."""

from collections.abc import Mapping

from ....envs.core import Game
from ....envs.io import lined_json
from ...tables import Table
from .. import Target
from ..tier_data import tiers_data
from ..vectors import vectors_file


def _render(tiers: Mapping[str, Table], game: Game) -> dict[str, str]:
    text = lined_json(tiers_data(tiers, game), ascii_only=True)
    return {".json": text, **vectors_file(tiers, game)}


TARGET = Target(".json", _render)

"""The `toml` target: a weights table as a file that a designer can edit."""

from collections.abc import Mapping

from ....envs.core import Game
from ...tables import Table, table_text
from .. import Target


def _render(tiers: Mapping[str, Table], game: Game) -> dict[str, str]:
    """Return {".toml": the text of the one table in `tiers`}."""
    [table] = tiers.values()
    return {".toml": table_text(table, game)}


TARGET = Target(".toml", _render, file_per_tier=True)

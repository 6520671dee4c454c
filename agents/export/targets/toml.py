"""The `toml` target: a weights table as a file that a designer can edit."""

from collections.abc import Mapping

from ....envs.core import Game
from ...tables import Table, table_text
from .. import Target, manner_lines

_MANNER_NOTE = "To play as it was measured, this table needs these keys in its [[player]] section:"


def _render(tiers: Mapping[str, Table], game: Game) -> dict[str, str]:
    """Return {".toml": the text of the one table in `tiers`}.

    A table's file can't hold a manner, so a comment at the top says how to give it again.
    """
    [table] = tiers.values()
    heading = [_MANNER_NOTE, *manner_lines(table.manner)] if table.manner else []
    return {".toml": table_text(table, game, "\n".join(heading))}


TARGET = Target(".toml", _render, file_per_tier=True)

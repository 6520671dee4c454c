"""Whatever picks a move, and its file formats."""

from .core.player import Agent, Player
from .shipped import load_player
from .tables.blending import blend
from .tables.table import Table, TableAgent
from .tables.table_file import load_table, save_table

__all__ = [
    "Agent",
    "Player",
    "Table",
    "TableAgent",
    "blend",
    "load_player",
    "load_table",
    "save_table",
]

"""Whatever picks a move, and its file formats."""

from .blending import blend
from .player import Agent, Player
from .shipped import load_player
from .table import Table, TableAgent
from .table_file import load_table, save_table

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

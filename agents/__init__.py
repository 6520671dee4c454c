"""Players, which are whatever picks a move, and the files in which they are stored."""

from .core import Agent, Player
from .shipped import load_player
from .tables import Table, TableAgent, blend, load_table, save_table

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

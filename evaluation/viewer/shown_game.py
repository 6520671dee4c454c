"""The record of one game that a page is to show."""

from collections.abc import Sequence
from typing import NamedTuple

from ...agents.core import Player
from ...envs.core import Game


class ShownGame(NamedTuple):
    """One finished game, with all that is needed to play it again and to explain its moves."""

    game: Game
    """These are the rules, on the game's board."""
    number: int
    seeds: Sequence[int]
    """This is the game's row of `game_seeds`."""
    moves: Sequence[int]
    names: Sequence[str]
    """These are the players' names, by seat."""
    players: Sequence[Player | None]
    """Each seat has the simple player that sat in it, or None if that is not to be had."""
    start_plies: int = 0
    """This many of the first moves lead to the start position."""

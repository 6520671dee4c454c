"""Plausible ranges of a game's features, outside which an exported tier warns its client."""

import math
from collections.abc import Mapping
from itertools import islice

import numpy as np

from ...envs.core import Game
from ..core import Player, spread_positions
from .tier_data import by_board

_POSITIONS = 100
"""This many positions are sampled on each board."""
_MARGIN = 10
"""The bounds lie this many widths outside the sampled range, since a sample misses rare values."""
_LARGEST = 2**53
"""Every port holds whole numbers up to this exactly."""


def feature_bounds(tiers: Mapping[str, Player], game: Game) -> list[list[int]]:
    """Return [lowest, highest] for each feature, from random play on the boards that `tiers` play.

    The sampled ranges are widened a lot. A feature whose range is too large gets [] in its place.
    """
    if not game.features:
        return []
    boards = {on.board: on for tier in tiers.values() for on, _ in by_board(tier, game)}
    # A feature that the sample shows only at 0 is most likely a flag, so 0 and 1 always count.
    samples = [np.array([[0.0], [1.0]]).repeat(len(game.features), axis=1)]
    for variant in boards.values():
        positions = islice(spread_positions(variant, _POSITIONS), _POSITIONS)
        samples += [np.array(each.state.action_features(), float) for each in positions]
    rows = np.concatenate(samples)
    return [_widened(*ends) for ends in zip(rows.min(axis=0), rows.max(axis=0), strict=True)]


def _widened(least: float, most: float) -> list[int]:
    """Return whole [low, high], `_MARGIN` widths outside the range given, or [] if too large."""
    low, high = least - _MARGIN * (most - least), most + _MARGIN * (most - least)
    return [math.floor(low), math.ceil(high)] if max(-low, high) < _LARGEST else []

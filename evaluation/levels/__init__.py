"""Measuring what a client needs beyond the tiers' moves: the dial, and the chance of winning."""

from .measuring import USUAL_GAMES, Measurement, measure_levels

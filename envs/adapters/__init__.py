"""Adapters that put OpenSpiel's and PettingZoo's games behind our game interface."""

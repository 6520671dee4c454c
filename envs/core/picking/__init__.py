"""Picking a move from its scores, in plain Python and compiled."""

"""Learning a board every way round at once.

`finding.py` finds by experiment how a board can be mirrored or rotated, and `tying.py` ties a
network's weights together to match.
"""

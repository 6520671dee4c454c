"""Searches that need only the results of games, and no torch: `train elite-linear` and `exploit`.

`elite_linear.py` evolves a table of two phases. `exploit.py` evolves a table against one player,
while `memorising.py` and `studying.py` look for games that beat that player when learned by heart.
"""

"""Convolutional networks for a game with a compiled engine: the teacher, and Elite.

`teacher.py` trains the teacher by AlphaZero, and `elite.py` distils it into Elite. They differ only
in how they get labelled positions, and share the generation in `run.py`.
"""

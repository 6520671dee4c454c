"""`train elite` for any game, which trains a dense network by self-play from the rules alone.

`survey.py` measures the game in random play, and `plan.py` sizes the run. `trainer.py` then runs
each generation: `playing.py` plays its games and makes the training targets, and `fitting.py` fits
the network to them. `run.py` keeps the clock and the run's folder. `symmetry/` lets the
network learn a board every way round, and `warm_start.py` starts it from an earlier one.
"""

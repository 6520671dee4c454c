"""`train hard`, which trains a weights table by proximal policy optimisation (PPO).

`ppo.py` holds the algorithm, and `run.py` runs it in a folder. The games that it learns from are
in `sparring_env.py` and `sparring_games.py`.
"""

"""Games whose rules run in another process, and the hosts that serve JavaScript and C#.

Each module builds on the one before: `rules` says where the rules are, `host` runs their process,
`steps` sends it requests about states, and `state`, `batch` and `game` give the game interface.
"""

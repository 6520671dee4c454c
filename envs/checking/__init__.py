"""The checks of `check-game`: the usual mistakes in a game, and where two versions differ."""

"""`check-game`: the usual mistakes in a game, and where two implementations of it part."""

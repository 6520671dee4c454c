"""The commands that look at a game."""

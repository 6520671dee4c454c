"""The commands that study a game, or the people who play it."""

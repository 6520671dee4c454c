"""`tune`, which searches for the smallest change to a game's numbers that meets some targets."""

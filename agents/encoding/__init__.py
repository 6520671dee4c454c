"""From what a seat sees to a network's inputs, for any game."""

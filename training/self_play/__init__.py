"""`train elite` for any game: self-play from the rules alone."""

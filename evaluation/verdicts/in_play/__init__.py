"""What a person would meet in a client: games from the real start, and the time of a move."""

"""Corporate Battle Cards, a game with hidden cards, chance and four kinds of decision."""

"""Corporate Battle Cards: hidden cards, chance and four kinds of decision."""

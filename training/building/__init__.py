"""`build`: from a game's rules to a proved and exported ladder."""

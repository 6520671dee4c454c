"""`build`: from a game's rules to a proved and exported ladder.

`build` runs the stages, `budget` shares the minutes out among them, and `varying` decides for how
many moves the tiers vary their play.
"""

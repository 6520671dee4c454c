"""Making a personality: a player with a style of its own, at the strength of one of the tiers."""

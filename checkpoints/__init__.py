"""Shipped tiers as data: `GAME/NAME.toml`, each with the command that made it."""

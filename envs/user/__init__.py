"""Loading a user's Python game, and checking it."""

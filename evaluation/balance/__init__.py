"""Measuring a game's balance: batches of games, their metrics, and what each piece is worth."""

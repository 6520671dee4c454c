"""Measuring what each card or other piece of a game is worth."""

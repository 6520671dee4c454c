"""Logs of people's games: rating the people on a ladder, and fitting a table to their moves."""

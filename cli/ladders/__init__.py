"""The commands that play a ladder, or read its results."""

"""Holding a ladder to a committed baseline."""

"""Evolving tables from the results of their games. It needs no torch."""

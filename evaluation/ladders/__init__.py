"""Ladders, their files, and the record of a run."""

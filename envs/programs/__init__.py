"""Runs other people's programs safely, and packs the files that they need."""

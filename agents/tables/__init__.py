"""Weights tables: scoring, blending, explaining, and their files."""

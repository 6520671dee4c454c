"""Benchmarks of speed and memory, mostly as ratios of two things that one run measures.

Each module that `__main__.py` names has a `measure` function, which returns its figures by label.
"""

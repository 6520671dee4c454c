"""Two players, two runs, or the blends between two tables."""

"""The game interface, seeds, sampling, limits and the error for bad input."""

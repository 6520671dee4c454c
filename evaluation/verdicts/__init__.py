"""A round robin, its results, and what they prove."""

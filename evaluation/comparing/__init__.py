"""Comparing two players, two tournaments, a newcomer with a field, or a retrain with its elder."""

"""This package writes a tournament's folder, with its heatmaps and page, and replays its games."""

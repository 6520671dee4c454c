"""A tournament's folder: heatmaps, the page and replays."""

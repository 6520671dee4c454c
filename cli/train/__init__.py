"""The commands under `ladderproof train`, each of which trains one kind of player."""

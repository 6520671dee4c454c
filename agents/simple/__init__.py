"""Players that need no training: search, a mirror, a person, and one player per board."""

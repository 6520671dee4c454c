"""Players that need no training: search, a mirror and a person."""

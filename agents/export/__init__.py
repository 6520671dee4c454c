"""Players as files for a game's own client."""

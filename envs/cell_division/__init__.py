"""Cell Division, a game by Matt Motoki (celdiv.com)."""

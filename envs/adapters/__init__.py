"""Other libraries' games, behind our interface."""

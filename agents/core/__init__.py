"""What every player has in common."""

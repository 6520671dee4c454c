"""Moving a game's numbers: to see what they do, and to reach a target."""

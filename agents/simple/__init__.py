"""Players that need no training, such as search and a person, and players made of other players."""

"""The examples that `init --language` starts a game from are installed with the package."""

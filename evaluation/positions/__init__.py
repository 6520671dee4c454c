"""The commands that deal with one position at a time: `explain`, `solve` and `play`."""

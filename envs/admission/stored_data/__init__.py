"""The data that a state stores, as a tree that admission can read, compare and rearrange."""

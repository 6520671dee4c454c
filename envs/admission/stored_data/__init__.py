"""The data that a state stores: the tree that admission reads, and Python's objects as one."""

"""`ladderproof train`."""

"""`ladderproof sweep`."""

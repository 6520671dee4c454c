"""The commands under `ladderproof sweep`, which vary one thing and plot what follows."""

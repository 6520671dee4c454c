"""Reading the files that people write, and writing ours whole or not at all."""

"""Other people's programs: running them safely, and packing the files that they need."""

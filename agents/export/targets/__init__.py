"""One module for each `export --to`."""

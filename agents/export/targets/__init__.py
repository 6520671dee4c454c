"""The formats that `export --to` can write, one to a module."""

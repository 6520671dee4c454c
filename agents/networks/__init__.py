"""Networks in integers, with and without search, and their files."""

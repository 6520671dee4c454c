"""`fit`, which makes a table that plays like the people in a log."""

"""`simulate` on several boards, and the table of matchups for boards that pair two sides."""

"""The weights table as a balance lever: batches of games, their reports, and sweeps."""

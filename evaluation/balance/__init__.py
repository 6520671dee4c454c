"""The weights table as a balance lever: batches, their reports, sweeps and single positions."""

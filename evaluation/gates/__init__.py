"""`gate`, which holds a ladder's results or a batch's metrics to a committed baseline."""

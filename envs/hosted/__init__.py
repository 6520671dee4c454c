"""Games whose rules run in another process, and the hosts that serve JavaScript and C#."""

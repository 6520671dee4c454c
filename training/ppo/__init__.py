"""Training a weights table by PPO."""

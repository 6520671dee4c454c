"""PPO, AlphaZero, distillation and export. The only package that imports torch."""

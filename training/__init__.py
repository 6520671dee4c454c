"""The trainers, which make players, and what follows a training: judging, adoption and export.

Each sub-package holds one algorithm, and `loop.py` holds the loop that runs them all. This is the
only package that imports torch.
"""

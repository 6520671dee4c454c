"""Training networks: the teacher by AlphaZero, and Elite from the teacher."""

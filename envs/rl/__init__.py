"""Our games, behind Gymnasium's and PettingZoo's interfaces."""

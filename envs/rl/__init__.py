"""Adapters that offer our games through Gymnasium's and PettingZoo's interfaces."""

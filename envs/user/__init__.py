"""Loading a user's Python game, guarding every call into it, and checking what it answers.

`traits.py`, `answers.py`, `actions.py` and `data_files.py` also serve rules in other languages.
"""

"""Logs of people's games: rating the people on a ladder, and fitting a table to their moves.

- `cells`, `log`, `repeats` and `replaying` read a log, for both commands.
- `people` reads `careers`, rates them in `survey` and `walls`, and reports through `survey_file`,
  `summary` and `report`.
- `fit` reads `decisions`, fits a table in `fitting`, and writes it through `stand_in_file`.
"""

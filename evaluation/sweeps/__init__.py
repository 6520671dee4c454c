"""Sweeps, which measure something at each of a list of settings, on the same deals.

`sweep.py` has the mechanism, and `page.py` and `plots.py` draw the result. There are four kinds:

- `blend.py` plays blends of two tables against both (`sweep blend`);
- `number.py` measures the game's metrics as one or two numbers change (`sweep number`);
- `weight.py` measures the metrics and a table's strength as a weight changes (`sweep weight`);
- `ranking.py` ranks all of a table's rows by what they move (`sweep weight` with no row).
"""

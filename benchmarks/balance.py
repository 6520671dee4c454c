"""`simulate --impact` and `tune` on the card game, against 8,000 games of the baseline."""

from .baseline import games_per_second
from .timing import cost

_TUNE = (
    "tune --game corporate-cards --target first_player_win_rate=50%+-2% --target turns=10+-0.5 "
    "--vary lead_total=10:30 --vary broken_total=6:20 --vary second_bonus=-6:6"
)


def measure() -> dict[str, float]:
    figures = {}
    lines = {"--impact": "simulate --game corporate-cards --impact", "tune": _TUNE}
    for name, line in lines.items():
        # The baseline is timed on both sides, in case the machine's pace changes.
        before, seconds, after = (
            games_per_second(8, 300),
            cost(line).seconds,
            games_per_second(8, 300),
        )
        figures[f"{name}, seconds"] = seconds
        figures[f"{name}, over the time of 8,000 baseline games"] = (
            seconds * (before + after) / 16_000
        )
    return figures

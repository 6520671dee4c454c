"""The time of `simulate --impact` and of `tune` on the card game, against the yardstick's."""

from .baseline import games_per_second
from .timing import run_command

_TUNE = (
    "tune --game corporate-cards --target first_player_win_rate=50%+-2% --target turns=10+-0.5 "
    "--vary lead_total=10:30 --vary broken_total=6:20 --vary second_bonus=-6:6"
)


def measure() -> dict[str, float]:
    """Return each command's time in seconds, and as a multiple of 8,000 yardstick games."""
    figures = {}
    commands = {"--impact": "simulate --game corporate-cards --impact", "tune": _TUNE}
    for name, command in commands.items():
        # The yardstick is timed before and after, in case the machine's pace changes.
        rate_before = games_per_second(games=300)
        seconds = run_command(command).seconds
        rate = (rate_before + games_per_second(games=300)) / 2
        figures[f"{name}, seconds"] = seconds
        figures[f"{name}, over the time of 8,000 baseline games"] = seconds * rate / 8000
    return figures

"""How a tournament's time and memory grow, from one million games to ten million."""

from .timing import run_command


def measure() -> dict[str, float]:
    """Return the cost of a million games of four tables on five boards, and its growth at ten."""
    line = "tournament --players easy,medium,blended-hard,hard --no-plots --games"
    run_command(f"{line} 1")  # This compiles what the timed commands need.
    # There are 80 matchups, so these are one million games and ten million.
    small, large = (run_command(f"{line} {games}") for games in (12_500, 125_000))
    return {
        "1 million games, seconds": small.seconds,
        "1 million games, megabytes": small.megabytes,
        "10 million / 1 million, time": large.seconds / small.seconds,
        "10 million / 1 million, memory": large.megabytes / small.megabytes,
    }

"""One million games and ten million: four table players on five boards."""

from .timing import cost


def measure() -> dict[str, float]:
    line = "tournament --players easy,medium,blended-hard,hard --no-plots --games"
    _, small, large = (cost(f"{line} {games}") for games in (1, 12_500, 125_000))
    return {
        "1 million games, seconds": small.seconds,
        "1 million games, megabytes": small.megabytes,
        "10 million / 1 million, time": large.seconds / small.seconds,
        "10 million / 1 million, memory": large.megabytes / small.megabytes,
    }

"""Limits far above real use, past which input is refused at once. See docs/reference/limits.md."""

MAX_PLAYERS = 100
MAX_GAMES = 1_000_000_000
"""Per cell."""
MAX_PLIES = 100_000
"""Past this a game is taken never to end."""
MAX_STARTS = 100_000
"""Positions in a file of them."""
MAX_WORKERS = 1024
MAX_NAME = 80
MAX_FILE_BYTES = 16 << 20
MAX_LOG_BYTES = 4 << 30
MAX_LOG_ROWS = 10_000_000
MAX_PEOPLE = 1_000_000
MAX_NESTING = 20
MAX_REPLY_BYTES = 1 << 20
MAX_SECONDS = 86_400
DEFAULT_TIMEOUT = 10.0
"""Seconds for each reply of an outside player."""
STALL_SECONDS = 30.0
"""For one call of a user's game."""
MAX_ACTION = 2**63 - 1
MAX_FEATURE = 1e100


MAX_SCORE = 10**9

"""Limits far above real use, past which input is refused at once. See docs/reference/outputs.md."""

MAX_PLAYERS = 100
"""A ladder may hold this many players."""
MAX_SEATS = 8
"""A game may have this many seats."""
MAX_GAMES = 1_000_000_000
"""One matchup may play this many games."""
MAX_PLIES = 100_000
"""A game that lasts longer than this is taken never to end."""
MAX_STARTS = 100_000
"""A file of start positions may hold this many."""
MAX_WORKERS = 1024
"""A command may play on this many threads or processes."""
MAX_NAME = 80
"""The name of a player or a card may have this many characters."""
MAX_FILE_BYTES = 16 << 20
"""A file that is read into memory whole, such as a ladder or a table, may be this large."""
MAX_LOG_BYTES = 4 << 30
"""A log of people's games may be this large."""
MAX_LOG_ROWS = 10_000_000
"""A log of people's games may have this many rows."""
MAX_PEOPLE = 1_000_000
"""A log may name this many different people."""
MAX_NESTING = 20
"""Data, or players made of other players, may be nested this many levels deep."""
MAX_REPLY_BYTES = 1 << 20
"""One reply from an outside player's program may be this large."""
MAX_SECONDS = 86_400
"""No time limit may be set higher than this."""
DEFAULT_TIMEOUT = 10.0
"""An outside player has this many seconds for each reply, unless the ladder says otherwise."""
STALL_SECONDS = 30.0
"""One call into a user's game may take this many seconds."""
MAX_ACTION = 2**63 - 1
"""An action's number must fit in an int64."""
MAX_FEATURE = 1e100
"""A feature may be this far from zero."""
MAX_SCORE = 10**9
"""A score may be this far from zero."""

"""The layout of `results.json`. Its figures are integers and their quotients, and nothing else.

The file has these keys:

- `format`, `game`, `game_version`, `seed`, `games`, `opening_plies`, `boards` and any `max_games`
  are the settings.
- `players` has the names, and `roster` their fingerprints, weights, and whether each is a probe or
  `stale`.
- `cells` has each matchup, seen from its first player: `board`, `first`, `second`, `games`, `wins`,
  `draws`, `losses`, `mean_diff`, `examples`, `distinct_games` (exact up to `distinct_cap`, 10,000),
  `forfeits` by player, and any `capped` draws. Forfeits count as wins and losses with no score.
- `pairs` counts the openings that gave `player` 0, ½, 1, 1½ and 2 `points` over both seats.
- `sums` has the totals behind each claim. Each `moments` is a count, a sum and a sum of squares,
  with scores in thousandths.
- `drift` lists the games that did not repeat.

It is at format 2 if any cell played on. Each cell's own `games` then counts, and each sum has its
`independent` openings. Format 3 adds `starts`, with each position's `board`, `moves` and any
`seed`. Format 4 is for a ladder that claims “believable”, and adds the counts behind that, as
`obvious`.

Format 5 is for any table but two opponents, and adds each board's `sides`. Unless there are two, a
cell has totals by `places`, and an example its `place`. Above two, a shared win is a draw, and
`points` counts the openings with each of `totals`.
"""

from typing import Annotated, Any, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from ...envs.core import MAX_SEED, Board
from ..believability import ObviousRow
from ..play import Example

FORMAT = 1
UNEVEN_FORMAT = 2
"""The format of a run in which some cells played on, and so have more than its `games`."""
STARTS_FORMAT = 3
"""The format of a run from start positions, whose cells may have played on too."""
BELIEVABLE_FORMAT = 4
"""The format of a ladder that claims "believable", which may have any of the above too."""
SEATINGS_FORMAT = 5
"""The format of a tournament or a gauntlet with any board that is not for two opponents.

It may have any of the above too.
"""
RESULTS = "results.json"
GAUNTLET_FORMAT = 1
GAUNTLET = "gauntlet.json"

_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Positive = Annotated[int, Field(gt=0, lt=2**63)]
_Moments = Annotated[list[int], Field(min_length=3, max_length=3)]
"""A `Moments` is stored as its count, its sum and its sum of squares."""


class RosterRow(TypedDict):
    """One player, with its fingerprint on each board. `player` is what `Player.describe` gave."""

    name: str
    probe: bool
    fingerprints: list[str]
    player: dict[str, Any]
    stale: NotRequired[str]
    """How the game had changed since this player learned it, if it had."""


class DriftRow(TypedDict):
    """A player's failure to repeat itself: `games` out `of` those that were played twice differed.

    The first to differ was game `number`, at `ply`.
    """

    board: Board
    player: str
    games: _Positive
    of: _Positive
    number: _Count
    ply: _Count


class PlaceRow(TypedDict):
    """The `PlaceTotals` of a cell's first player in one of its places."""

    wins: _Count
    draws: _Count
    points: _Count


class CellRow(TypedDict):
    """The totals of one ordered pair of players on one board, seen from the first.

    That player moves first if there are two sides, and otherwise takes each place in turn.
    """

    board: Board
    first: str
    second: str
    games: _Positive
    wins: _Count
    draws: _Count
    losses: _Count
    mean_diff: float
    distinct_games: int
    forfeits: Annotated[list[_Count], Field(min_length=2, max_length=2)]
    """The games that each player forfeited."""
    diff_moments: _Moments
    """The moments of the score differences, in thousandths of a point."""
    examples: dict[str, Example]
    capped: NotRequired[_Count]
    """The games that reached the move cap, if any did."""
    places: NotRequired[list[PlaceRow]]
    """A cell has these unless there are two sides."""


class PairRow(TypedDict):
    """The `PairTotals` of two players on one board, seen from `player`."""

    board: Board
    player: str
    opponent: str
    points: list[_Count]
    diff_moments: _Moments
    totals: NotRequired[list[_Count]]
    """With more than two sides, `points` counts the openings with each of only these totals."""


class SumRow(TypedDict):
    """The moments, over openings, of a named signed sum of cells on one board."""

    board: Board
    name: str
    moments: _Moments
    independent: NotRequired[_Positive]
    """The independent openings when the sum last grew. Some cells may have played on since."""


class StartRow(TypedDict):
    """One start position: the moves that lead to it, and its seed of chance if it has one."""

    board: Board
    moves: list[Annotated[int, Field(gt=-(2**63), lt=2**63)]]
    seed: NotRequired[Annotated[int, Field(ge=0, le=MAX_SEED)]]


@with_config(ConfigDict(strict=True))
class ResultsData(TypedDict):
    """The whole file, as plain dicts and lists, since `Results.data` hands it to users."""

    format: int
    game: str
    game_version: Any
    game_options: dict[str, Any]
    has_score: bool
    seed: int
    games: _Positive
    opening_plies: _Count
    distinct_cap: _Positive
    boards: Annotated[list[Board], Field(min_length=1)]
    board_names: list[str]
    players: Annotated[list[str], Field(min_length=1)]
    roster: list[RosterRow]
    claims: dict[str, Any]
    drift: list[DriftRow]
    cells: list[CellRow]
    pairs: list[PairRow]
    sums: list[SumRow]
    sides: NotRequired[list[list[list[int]]]]
    """In `SEATINGS_FORMAT`, this has each board's sides, as lists of seats."""
    move_cap: NotRequired[_Positive]
    max_games: NotRequired[_Positive]
    starts: NotRequired[list[StartRow]]
    obvious: NotRequired[list[ObviousRow]]
    newcomer: NotRequired[str]
    """Only `gauntlet.json` has this. It holds no cells but this player's against the others."""

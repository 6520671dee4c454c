"""The content of `results.json`: integers and their quotients, nothing else."""

from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from ...envs.core import Board
from ..play import Example

FORMAT = 1
RESULTS = "results.json"

_Counts = list[Annotated[int, Field(ge=0)]]
_Moments = Annotated[list[int], Field(min_length=3, max_length=3)]


class RosterRow(TypedDict):
    name: str
    probe: bool
    fingerprints: list[str]
    player: dict[str, Any]


class DriftRow(TypedDict):
    board: Board
    player: str
    games: int
    of: int
    number: int
    ply: int


class CellRow(TypedDict):
    board: Board
    first: str
    second: str
    games: int
    wins: int
    draws: int
    losses: int
    mean_diff: float
    distinct_games: int
    forfeits: _Counts
    diff_moments: _Moments
    examples: dict[str, Example]


class PairRow(TypedDict):
    board: Board
    player: str
    opponent: str
    points: _Counts
    diff_moments: _Moments


class SumRow(TypedDict):
    board: Board
    name: str
    moments: _Moments


class ResultsData(TypedDict):
    """Plain dicts and lists, since `Results.data` hands them to users' programs."""

    format: int
    game: str
    game_version: Any
    game_options: dict[str, Any]
    has_score: bool
    seed: int
    games: int
    opening_plies: int
    distinct_cap: int
    boards: list[Board]
    board_names: list[str]
    players: list[str]
    roster: list[RosterRow]
    claims: dict[str, Any]
    drift: list[DriftRow]
    cells: list[CellRow]
    pairs: list[PairRow]
    sums: list[SumRow]

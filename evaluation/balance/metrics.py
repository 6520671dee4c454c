"""A finished batch as figures with intervals: the contents of metrics.json."""

import json
import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from ...envs.core import counted
from ...envs.io import read_stored
from ..stats import Estimate, Rate, estimate_data, mean_interval, share_interval
from .setup import Setup
from .tally import PLAYED, UNIT, WON_WITH, Tally

FORMAT = 1
METRICS = "metrics.json"
_WIN_KIND = "win_kind/"
_RATES = ("stalled", "runaway", "capped")
_ODD_KINDS = ("longest", "shortest", "most one-sided", "runaway", "stalled", "capped")


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _Stored(_Data):
    value: float
    low: float | None
    high: float | None
    games: int
    rate: bool = False


def _estimate(data: Any) -> Estimate:
    stored = _Stored.model_validate(data)
    low = -math.inf if stored.low is None else stored.low
    high = math.inf if stored.high is None else stored.high
    if stored.games < 0 or not low - 1e-6 <= stored.value <= high + 1e-6:
        raise ValueError("the figure is outside its own interval")
    return (Rate if stored.rate else Estimate)(stored.value, low, high, stored.games)


def metric_data(estimate: Estimate) -> dict[str, Any]:
    return estimate_data(estimate) | {"games": estimate.samples, "rate": isinstance(estimate, Rate)}


def as_metric(estimate: Estimate, games: int) -> Estimate:
    """As a file holds it, with the games that report it for its samples."""
    return _estimate(metric_data(estimate) | {"games": games})


Metric = Annotated[
    Estimate,
    PlainValidator(lambda data: data if isinstance(data, Estimate) else _estimate(data)),
    PlainSerializer(metric_data),
]
"""A mean per game, or a `Rate`."""


class CardUse(_Data):
    played: int
    per_game: Metric
    win_rate: Metric | None
    """In won games in which just one side played it."""


class RowCounts(_Data):
    weights: list[float | None]
    """By seat; None for a player that is no table."""
    offered: int
    chosen: int
    decided: int


class OddGame(_Data):
    number: int
    seed: int
    turns: int
    winner: int | None


class Barred(_Data):
    """How much more of its share a side loses when it may not play a piece than for a usual one."""

    value: float
    low: float
    high: float


class Worth(_Data):
    """What a piece adds to the share of the side that holds it."""

    value: float
    low: float
    high: float
    """The intervals of all the pieces hold together, 19 times in 20."""
    margin_alone: float = Field(ge=0)
    """Half the width of its own 95% interval."""
    deals: int
    verdict: Literal["overpowered", "strong", "fair", "not shown", "dead"]
    barred: Barred | None = None
    """Only of a piece that is played in most games."""

    @property
    def estimate(self) -> Estimate:
        return Rate(self.value, self.low, self.high, self.deals)


class Metrics(_Data):
    format: int = FORMAT
    settings: dict[str, Any]
    board_name: str
    players: list[str] = Field(min_length=2, max_length=2)
    games: int
    distinct_games: int
    average_turns: float
    win_kinds: dict[str, float]
    first_player_win_rate: float
    metrics: dict[str, Metric]
    odd_games: dict[str, list[OddGame]]
    decisions: int
    rows: dict[str, RowCounts]
    cards: dict[str, CardUse]
    lengths: dict[int, dict[str, int]]
    trace: int
    impact: dict[str, Worth] | None = None
    """By piece, strongest first."""
    stale: list[str] = Field(default_factory=list)
    """A sentence for each player that learned another game than the one that was played."""

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        headline = {
            "turns": self.average_turns,
            "first_player_win_rate": self.first_player_win_rate,
        }
        counts = [count for ends in self.lengths.values() for count in ends.values()]
        if not (
            0 < self.distinct_games <= self.games == sum(counts)
            and all(len(row.weights) == 2 for row in self.rows.values())
            and all(n in self.metrics and self.metrics[n].value == v for n, v in headline.items())
        ):
            raise ValueError("its totals contradict one another")
        return self

    @property
    def title(self) -> str:
        board = "" if self.board_name == "default" else f", {self.board_name}"
        return f"{self.settings.get('game')}{board}: {self.players[0]} against {self.players[1]}"

    @property
    def extent(self) -> str:
        repeats = f" ({self.distinct_games:,} distinct)" if self.distinct_games < self.games else ""
        return f"{counted(self.games, 'game')}{repeats}, seed {self.settings.get('seed')}"

    @property
    def unplayed(self) -> list[str]:
        return [name for name, card in self.cards.items() if not card.played]

    @property
    def idle_rows(self) -> list[str]:
        """Rows with a weight that never changed which action was best."""
        return [name for name, row in self.rows.items() if any(row.weights) and not row.decided]

    def json_text(self) -> str:
        empty = {
            key for key, value in (("impact", self.impact), ("stale", self.stale)) if not value
        }
        data = self.model_dump(mode="json", exclude=empty)
        return json.dumps(data, indent=1) + "\n"

    def judged(self, verdict: str) -> list[str]:
        """The pieces with this verdict, the furthest from fair first."""
        names = [name for name, worth in (self.impact or {}).items() if worth.verdict == verdict]
        return names[::-1] if verdict == "dead" else names


def measured(name: str, tally: Tally) -> Estimate:
    moments = count, total, squares = tally.figures[name]
    if name.startswith((PLAYED, _WIN_KIND)) or name in _RATES:
        count = tally.games  # a game may leave these out when they are 0
    named_a_rate = name.startswith((WON_WITH, _WIN_KIND)) or name.endswith("_rate")
    rate = (named_a_rate or name in _RATES) and 0 <= total <= count * UNIT
    if rate and squares == total * UNIT and not total % UNIT:
        hits = total // UNIT
        return as_metric(share_interval([count - hits, hits], tally.distinct), count)
    mean = mean_interval(moments._replace(samples=count), UNIT, tally.distinct)
    return as_metric(Rate(*mean) if rate else mean, count)


def summarise(setup: Setup, tally: Tally) -> Metrics:
    every = {name: measured(name, tally) for name in tally.figures}
    cards = {
        card: CardUse(
            played=round(tally.figures[name].total / UNIT),
            per_game=every[name],
            win_rate=every.get(WON_WITH + card),
        )
        for name in sorted(every)
        if (card := name.removeprefix(PLAYED)) != name
    }
    own = {name: f for name, f in every.items() if not name.startswith((PLAYED, WON_WITH))}
    tables = [player.as_table() for player in setup.players]
    weights = [table and table.on(setup.game.board).weights for table in tables]
    rows = {
        name: RowCounts(
            weights=[None if seat is None else seat.get(name, 0.0) for seat in weights],
            offered=offered,
            chosen=chosen,
            decided=decided,
        )
        for name, (offered, chosen, decided) in tally.rows.items()
    }
    odd_games = {
        kind: [
            OddGame(number=number, seed=seed, turns=turns, winner=None if winner < 0 else winner)
            for _, number, seed, turns, winner in tally.odd[kind]
        ]
        for kind in _ODD_KINDS
        if kind in tally.odd and (kind != "shortest" or len(tally.lengths) > 1)
    }
    kinds = {n.removeprefix(_WIN_KIND): f.value for n, f in own.items() if n.startswith(_WIN_KIND)}
    return Metrics(
        settings=setup.settings(),
        board_name=setup.game.board_name(setup.game.board),
        players=list(setup.names),
        games=tally.games,
        distinct_games=tally.distinct,
        average_turns=own["turns"].value,
        win_kinds=kinds,
        first_player_win_rate=own["first_player_win_rate"].value,
        metrics=own,
        odd_games=odd_games,
        decisions=tally.decisions,
        rows=rows,
        cards=cards,
        lengths={
            turns: dict(sorted(ends.items())) for turns, ends in sorted(tally.lengths.items())
        },
        trace=tally.trace,
        stale=setup.stale_notes(),
    )


def load_metrics(path: Path) -> Metrics:
    """From a batch's folder, or from its metrics.json."""
    file = path / METRICS if path.is_dir() else path
    return read_stored(file, Metrics, f"batch's {METRICS}", "make one with `simulate`")

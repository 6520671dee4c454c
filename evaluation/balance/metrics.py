"""The metrics of a finished batch of games, with their intervals.

`Metrics` is the content of metrics.json, so the field names of the models here are stored keys.

A *table* is a player that scores moves by *rows*, each a feature and its weight. A *share* is the
fraction of games won, with draws split evenly. `sides.py` has the metrics of who wins.
"""

import json
import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from ...envs.core import DUEL, MAX_SEATS, InputError, Seating, counted
from ...envs.io import SavedRun, find_run, read_stored
from ..stats import Estimate, Rate, estimate_data, mean_interval, mean_share, share_interval
from .setup import Setup, line_up_text
from .sides import (
    FIRST_PLAYER_WINS,
    SPREAD,
    SideVerdict,
    even_rate,
    has_spread,
    joint_win_rates,
    side_metrics,
    side_verdicts,
    spread_of,
)
from .tally import FLAG_METRICS, NO_WINNER, PLAYED, UNIT, WIN_KIND, WON_WITH, Tally

FORMAT, SEATINGS_FORMAT = 1, 2
"""A batch has the second format unless its game is a duel."""
METRICS = "metrics.json"
_ODD_KINDS = ("longest", "shortest", "most one-sided", *FLAG_METRICS)
"""Reports list the kinds of odd game in this order."""
_ROUNDING_ERROR = 1e-6
"""Files hold six decimal places."""

PieceVerdict = Literal["overpowered", "strong", "fair", "not shown", "dead"]


class _Frozen(BaseModel):
    """A part of metrics.json, which is immutable and holds only finite numbers."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class _StoredMetric(_Frozen):
    """A metric as a file holds it. An unknown end of its interval is None."""

    value: float
    low: float | None
    high: float | None
    games: int
    rate: bool = False


def _parse_metric(data: Any) -> Estimate:
    """Return the estimate that a file's JSON `data` holds, or raise `ValueError`."""
    stored = _StoredMetric.model_validate(data)
    low = -math.inf if stored.low is None else stored.low
    high = math.inf if stored.high is None else stored.high
    if stored.games < 0 or not low - _ROUNDING_ERROR <= stored.value <= high + _ROUNDING_ERROR:
        raise ValueError("the figure is outside its own interval")
    return (Rate if stored.rate else Estimate)(stored.value, low, high, stored.games)


def metric_data(estimate: Estimate) -> dict[str, Any]:
    """Return a metric's estimate as JSON data for a file."""
    return estimate_data(estimate) | {"games": estimate.samples, "rate": isinstance(estimate, Rate)}


def rounded_as_stored(estimate: Estimate, games: int) -> Estimate:
    """Return `estimate` as a file would give it back: rounded, and with `games` as its samples."""
    return _parse_metric(metric_data(estimate) | {"games": games})


Metric = Annotated[
    Estimate,
    PlainValidator(lambda data: data if isinstance(data, Estimate) else _parse_metric(data)),
    PlainSerializer(metric_data),
]
"""A model's field of this type holds a mean per game, or a `Rate`."""


class CardUse(_Frozen):
    """How often one card was played, and how the side that played it fared."""

    played: int
    per_game: Metric
    win_rate: Metric | None
    """This is over the games that had a winner, and in which just one side played the card."""


class RowCounts(_Frozen):
    """A table row's weight, and the decisions in which it counted, as `RowCounter` defines them."""

    weights: list[float | None]
    """There is a weight for each seat. It is None if that seat's player is not a table."""
    offered: int
    chosen: int
    decided: int


class OddGame(_Frozen):
    """A game of the batch that is worth replaying, such as the longest."""

    number: int
    seed: int
    turns: int
    winner: int | tuple[int, ...] | None


class Side(_Frozen):
    """The seats that win together, and whether they do so more or less often than is even."""

    seats: tuple[int, ...]
    verdict: SideVerdict
    """This allows for testing every side. It is never shown for a side with no rival."""


class BarringLoss(_Frozen):
    """The share (0 to 1) that a side loses if it may not play a piece, beyond a usual piece's."""

    value: float
    low: float
    high: float


class Worth(_Frozen):
    """What a piece adds to the share (0 to 1) of the side that holds it."""

    value: float
    low: float
    high: float
    """The intervals of all the pieces hold together, 19 times in 20."""
    margin_alone: float = Field(ge=0)
    """This is half the width of the piece's own 95% interval, which ignores the other pieces."""
    deals: int
    verdict: PieceVerdict
    barred: BarringLoss | None = None
    """This is measured only for a piece that is played in most games."""

    @property
    def estimate(self) -> Estimate:
        """Return the worth and its interval as an `Estimate`."""
        return Rate(self.value, self.low, self.high, self.deals)


class Metrics(_Frozen):
    """Everything that a batch measured. Fields that `Tally` also has mean the same here."""

    format: int = FORMAT
    settings: dict[str, Any]
    board_name: str
    players: list[str] = Field(min_length=1, max_length=MAX_SEATS)
    """These are by seat."""
    sides: list[Side] | None = None
    """A duel leaves these out."""
    games: int
    distinct_games: int
    average_turns: float
    win_kinds: dict[str, float]
    """This gives the fraction of games that were won in each way."""
    first_player_win_rate: float | None = None
    """This repeats the metric of that name, in a batch that has it."""
    metrics: dict[str, Metric]
    odd_games: dict[str, list[OddGame]]
    decisions: int
    rows: dict[str, RowCounts]
    cards: dict[str, CardUse]
    lengths: dict[int, dict[str, int]]
    trace: int
    impact: dict[str, Worth] | None = None
    """With `--impact`, this gives each piece's worth, strongest first."""
    stale: list[str] = Field(default_factory=list)
    """There is a warning for each player that was trained on another version of the game."""

    @model_validator(mode="after")
    def _check_totals(self) -> Self:
        """Raise `ValueError` if the fields contradict one another, as in a damaged file."""
        try:
            seating = self.seating
        except InputError:
            raise ValueError("its sides do not fit its players") from None
        headlines = {"turns": self.average_turns, FIRST_PLAYER_WINS: self.first_player_win_rate}
        games_by_length = sum(sum(endings.values()) for endings in self.lengths.values())
        if not (
            0 < self.distinct_games <= self.games == games_by_length
            and len(self.players) == seating.seats
            and all(len(row.weights) == seating.seats for row in self.rows.values())
            and self.metrics.keys() >= {"turns", *side_metrics(seating)}
            and (SPREAD in self.metrics or not has_spread(seating))
            and all(
                self.metrics[name].value == value
                for name, value in headlines.items()
                if value is not None or seating.is_duel
                if name in self.metrics
            )
        ):
            raise ValueError("its totals contradict one another")
        return self

    @property
    def seating(self) -> Seating:
        """Return the seats and the sides of the batch's table."""
        if self.sides is None:
            return DUEL
        return Seating.of(len(self.players), [side.seats for side in self.sides])

    @property
    def usual_win_rate(self) -> float:
        """Return what a side wins if nothing helps it: an even part, or the rate of success."""
        seating = self.seating
        if seating.side_count == 1:
            return self.metrics[side_metrics(seating)[0]].value
        return even_rate(seating)

    @property
    def game_and_board(self) -> str:
        """Return the game's name, followed by the board's if the game has several."""
        board = "" if self.board_name == "default" else f", {self.board_name}"
        return f"{self.settings.get('game')}{board}"

    @property
    def title(self) -> str:
        """Return a heading that names the game, the board and the players."""
        return f"{self.game_and_board}: {line_up_text(self.players, self.seating.is_duel)}"

    @property
    def games_and_seed(self) -> str:
        """Return the size and the seed of the batch in words, as in "100 games, seed 42"."""
        repeats = f" ({self.distinct_games:,} distinct)" if self.distinct_games < self.games else ""
        return f"{counted(self.games, 'game')}{repeats}, seed {self.settings.get('seed')}"

    @property
    def unplayed(self) -> list[str]:
        """Return the names of the cards that were never played."""
        return [name for name, card in self.cards.items() if not card.played]

    @property
    def idle_rows(self) -> list[str]:
        """Return the table rows that have a weight, but never changed which action was best."""
        return [name for name, row in self.rows.items() if any(row.weights) and not row.decided]

    def json_text(self) -> str:
        """Return the text of metrics.json, without the optional fields that are empty."""
        optional = {"impact": self.impact, "stale": self.stale, "sides": self.sides}
        optional[FIRST_PLAYER_WINS] = self.first_player_win_rate is not None
        empty = {key for key, value in optional.items() if not value}
        return json.dumps(self.model_dump(mode="json", exclude=empty), indent=1) + "\n"

    def pieces_judged(self, verdict: PieceVerdict) -> list[str]:
        """Return the pieces that have this verdict, strongest first, or for "dead" weakest
        first.
        """
        names = [name for name, worth in (self.impact or {}).items() if worth.verdict == verdict]
        return names[::-1] if verdict == "dead" else names


def estimate_metric(name: str, tally: Tally, seating: Seating) -> Estimate:
    """Return the mean of the metric `name` with its 95% interval, as a `Rate` if it is one."""
    moments = games, total, squares = tally.figures[name]
    even = even_rate(seating)
    if has_spread(seating) and name in side_metrics(seating):
        return rounded_as_stored(mean_share(moments, UNIT, tally.distinct, par=even), games)
    if name.startswith((PLAYED, WIN_KIND)) or name in FLAG_METRICS:
        games = tally.games  # A game may leave these metrics out when they are 0.
    is_named_as_rate = (
        name.startswith((WON_WITH, WIN_KIND)) or name.endswith("_rate") or name in FLAG_METRICS
    )
    is_rate = is_named_as_rate and 0 <= total <= games * UNIT
    is_always_0_or_1 = squares == total * UNIT and not total % UNIT
    if is_rate and is_always_0_or_1:
        hits, par = total // UNIT, even if name.startswith(WON_WITH) else 0.5
        rate = share_interval([games - hits, hits], tally.distinct, par=par)
        return rounded_as_stored(rate, games)
    mean = mean_interval(moments._replace(samples=games), UNIT, tally.distinct)
    return rounded_as_stored(Rate(*mean) if is_rate else mean, games)


def summarise(setup: Setup, tally: Tally) -> Metrics:
    """Turn the totals of a batch into its metrics."""
    seating = setup.game.seating
    estimates = {name: estimate_metric(name, tally, seating) for name in tally.figures}
    verdicts: list[SideVerdict] = ["not shown" for _ in seating.sides]
    if has_spread(seating):
        names = side_metrics(seating)
        rates = joint_win_rates([tally.figures[name] for name in names], UNIT, tally.distinct)
        verdicts, spread = side_verdicts(rates), rounded_as_stored(spread_of(rates), tally.games)
        leading = {name: estimates[name] for name in ("turns", *names)} | {SPREAD: spread}
        estimates = leading | estimates | leading
    sides = [
        Side(seats=seats, verdict=verdict)
        for seats, verdict in zip(seating.sides, verdicts, strict=True)
    ]
    cards = {
        card: CardUse(
            played=round(tally.figures[name].total / UNIT),
            per_game=estimates[name],
            win_rate=estimates.get(WON_WITH + card),
        )
        for name in sorted(estimates)
        if (card := name.removeprefix(PLAYED)) != name
    }
    metrics = {
        name: estimate
        for name, estimate in estimates.items()
        if not name.startswith((PLAYED, WON_WITH))
    }
    win_kinds = {
        name.removeprefix(WIN_KIND): estimate.value
        for name, estimate in metrics.items()
        if name.startswith(WIN_KIND)
    }
    first_player_wins = metrics.get(FIRST_PLAYER_WINS)
    return Metrics(
        format=FORMAT if seating.is_duel else SEATINGS_FORMAT,
        settings=setup.settings(),
        board_name=setup.game.board_name(setup.game.board),
        players=list(setup.names),
        sides=None if seating.is_duel else sides,
        games=tally.games,
        distinct_games=tally.distinct,
        average_turns=metrics["turns"].value,
        win_kinds=win_kinds,
        first_player_win_rate=first_player_wins.value if first_player_wins else None,
        metrics=metrics,
        odd_games=_odd_games(tally),
        decisions=tally.decisions,
        rows=_row_counts(setup, tally),
        cards=cards,
        lengths={
            turns: dict(sorted(endings.items())) for turns, endings in sorted(tally.lengths.items())
        },
        trace=tally.trace,
        stale=setup.stale_notes(),
    )


def _row_counts(setup: Setup, tally: Tally) -> dict[str, RowCounts]:
    """Return each table row's counts of use, together with its weight in each seat."""
    tables = [player.as_table() for player in setup.players]
    seat_weights = [table and table.on(setup.game.board).weights for table in tables]
    return {
        name: RowCounts(
            weights=[None if each is None else each.get(name, 0.0) for each in seat_weights],
            **totals._asdict(),
        )
        for name, totals in tally.rows.items()
    }


def _odd_games(tally: Tally) -> dict[str, list[OddGame]]:
    """Return the games worth replaying by kind, without "shortest" if all are equally long."""
    return {
        kind: [
            OddGame(
                number=game.number,
                seed=game.chance_seed,
                turns=game.turns,
                winner=None if game.winner == NO_WINNER else game.winner,
            )
            for game in tally.odd[kind]
        ]
        for kind in _ODD_KINDS
        if kind in tally.odd and (kind != "shortest" or len(tally.lengths) > 1)
    }


def refuse_several_boards(run: SavedRun | None) -> None:
    """Raise `InputError` if `run` is a simulation of several boards, which keeps no batch."""
    if run and run.kind == "matchups":
        raise InputError(
            f"{run.main_file.parent}: holds only the totals of several boards: run `simulate` "
            "with --board, for one board's metrics and games"
        )


def load_metrics(path: Path) -> Metrics:
    """Read a batch's metrics, given its folder or its metrics.json."""
    file = path / METRICS if path.is_dir() else path
    if not file.exists():
        refuse_several_boards(find_run(path))
    what, fix = f"batch's {METRICS}", "make one with `simulate`"
    return read_stored(file, Metrics, what, fix, SEATINGS_FORMAT)

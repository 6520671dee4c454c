"""A finished batch as figures with intervals: the contents of metrics.json."""

import json
import math
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ...agents.tables.table import Table
from ...envs.core.errors import InputError
from ...envs.io.documents import read_json
from ...envs.io.validation import validate
from ..stats.intervals import Estimate, mean_interval, share_interval
from ..stats.moments import Moments
from .setup import Setup
from .tally import UNIT, Tally

FORMAT = 1
METRICS = "metrics.json"
_PLAYED, _WON_WITH, _WIN_KIND = "played/", "won_with/", "win_kind/"
_RATES = ("stalled", "runaway")
_ODD_KINDS = ("longest", "shortest", "most one-sided", "runaway", "stalled")


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Figure(_Data):
    """A mean per game, or a fraction of games. The interval is None if too few games differ."""

    value: float
    low: float | None
    high: float | None
    games: int
    rate: bool = False

    def text(self, value: float | None = None, sign: str = "") -> str:
        """This figure, or another number in its units."""
        value = self.value if value is None else value
        if self.rate:
            return f"{100 * value:{sign}.1f}{' points' if sign else '%'}"
        return f"{value:{sign}.{2 if abs(value) >= 0.1 or not value else 3}f}"

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return "unknown"
        return f"{self.text(self.low)} to {self.text(self.high)}"

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2


class CardUse(_Data):
    played: int
    per_game: Figure
    win_rate: Figure | None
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
    metrics: dict[str, Figure]
    odd_games: dict[str, list[OddGame]]
    decisions: int
    rows: dict[str, RowCounts]
    cards: dict[str, CardUse]
    lengths: dict[int, dict[str, int]]
    trace: int

    @property
    def title(self) -> str:
        board = "" if self.board_name == "default" else f", {self.board_name}"
        return f"{self.settings.get('game')}{board}: {self.players[0]} against {self.players[1]}"

    @property
    def deal(self) -> str:
        repeats = f" ({self.distinct_games:,} distinct)" * (self.distinct_games < self.games)
        games = f"{self.games:,} game{'s' * (self.games > 1)}"
        return f"{games}{repeats}, seed {self.settings.get('seed')}"

    @property
    def unplayed(self) -> list[str]:
        return [name for name, card in self.cards.items() if not card.played]

    @property
    def idle_rows(self) -> list[str]:
        """Rows with a weight that never changed which action was best."""
        return [name for name, row in self.rows.items() if any(row.weights) and not row.decided]

    def json_text(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=1) + "\n"


def figure(estimate: Estimate, games: int, rate: bool) -> Figure:
    """Rounded, so that the last bits of a library's square root can't reach the file."""
    low, high = (round(end, 6) + 0.0 if math.isfinite(end) else None for end in estimate[1:3])
    return Figure(value=round(estimate.value, 6) + 0.0, low=low, high=high, games=games, rate=rate)


def _measured(name: str, tally: Tally) -> Figure:
    count, total, squares = tally.figures[name]
    if name.startswith((_PLAYED, _WIN_KIND)) or name in _RATES:
        count = tally.games  # a game may leave these out when they are 0
    named_a_rate = name.startswith((_WON_WITH, _WIN_KIND)) or name.endswith("_rate")
    rate = (named_a_rate or name in _RATES) and 0 <= total <= count * UNIT
    if rate and squares == total * UNIT and not total % UNIT:
        hits = total // UNIT
        return figure(share_interval([count - hits, hits], tally.distinct), count, True)
    return figure(mean_interval(Moments(count, total, squares), UNIT, tally.distinct), count, rate)


def summarise(setup: Setup, tally: Tally) -> Metrics:
    measured = {name: _measured(name, tally) for name in tally.figures}
    cards = {
        card: CardUse(
            played=round(tally.figures[name][1] / UNIT),
            per_game=measured[name],
            win_rate=measured.get(_WON_WITH + card),
        )
        for name in sorted(measured)
        if (card := name.removeprefix(_PLAYED)) != name
    }
    own = {name: f for name, f in measured.items() if not name.startswith((_PLAYED, _WON_WITH))}
    weights = [
        player.on(setup.game.board).weights if isinstance(player, Table) else None
        for player in setup.players
    ]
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
    )


def load_metrics(path: Path) -> Metrics:
    """From a batch's folder, or from its metrics.json."""
    file = path / METRICS if path.is_dir() else path
    data = read_json(file, "metrics file", FORMAT)
    if "average_turns" not in data:
        raise InputError(f"{file}: is not the {METRICS} of a batch: make one with `simulate`")
    return validate(Metrics, data, file)

"""The weights table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...envs.core import (
    MAX_WEIGHT,
    NO_SWITCH,
    WEIGHT_SCALE,
    Board,
    Game,
    InputError,
    Linear,
    unknown,
)
from ...envs.io import digest
from ..core import Player, if_varied
from .table_agent import TableAgent


def millionths(value: float) -> int:
    """A weight as it counts: the decimal that was written, to six places, halves to even."""
    return round(Fraction(repr(float(value))) * WEIGHT_SCALE)


@dataclass(frozen=True)
class Section:
    """A part of a table. What it leaves out comes from the part that it overrides."""

    weights: Mapping[str, float] = field(default_factory=dict)
    temperature: float | None = None

    def over(self, base: "Section") -> "Section":
        temperature = base.temperature if self.temperature is None else self.temperature
        return Section({**base.weights, **self.weights}, temperature)


@dataclass(frozen=True)
class Table(Player):
    """A move's score is the sum of weight × feature. Features left out weigh 0."""

    game: str | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    temperature: float | None = None
    """0 or None takes the best move; above 0 samples a softmax of score / temperature."""
    switch: float | None = None
    """The part of the game after which `endgame` overrides the weights."""
    endgame: Section = field(default_factory=Section)
    boards: Mapping[str, "Table"] = field(default_factory=dict)
    """Overrides of all the above, by board."""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """How the table was made: the command, seed and so on."""
    source: str = field(default="the table", compare=False)
    """What to call the table in an error."""
    variety: int = 0

    adjustable = ("temperature", "variety")
    kept_when_replaced = ("variety",)

    def adjusted(self, setting: str, value: float) -> "Table":
        """A temperature is then the same on every board and in every phase."""
        if setting == "variety":
            return replace(self, variety=int(value))

        def cleared(part: Table) -> Table:
            return replace(part, temperature=None, endgame=Section(part.endgame.weights))

        boards = {board: cleared(part) for board, part in self.boards.items()}
        return replace(cleared(self), temperature=value, boards=boards)

    def as_table(self) -> "Table":
        return self

    def on(self, board: Board) -> "Table":
        """The table as it plays on one board, with nothing left to override."""
        own = self.boards.get(str(board), Table())
        opening = Section(own.weights, own.temperature).over(
            Section(self.weights, self.temperature or 0.0)
        )
        switch = self.switch if own.switch is None else own.switch
        endgame = Section() if switch is None else own.endgame.over(self.endgame).over(opening)
        return replace(
            self,
            weights=opening.weights,
            temperature=opening.temperature,
            switch=switch,
            endgame=endgame,
            boards={},
        )

    def phases(self, board: Board) -> tuple[Section, Section]:
        """The opening and the endgame, which are the same in a table with no switch."""
        flat = self.on(board)
        opening = Section(flat.weights, flat.temperature)
        return opening, flat.endgame.over(opening)

    def linear(self, game: Game) -> Linear:
        """The table in integers, for `game` on its board."""
        self.check(game)
        phases = self.phases(game.board)
        weights = [[millionths(p.weights.get(name, 0)) for name in game.features] for p in phases]
        temperatures = [millionths(phase.temperature or 0) for phase in phases]
        switch, ply = self.on(game.board).switch, NO_SWITCH
        if switch is not None and game.length:
            ply = -(-millionths(switch) * game.length // WEIGHT_SCALE)
        return Linear(np.array(weights, np.int64), np.array(temperatures, np.int64), ply)

    def check(self, game: Game) -> None:
        """Raise InputError unless every part of the table makes sense for `game`."""
        if self.game not in (None, game.name):
            raise InputError(
                f"{self.source}: game: this table is for {self.game!r}, not {game.name!r}; "
                "use a table for this game, or name the table's game"
            )
        for board, part in {None: self, **self.boards}.items():
            place = f"{self.source}: " + ("" if board is None else f"board.{board}.")
            if board is not None and board not in map(str, game.boards):
                raise InputError(f"{place[:-1]}: {unknown('board', board, game.boards)}")
            _check_section(Section(part.weights, part.temperature), game, place)
            _check_section(part.endgame, game, f"{place}endgame.")
            if part.switch is not None and not 0 <= part.switch <= 1:
                raise InputError(f"{place}switch: is a part of the game, so must be from 0 to 1")
            if part.switch is not None and not game.length:
                raise InputError(f"{place}switch: {game.name} has no fixed length; remove it")
            if part.endgame != Section() and part.switch is None and self.switch is None:
                raise InputError(f"{place}endgame: needs a switch point, such as switch = 0.6")

    def agent(self, game: Game) -> TableAgent:
        return TableAgent(self.linear(game), self.variety, game.engine)

    def fingerprint(self, game: Game) -> str:
        linear = self.linear(game)
        phases = [
            [{name: w for name, w in zip(game.features, row, strict=True) if w}, temperature]
            for row, temperature in zip(
                linear.weights.tolist(), linear.temperatures.tolist(), strict=True
            )
        ]
        parts = phases[0] if phases[0] == phases[1] else [*phases, linear.switch]
        return digest([*parts, *if_varied(self.variety).items()])

    def describe(self) -> dict[str, Any]:
        return {"kind": "table", **self.as_data()}

    def as_data(self) -> dict[str, Any]:
        """The keys of a table file that decide moves."""
        data: dict[str, Any] = {"temperature": self.temperature, "switch": self.switch}
        endgame = {"temperature": self.endgame.temperature, "weights": dict(self.endgame.weights)}
        data |= {"weights": dict(self.weights), "endgame": _present(endgame)}
        data["board"] = {board: part.as_data() for board, part in self.boards.items()}
        return _present(data) | if_varied(self.variety)


def require_table(player: Player, name: object) -> Table:
    if table := player.as_table():
        return table
    kind = player.describe()["kind"]
    raise InputError(f"{name} is a {kind} player, and this needs a weights table")


def _present(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value not in (None, {})}


def _check_section(section: Section, game: Game, place: str) -> None:
    for name, weight in section.weights.items():
        if name not in game.features:
            raise InputError(f"{place}weights: {unknown('feature', name, game.features)}")
        if not abs(weight) <= MAX_WEIGHT:
            raise InputError(
                f"{place}weights.{name}: must be a number within ±{MAX_WEIGHT:,}, not {weight}"
            )
    if not 0 <= (section.temperature or 0) <= MAX_WEIGHT:
        raise InputError(
            f"{place}temperature: must be from 0 to {MAX_WEIGHT:,}, not {section.temperature}"
        )

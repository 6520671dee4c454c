"""The weights table, a player that scores each move as a weighted sum of its features.

A table has two phases: the opening, and from its `switch` on, the endgame. It may have overrides
for a board, which is a variant of the game such as a size. Its variety is the number of its first
moves that it draws from the near-best ones.
"""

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
    CompiledTable,
    Game,
    InputError,
    unknown,
)
from ...envs.io import digest
from ..core import MANNER_SETTINGS, Agent, Manner, Player, variety_entry, with_manner
from .table_agent import TableAgent


def millionths(value: float) -> int:
    """Return `value` in whole millionths, rounding its written decimal with halves to even."""
    return round(Fraction(repr(float(value))) * WEIGHT_SCALE)


@dataclass(frozen=True)
class Section:
    """The weights and the temperature of one phase, which may override those of another."""

    weights: Mapping[str, float] = field(default_factory=dict)
    temperature: float | None = None

    def over(self, base: "Section") -> "Section":
        """Return this section, with whatever it leaves out taken from `base`."""
        temperature = base.temperature if self.temperature is None else self.temperature
        return Section({**base.weights, **self.weights}, temperature)


@dataclass(frozen=True)
class Table(Player):
    """A player that scores each move as the sum of weight × feature. Missing features weigh 0."""

    game: str | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    temperature: float | None = None
    """At 0 or None the best move is played. Above 0, a softmax of score / temperature is
    sampled."""
    switch: float | None = None
    """After this fraction of the game, from 0 to 1, `endgame` overrides the weights."""
    endgame: Section = field(default_factory=Section)
    boards: Mapping[str, "Table"] = field(default_factory=dict)
    """A board's table here overrides the fields above."""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """This records how the table was made: the command, the seed and so on."""
    source: str = field(default="the table", compare=False)
    """Error messages call the table this."""
    variety: int = 0
    manner: Manner = field(default_factory=Manner)
    """A ladder's section gives this. The table's own file does not hold it."""

    kept_when_replaced = ("variety", *MANNER_SETTINGS)
    adjustable = ("temperature", *kept_when_replaced)

    def adjusted(self, setting: str, value: Any) -> "Table":
        """Return a copy with one of the `adjustable` settings changed to `value`.

        A temperature replaces those of every board and phase.
        """
        if setting == "variety":
            return replace(self, variety=int(value))
        if setting in MANNER_SETTINGS:
            return self.in_manner(self.manner.adjusted(setting, value))

        def without_temperature(part: Table) -> Table:
            """Return `part` with no temperature in either phase."""
            return replace(part, temperature=None, endgame=Section(part.endgame.weights))

        boards = {board: without_temperature(part) for board, part in self.boards.items()}
        return replace(without_temperature(self), temperature=value, boards=boards)

    def as_table(self) -> "Table":
        """Return the table itself."""
        return self

    def on(self, board: Board) -> "Table":
        """Return the table as it plays on `board`, with that board's overrides applied."""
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
        """Return the opening and the endgame on `board`, which are equal if there is no switch."""
        flat = self.on(board)
        opening = Section(flat.weights, flat.temperature)
        return opening, flat.endgame.over(opening)

    def linear(self, game: Game) -> CompiledTable:
        """Return the table in integers for the board of `game`, after checking that it fits."""
        self.check(game)
        phases = self.phases(game.board)
        weights = [[millionths(p.weights.get(name, 0)) for name in game.features] for p in phases]
        temperatures = [millionths(phase.temperature or 0) for phase in phases]
        switch, ply = self.on(game.board).switch, NO_SWITCH
        if switch is not None and game.length:
            ply = -(-millionths(switch) * game.length // WEIGHT_SCALE)  # This rounds up.
        return CompiledTable(np.array(weights, np.int64), np.array(temperatures, np.int64), ply)

    def check(self, game: Game) -> None:
        """Raise `InputError` unless every part of the table makes sense for `game`."""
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

    def scorer(self, game: Game) -> TableAgent:
        """Return an agent that plays by this table's scores alone, on the board of `game`."""
        return TableAgent(self.linear(game), self.variety, game.engine)

    def agent(self, game: Game) -> Agent:
        """Return an agent that plays by this table, and in its manner, on the board of `game`."""
        return with_manner(self.scorer(game), self.manner, game)

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the non-zero weights, the temperatures and settings on this board."""
        linear = self.linear(game)
        opening, endgame = [
            [{name: w for name, w in zip(game.features, row, strict=True) if w}, temperature]
            for row, temperature in zip(
                linear.weights.tolist(), linear.temperatures.tolist(), strict=True
            )
        ]
        parts = opening if opening == endgame else [opening, endgame, linear.switch]
        return digest([*parts, *self.habit_keys().items()])

    def describe(self) -> dict[str, Any]:
        """Return the table's kind, its `as_data` and its manner, for results and reports."""
        return {"kind": "table", **self.as_data(), **self.manner.keys()}

    def as_data(self) -> dict[str, Any]:
        """Return the keys of the table's file that affect its moves."""
        data: dict[str, Any] = {"temperature": self.temperature, "switch": self.switch}
        endgame = {"temperature": self.endgame.temperature, "weights": dict(self.endgame.weights)}
        data |= {"weights": dict(self.weights), "endgame": _without_empty(endgame)}
        data["board"] = {board: part.as_data() for board, part in self.boards.items()}
        return _without_empty(data) | variety_entry(self.variety)


def require_table(player: Player, name: object) -> Table:
    """Return the player's weights table, or raise `InputError` that calls the player `name`."""
    if table := player.as_table():
        return table
    kind = player.describe()["kind"]
    raise InputError(f"{name} is a {kind} player, and this needs a weights table")


def _without_empty(data: dict[str, Any]) -> dict[str, Any]:
    """Return `data` without the entries that are None or an empty dict."""
    return {key: value for key, value in data.items() if value not in (None, {})}


def _check_section(section: Section, game: Game, place: str) -> None:
    """Raise `InputError`, which begins with `place`, for an unknown feature or a bad number."""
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

"""How a new personality was found to play, as personality.json stores it and a designer reads it.

The field names of the classes here are the file's keys.
"""

from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field

from ...envs.io import read_stored
from ..balance.metrics import Metric, rounded_as_stored
from ..presentation.pages import page
from ..presentation.wording import figure_table, interval_text, metric_text, percent, share_text
from ..stats import Estimate
from .making import LEVEL_WITHIN, Made, StyleFigure, Wish, is_level

FORMAT = 1
PERSONALITY_FILE = "personality.json"
_Rows = list[list[str]]


def _as_stored(figures: dict[str, Estimate]) -> dict[str, Estimate]:
    """Return named figures as the file gives them back, so that a redrawn page is the same."""
    return {name: rounded_as_stored(each, int(each.samples)) for name, each in figures.items()}


class TraitRecord(BaseModel):
    """One thing that the personality was to have more or less of."""

    name: str
    label: str
    wanted: Literal["more", "less"]
    is_clear: bool
    """The personality differs clearly from its tier, in the way that was wanted."""
    figures: dict[str, Metric]
    """The tier, any peers and the personality each have a figure, by their names."""

    @classmethod
    def of(cls, style: StyleFigure, until: int | None) -> Self:
        """Return the record of a trait that was kept to the first `until` moves, if any."""
        trait, figures, is_clear = style
        when = f", before move {until + 1}" if until and trait.kind != "metric" else ""
        return cls(
            name=trait.name,
            label=trait.label + when,
            wanted="more" if trait.sign > 0 else "less",
            is_clear=is_clear,
            figures=_as_stored(figures),
        )

    def text(self, player: str) -> str:
        """Return a player's figure with its interval, or nothing if it has none."""
        figure = self.figures.get(player)
        return f"{metric_text(figure)} ({interval_text(figure)})" if figure else ""


class BoardRecord(BaseModel):
    """The personality's style and strength on one board."""

    name: str
    traits: list[TraitRecord] = Field(min_length=1)
    shares: dict[str, Metric] = Field(min_length=1)
    """It takes these from its tier and from each peer."""

    @classmethod
    def of(cls, made: Made, wish: Wish) -> Self:
        """Return the record of what was `made` for a `wish`."""
        traits = [TraitRecord.of(style, wish.until) for style in made.style]
        name = made.game.board_name(made.game.board)
        return cls(name=name, traits=traits, shares=_as_stored(made.shares))


class BoardTables(NamedTuple):
    """A board's two tables, each with its heads in the first row."""

    name: str
    style: _Rows
    strength: _Rows


class Personality(BaseModel):
    """The content of personality.json. Its figures are from games that the search never saw."""

    format: int = FORMAT
    game: str
    name: str
    like: str
    """It was to be as strong as this tier."""
    games: int
    """Each match had this many games in each seat."""
    boards: list[BoardRecord] = Field(min_length=1)
    command: str
    export_command: str

    @property
    def shortfalls(self) -> list[str]:
        """Return a sentence on each way in which it is not shown to be what was asked for."""
        lines = []
        for board in self.boards:
            where = f" on {board.name}" if len(self.boards) > 1 else ""
            lines += [
                f"{self.name} is not shown to have {trait.wanted} of “{trait.name}” than "
                f"{self.like}{where}. A lower tier in --like leaves more room for a style, and "
                "more --games show a smaller difference."
                for trait in board.traits
                if not trait.is_clear
            ]
            lines += [
                f"{self.name} takes {share_text(share)} from {opponent}{where}, which is more than "
                f"{100 * LEVEL_WITHIN:g} points from {percent(0.5)}. More --games aim it better, "
                "unless one style simply beats the other."
                for opponent, share in board.shares.items()
                if not is_level(share)
            ]
        return lines

    @property
    def headline(self) -> str:
        """Return the one sentence that says whether it is what was asked for."""
        if self.shortfalls:
            return f"Not as asked. {self.name} was not added to the ladder."
        return f"{self.name} plays in its own style, and is as strong as {self.like}."

    def tables(self) -> list[BoardTables]:
        """Return each board's tables of style and of strength."""
        tables = []
        for board in self.boards:
            style = [["Player", *(trait.label for trait in board.traits)]]
            for player in board.traits[0].figures:
                style.append([player, *(trait.text(player) for trait in board.traits)])
            strength = [["Opponent", f"Share of {self.name}"]]
            strength += [[opponent, share_text(share)] for opponent, share in board.shares.items()]
            tables.append(BoardTables(board.name, style, strength))
        return tables

    def text(self) -> str:
        """Return what the terminal shows."""
        blocks = []
        for board in self.tables():
            if len(self.boards) > 1:
                blocks.append(board.name)
            blocks += [figure_table(board.style), figure_table(board.strength)]
        return "\n\n".join([*blocks, "\n".join([self.headline, *self.shortfalls])])

    def html(self) -> str:
        """Return the report's page."""
        return page("personality.html", personality=self)

    def file_text(self) -> str:
        """Return the text of personality.json."""
        return self.model_dump_json(indent=1) + "\n"


def load_personality(path: Path) -> Personality:
    """Read a personality.json, or raise `InputError` if it is damaged."""
    return read_stored(path, Personality, "result of `personality`", "make the personality again")

"""The kind of player `blend`, whose feature weights interpolate between two weights tables."""

from pydantic import Field, field_validator

from ...envs.io import Number, StrictModel
from ..core import Player
from ..tables import blend, require_table
from . import Context, Kind


class Recipe(StrictModel):
    """The names of the two tables to blend, and how far to go from the first to the second."""

    start: str = Field(alias="from")
    to: str
    amount: Number

    @field_validator("amount")
    @classmethod
    def _check_amount(cls, amount: float) -> float:
        """Return `amount`, or raise `ValueError` unless it is from 0 to 1."""
        if not 0 <= amount <= 1:
            raise ValueError(f"must be from 0 to 1, not {amount:g}")
        return amount


class Keys(Kind):
    """The keys of a [[player]] section that has `blend`."""

    blend: Recipe

    def player(self, context: Context, place: str) -> Player:
        """Return the blend of the two tables that the recipe names, looked up through `context`."""
        start, end = (
            require_table(context.player(name), name) for name in (self.blend.start, self.blend.to)
        )
        return blend(start, end, self.blend.amount)

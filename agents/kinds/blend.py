"""`blend`: a table part of the way from one table to another."""

from pydantic import Field, field_validator

from ...envs.io import Number, Strict
from ..core import Player
from ..tables import blend, require_table
from . import Context, Kind


class Recipe(Strict):
    start: str = Field(alias="from")
    to: str
    amount: Number

    @field_validator("amount")
    @classmethod
    def _a_part(cls, amount: float) -> float:
        if not 0 <= amount <= 1:
            raise ValueError(f"must be from 0 to 1, not {amount:g}")
        return amount


class Keys(Kind):
    blend: Recipe

    def player(self, context: Context, place: str) -> Player:
        start, end = (
            require_table(context.player(name), name) for name in (self.blend.start, self.blend.to)
        )
        return blend(start, end, self.blend.amount)

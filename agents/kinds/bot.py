"""The kind `bot`, which is one of the reference bots. They need nothing but a game's rules."""

from ...envs.core import InputError, unknown
from ..core import Player
from ..simple.reference import REFERENCE_BOTS
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `bot`."""

    bot: str

    def player(self, context: Context, place: str) -> Player:
        """Return the reference bot that `bot` names."""
        name = self.bot.strip().lower()
        if name not in REFERENCE_BOTS:
            raise InputError(f"bot: {unknown('bot', self.bot, REFERENCE_BOTS)}")
        return REFERENCE_BOTS[name]

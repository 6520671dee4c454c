"""The reference bots, which need only a game's rules, and so can place any ladder.

They are the fixed points against which tiers are measured, so their moves may never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ...envs.core import Game, InputError
from ...envs.io import digest
from ..core import Agent, Manner, ManneredAgent, Player
from ..tables import Table
from .greedy import GreedyAgent
from .mcts import Search
from .novice import NOVICE_MANNER, NoviceJudgement

VERSION = 1
"""This must rise if the same seed would ever give the greedy bot or the novice another move."""
SEARCH_SIMULATIONS = 100


class _RulesBot(Player):
    """A bot with no settings, which tries moves in copies of the position."""

    kind: ClassVar[str]
    plays_on_copies = True

    def require_fair_copies(self, game: Game) -> None:
        """Raise `InputError` if the game's copies would show the bot a secret."""
        if game.copy_fault:
            raise InputError(f"the {self.kind} bot tries moves, and would cheat. {game.copy_fault}")

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the bot's kind and version."""
        return digest([self.kind, VERSION])

    def describe(self) -> dict[str, Any]:
        """Return the bot's kind, for results and reports."""
        return {"kind": self.kind}

    def ladder_keys(self) -> dict[str, Any]:
        """Return the key that names this bot in a ladder file."""
        return {"bot": self.kind}


@dataclass(frozen=True)
class Greedy(_RulesBot):
    """The bot that looks one move ahead, at the result and then at the score."""

    kind = "greedy"

    def agent(self, game: Game) -> Agent:
        """Return the bot's agent for `game`."""
        self.require_fair_copies(game)
        return GreedyAgent(game)


@dataclass(frozen=True)
class Novice(_RulesBot):
    """The bot that stands for a person who has just learnt the rules."""

    kind = "novice"

    def agent(self, game: Game) -> Agent:
        """Return the bot's agent for `game`."""
        self.require_fair_copies(game)
        return ManneredAgent(NoviceJudgement(), NOVICE_MANNER, game)


REFERENCE_BOTS: Mapping[str, Player] = {
    "random": Table(source="random"),
    "greedy": Greedy(),
    "novice": Novice(),
    "search": Search(SEARCH_SIMULATIONS, manner=Manner(noticing=1)),
}
"""The search bot is tree search that also takes wins, stops threats and puts off losses."""

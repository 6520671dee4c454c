"""A ladder: a game, its boards, and players from weakest to strongest."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import with_config
from typing_extensions import TypedDict

from ...agents.core import Player
from ...envs.core import Board, Game, InputError, unknown
from ...envs.io import warn_once
from ...envs.user.data_files import data_files
from ..play import Deal
from ..running import DATA_FILES
from .anchor import Anchor
from .claims import Claims
from .starts_file import read_starts


@dataclass(frozen=True)
class Entrant:
    """A player of a ladder, with its name there."""

    name: str
    player: Player
    probe: bool = False
    """Whether the player is measured and drawn, but is not a tier."""
    made_from: tuple[str, ...] = ()
    """The names of the ladder's players of which this one is a blend."""
    recipe: str = ""
    """What defines a blend apart from the players that it mixes: their names, and its amount."""
    known_as: str = ""
    """If the player was picked on the command line, this is its name in the file or its path."""


@with_config(extra="forbid")
class Arguments(TypedDict, total=False):
    """The arguments of `load_ladder` that give a ladder again."""

    path: str | None
    players: list[str] | None
    replace: list[str] | None
    game: str | None
    cards: str | None
    options: list[str] | None
    boards: list[Board] | None
    games: int
    seed: int
    opening_plies: int
    forfeit: bool
    move_cap: int
    until_decided: bool
    max_games: int
    probes: list[float]
    starts: str
    anchor: str
    gauntlet: str
    allow_stale: bool


@dataclass(frozen=True)
class Ladder:
    """A game, the boards to play it on, its players from weakest to strongest, and the settings."""

    game: Game
    boards: tuple[Board, ...]
    entrants: tuple[Entrant, ...]
    deal: Deal = field(default_factory=Deal)
    """How the games are set up: their number, their seed and their random openings."""
    claims: Claims = field(default_factory=Claims)
    origin: Arguments = field(default_factory=Arguments)
    """The arguments with which `load_ladder` made this ladder."""
    has_objects: bool = False
    """Whether some players were given from Python, so that `origin` does not bring them back."""
    listed: tuple[str, ...] = ()
    """The names in the ladder's file, whether or not they were picked."""
    max_games: int | None = None
    """If set, a matchup plays up to this many games while a claim that rests on it is undecided."""
    starts: tuple[Path, int] | None = None
    """A file of start positions, and the number of random moves that follow each."""
    anchor: Anchor | None = None
    newcomer: str = ""
    """The player who runs the gauntlet, if that is what was asked for."""

    @cached_property
    def judging_deal(self) -> Deal:
        """Return `deal` with the start positions added, for whatever judges players.

        Commands that make players, or study the game, use `deal`, and so never read the file of
        positions.
        """
        if not self.starts:
            return self.deal
        path, plies = self.starts
        starts = read_starts(path, self.games, self.deal.move_cap)
        count, games = max(map(len, starts.values())), self.max_games or self.deal.games
        if count > games:
            warn_once(path, f"only the first {games:,} positions are played: set --games {count}")
        return replace(self.deal, starts=starts, opening_plies=plies)

    @property
    def games(self) -> list[Game]:
        """Return the game on each board."""
        return [self.game.on(board) for board in self.boards]

    @property
    def deciding_boards(self) -> list[Board]:
        """Return the boards on which the tiers must be in order."""
        return self.claims.deciding_boards("order", self.boards)

    @property
    def players(self) -> dict[str, Player]:
        """Return the tiers and the probes by name, in the ladder's order."""
        return {entrant.name: entrant.player for entrant in self.entrants}

    @property
    def tiers(self) -> list[str]:
        """Return the names of the tiers, weakest first, without the probes."""
        return [entrant.name for entrant in self.entrants if not entrant.probe]

    @property
    def personalities(self) -> list[str]:
        """Return the names of the probes that have a leaning, which are exported with the tiers."""
        probes = (entrant for entrant in self.entrants if entrant.probe)
        return [
            each.name
            for each in probes
            if any("leaning" in part.habit_keys() for part in each.player.parts())
        ]

    def player(self, name: str) -> Player:
        """Return the player with this name. Raise `InputError` if there is none."""
        if name not in self.players:
            raise InputError(unknown("player", name, self.players))
        return self.players[name]

    def settings(self) -> dict[str, Any]:
        """Return, as JSON data, all that decides the games. `Arena` refuses to resume if it
        changes.
        """
        games = self.games
        return {
            "the game's": self.game.identity(),
            DATA_FILES: data_files(self.game),
            "boards": list(self.boards),
            **{key.replace("_", " "): value for key, value in self.judging_deal.data().items()},
            **({"until decided": True} if self.max_games else {}),
            **({"the newcomer": self.newcomer} if self.newcomer else {}),
            "players": list(self.players),
            "tiers": self.tiers,
            "the fingerprint of player": {
                name: " ".join(dict.fromkeys(player.fingerprint(game)[:8] for game in games))
                for name, player in self.players.items()
            },
        }

"""The opponents that a build's tiers are placed against: the user's own, and the reference bots."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...agents.core import Player
from ...agents.shipped import shipped_names
from ...envs.core import Game, derive, prefix_errors
from ...envs.io import SUFFIXES
from ...evaluation.calibration.measuring import Referee
from ...evaluation.ladders import Entrant, Ladder, Landmark
from ...evaluation.ladders.roster import Roster
from ...evaluation.running import Arena
from ...evaluation.verdicts import BOT_LABELS


class Opponent(NamedTuple):
    """A player to place the tiers against, under the name that sentences call it by."""

    entrant: Entrant
    games: int
    """Each tier plays it at most this often in each seat."""
    stands_for_people: bool = False


def named_player(flag: str, text: str, label: str, games: Sequence[Game]) -> Entrant:
    """Return the player that `text` names after `flag`, which sentences will call `label`.

    It is a reference bot, a table's or a network's file, an ONNX model, a Python function such as
    "bot.py:choose", or else a command. Raise `InputError` if it can't play one of `games`.
    """
    suffix, is_function = Path(text).suffix.lower(), ".py:" in text and len(text.split(":")) > 1
    if text in shipped_names(games[0]) or suffix in (".toml", ".npz", *SUFFIXES):
        kind = "weights"
    elif suffix == ".onnx":
        kind = "onnx"
    else:
        kind = "python" if is_function and text.rpartition(":")[2].isidentifier() else "command"
    with prefix_errors(flag):
        roster = Roster([{"name": label, kind: text}], games[0], Path(), text, {})
        player: Player = roster.entrant(label).player
        for game in games:
            player.fingerprint(game)  # An outside player has to make some moves for this.
    return Entrant(BOT_LABELS.get(text, label), player)


def measure_landmarks(
    ladder: Ladder, opponents: Sequence[Opponent], arena: Arena
) -> list[Landmark]:
    """Play the ladder's tiers against each opponent on each board, from the lowest tier up.

    The tiers above the first that clearly beats an opponent are left out. A stand-in for people
    plays the lowest tier alone.
    """
    found = []
    for game in ladder.games:
        for entrant, games, stands_for_people in opponents:
            deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, entrant.name))
            referee, shares = Referee(game, deal, arena), {}
            for tier in ladder.tiers:
                shares[tier] = referee.measure(ladder.player(tier), entrant.player)
                if stands_for_people or shares[tier].low > 0.5:
                    break
            found.append(Landmark(game.board, entrant.name, shares, stands_for_people))
    return found

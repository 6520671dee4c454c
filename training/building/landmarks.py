"""The opponents that a build's tiers are placed against: the user's own, and the reference bots."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...agents.core import Player
from ...agents.shipped import shipped_names
from ...agents.simple.reference import REFERENCE_BOTS
from ...envs.core import Game, derive, prefix_errors
from ...envs.io import SUFFIXES
from ...evaluation.calibration.measuring import Referee
from ...evaluation.ladders import Entrant, Ladder, Landmark
from ...evaluation.ladders.roster import Roster
from ...evaluation.play import Series
from ...evaluation.running import Arena
from ...evaluation.verdicts import BOT_LABELS, NOVICE

_LEVEL_MARGIN = 0.025
"""A tier's share against the novice is close enough once its interval reaches only this far."""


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
    is_function = ".py:" in text and len(text.split(":")) > 1
    # A command may end in a file of its own, as in "node bot.js model.onnx".
    is_file = Path(text).is_file() or len(text.split()) == 1
    suffix = Path(text).suffix.lower() if is_file else ""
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
    plays the lowest tier alone. Any other opponent is left out once the arena's time is up.
    """
    found = []
    for game in ladder.games:
        for entrant, games, stands_for_people in opponents:
            if not (stands_for_people or arena.deadline.allows()):
                continue
            deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, entrant.name))
            referee, shares = Referee(game, deal, arena, opponent_visits=True), {}
            for tier in ladder.tiers:
                shares[tier] = referee.measure(ladder.player(tier), entrant.player)
                if stands_for_people or shares[tier].low > 0.5:
                    break
            found.append(Landmark(game.board, entrant.name, shares, stands_for_people))
    return found


def measure_against_novice(
    ladder: Ladder, known: Sequence[Landmark], first_games: int, arena: Arena
) -> list[Landmark]:
    """Return the tiers' shares against the novice on each board, as closely as the time allows.

    A later build puts its tiers back at these levels. `known` has the shares that the proof found.
    The lowest tier plays `first_games` in each seat if it has none. After that, each tier under
    Elite plays batches of so many games, while there is time and its share is still loose.
    """
    shares = {str(game.board): {} for game in ladder.games}
    shares |= {str(each.board): dict(each.shares) for each in known}
    deal = replace(ladder.deal, seed=derive(ladder.deal.seed, NOVICE))
    novice = REFERENCE_BOTS["novice"]
    matches = {
        (str(game.board), tier): Series(
            game, ladder.player(tier), novice, deal, opponent_visits=True
        )
        for tier in ladder.tiers[:-1]
        for game in ladder.games
    }
    seconds = 0.0
    while matches:
        for (board, tier), series in [*matches.items()]:
            share = shares[board].get(tier)
            is_needed = not share and tier == ladder.tiers[0]
            is_close = share and share.margin <= _LEVEL_MARGIN
            if is_close or series.exhausted or not (is_needed or arena.deadline.allows(seconds)):
                del matches[board, tier]
                continue
            began = time.monotonic()
            arena.run([batch := series.batch(first_games)])
            series.add(batch)
            seconds = time.monotonic() - began
            if not share or series.share.margin < share.margin:
                shares[board][tier] = series.share
    return [
        Landmark(game.board, NOVICE, {t: own[t] for t in ladder.tiers if t in own}, True)
        for game, own in zip(ladder.games, shares.values(), strict=True)
    ]

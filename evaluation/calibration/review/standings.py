"""Placing each new tier among the tiers that the ladder had before it was calibrated."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from ....agents.core import Player
from ....envs.core import derive
from ...ladders import Ladder, Standing
from ...play import Duels
from ...presentation.wording import percent, share_text
from ...running import Arena
from ...stats import Estimate
from ...verdicts import place_among

_GAMES = 200
"""The most games a seat between a new tier and an old one."""


def standings(
    ladder: Ladder, new: Sequence[str], old: Mapping[str, Player], arena: Arena
) -> list[Standing]:
    """Play each new tier against each old one, and return where it stands on each board.

    `new` names tiers of `ladder`. `old` has the old tiers by name, weakest first.
    """
    games = min(ladder.deal.games, _GAMES)
    deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "standings"))
    players = {f"new {name}": ladder.player(name) for name in new}
    pairs = list(product(players, [f"old {name}" for name in old]))
    players |= {f"old {name}": player for name, player in old.items()}
    boards = [Duels(game, players, pairs, deal) for game in ladder.games if pairs]
    arena.run(boards)
    found = []
    for name, duels in product(new, boards):
        shares = {other: duels.share(f"new {name}", f"old {other}") for other in old}
        texts = {other: share_text(share) for other, share in shares.items()}
        board = duels.game.board_name(duels.game.board)
        found.append(
            Standing(
                name, board, texts, place_among(shares), _namesake_warning(name, board, shares)
            )
        )
    return found


def _namesake_warning(name: str, board: str, shares: Mapping[str, Estimate]) -> str:
    """Return a warning if the new tier `name` seems easier than the old tier of that name, or "".

    It does if it is not proved to beat some old tier below that one. `shares` are the fractions of
    games that it wins on `board` against the old tiers, by name and weakest first.
    """
    lower = list(shares)[: list(shares).index(name)] if name in shares else []
    unbeaten = [other for other in lower if shares[other].low <= 0.5]
    if not unbeaten:
        return ""
    where = "" if board == "default" else f" on {board}"
    takes = f"takes only {percent(shares[unbeaten[-1]].value)} from the old {unbeaten[-1]}"
    return f"The new {name} {takes}{where}, so players who know the old ladder will find it easier."

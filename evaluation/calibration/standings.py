"""Where each new tier stands against the tiers that the ladder had before."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from ...agents.core import Player
from ...envs.core import derive
from ..ladders import Ladder, Standing
from ..play import Duels
from ..presentation.wording import percent, share_text
from ..running import Arena
from ..stats import Estimate
from ..verdicts import place_among

_GAMES = 200


def standings(
    ladder: Ladder, new: Sequence[str], old: Mapping[str, Player], arena: Arena
) -> list[Standing]:
    """`new` names tiers of `ladder`, and `old` stands weakest first."""
    games = min(ladder.deal.games, _GAMES)
    deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "standings"))
    players = {f"new {name}": ladder.player(name) for name in new}
    pairs = list(product(players, [f"old {name}" for name in old]))
    players |= {f"old {name}": player for name, player in old.items()}
    arena.run(boards := [Duels(game, players, pairs, deal) for game in ladder.games if pairs])
    found = []
    for name, duels in product(new, boards):
        shares = {other: duels.share(f"new {name}", f"old {other}") for other in old}
        texts = {other: share_text(share) for other, share in shares.items()}
        board = duels.game.board_name(duels.game.board)
        found.append(
            Standing(name, board, texts, place_among(shares), _warning(name, board, shares))
        )
    return found


def _warning(name: str, board: str, shares: Mapping[str, Estimate]) -> str:
    """If the new tier bears an old one's name, it should beat all that stood below that one."""
    lower = list(shares)[: list(shares).index(name)] if name in shares else []
    unbeaten = [other for other in lower if shares[other].low <= 0.5]
    if not unbeaten:
        return ""
    where = "" if board == "default" else f" on {board}"
    takes = f"takes only {percent(shares[unbeaten[-1]].value)} from the old {unbeaten[-1]}"
    return f"The new {name} {takes}{where}, so players who know the old ladder will find it easier."

"""Sections that a report has only after training, or on request."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...agents.core.player import Player
from ...envs.core.errors import InputError
from ..ladders.ladder import Entrant, Ladder
from ..play.duels import duel
from ..presentation.wording import diff_text, percent, share_text
from ..running.arena import Arena


def training_section(
    ladder: Ladder, new: Player, earlier: Entrant | None, curves: Mapping[str, Any], arena: Arena
) -> dict[str, Any]:
    """The learning curves, and the new table against the player that it would replace."""
    if earlier is None:
        return {"curves": curves, "against": None}
    deal = replace(ladder.deal, games=max(ladder.deal.games, 200))
    duels = [duel(game, new, earlier.player, deal) for game in ladder.games]
    arena.run(duels)
    rows = [
        [
            each.game.board_name(each.game.board),
            share_text(each.share("a", "b")),
            diff_text(each.diff("a", "b")) if ladder.game.has_score else "–",
        ]
        for each in duels
    ]
    return {"curves": curves, "against": {"name": earlier.name, "rows": rows}}


def accuracy_section(ladder: Ladder) -> dict[str, Any]:
    from ..accuracy import points_lost

    rows, reach = [], 0
    for name, player in ladder.players.items():
        rows.append([name])
        for game in ladder.games:
            found = points_lost(game, player, ladder.deal.seed)
            if found is None:
                raise InputError(f"--accuracy needs an exact solver, and {game.name} has none")
            rows[-1].append(f"{found['points_per_move']:.2f} ({percent(found['perfect'])})")
            reach = max(reach, found["most_empty_squares"])
    caption = (
        f"Points lost per move against perfect play, with up to {reach} moves left; in brackets, "
        "the part of moves that were perfect."
    )
    return {"caption": caption, "rows": rows}

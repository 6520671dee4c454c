"""Sections that a report has only after training, or on request."""

from dataclasses import replace

from ...agents.core import Player
from ...envs.core import InputError
from ..accuracy import points_lost
from ..ladders import AccuracySection, Against, Entrant, Ladder, LearningCurves, TrainingSection
from ..play import duel
from ..presentation.wording import diff_text, percent, share_text
from ..running import Arena


def training_section(
    ladder: Ladder, new: Player, earlier: Entrant | None, curves: LearningCurves, arena: Arena
) -> TrainingSection:
    """The learning curves, and the new table against the player that it would replace."""
    if earlier is None:
        return TrainingSection(curves)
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
    return TrainingSection(curves, Against(earlier.name, rows))


def accuracy_section(ladder: Ladder) -> AccuracySection:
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
    return AccuracySection(caption, rows)

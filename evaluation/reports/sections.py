"""The section that a report has on request: each player against perfect play."""

from ...envs.core import InputError
from ..accuracy import points_lost
from ..ladders import AccuracySection, Ladder
from ..play import why_unsolvable
from ..presentation.wording import percent


def accuracy_section(ladder: Ladder) -> AccuracySection:
    """Measure each player against perfect play on each board, for `--accuracy`.

    Raise `InputError` if the game can't be solved.
    """
    rows, most_plies_left = [], 0
    for name, player in ladder.players.items():
        rows.append([name])
        for game in ladder.games:
            found = points_lost(game, player, ladder.deal.seed)
            if found is None:
                why = why_unsolvable(game) or f"no position of {game.name} could be solved"
                raise InputError(f"--accuracy needs exact values, but {why}")
            rows[-1].append(f"{found['points_per_move']:.2f} ({percent(found['perfect'])})")
            most_plies_left = max(most_plies_left, found["most_empty_squares"])
    unit = "" if ladder.game.has_score else " A win counts 1, and a loss -1."
    caption = (
        f"Points lost per move against perfect play, with up to {most_plies_left} moves left; "
        f"in brackets, the part of moves that were perfect.{unit}"
    )
    return AccuracySection(caption, rows)

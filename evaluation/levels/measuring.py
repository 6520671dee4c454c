"""Measuring a ladder's dial and its chance of winning on every board, for `levels` and `build`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...agents.core import Player
from ...agents.levels import THOUSAND, BoardLevels, MeasuredLevels, analyst_among, tier_marks
from ...envs.core import Game, derive
from ...envs.io import as_json, lined_json
from ..ladders import Ladder, LevelsBoard, command_line
from ..presentation.wording import figure_table, percent, share_text
from ..running import Arena
from ..verdicts import Results
from .chances import Calibrated, calibrate_analyst, play_samples
from .steps import MeasuredStep, measure_steps

USUAL_GAMES = 400
"""Each level plays each of its two tiers this often in each seat, unless time is short."""
_CHANCE_GAMES_FACTOR = 25
"""The chance of winning is calibrated on this many times as many games, which are cheaper."""
_STEPS_PART = 0.4
"""The dial gets this part of a board's time, and the chance of winning the rest."""
_NO_ANALYST = "There is no chance of winning, since no tier is a network from self-play."


class Measurement(NamedTuple):
    """The content of `levels.json`, and the tables that show each board's measurements."""

    levels: MeasuredLevels
    boards: list[LevelsBoard]

    def file_text(self) -> str:
        """Return the text of `levels.json`."""
        return lined_json(as_json(self.levels))

    def text(self) -> str:
        """Return the tables for the terminal."""
        blocks = []
        for board in self.boards:
            blocks += [board.name] * (len(self.boards) > 1)
            blocks += [figure_table(board.dial)] * bool(board.dial[1:])
            blocks += [board.about_chances, *[figure_table(board.bands)] * bool(board.bands[1:])]
        return "\n\n".join(blocks)


def measure_levels(
    ladder: Ladder, games: int, arena: Arena, results: Results | None = None
) -> Measurement:
    """Measure the ladder's levels with up to so many `games` a match, within the arena's deadline.

    The `results` of its tournament, if there are any, spare the games between neighbouring tiers.
    """
    tiers = {name: ladder.player(name) for name in ladder.tiers}
    deal = replace(ladder.deal, games=games, seed=derive(ladder.deal.seed, "levels"))
    command = command_line("levels", ladder=ladder.origin.get("path"))
    deadline, levels, boards = arena.deadline, {}, []
    for done, game in enumerate(ladder.games):
        with deadline.within(deadline.seconds_left / (len(ladder.games) - done)):
            known = [results.share(game.board, b, a) for a, b in pairwise(tiers) if results]
            with deadline.within(_STEPS_PART * deadline.seconds_left):
                steps = measure_steps(game, [*tiers.values()], known, deal, arena)

            analyst, players = analyst_among(tiers, game), equal_players(tiers, game)
            calibrated = None
            if analyst:
                many = replace(deal, games=_CHANCE_GAMES_FACTOR * games)
                samples = play_samples(
                    game, tiers[players], tiers[analyst.tier], analyst, many, arena
                )
                calibrated = calibrate_analyst(analyst, samples)
        levels[str(game.board)] = BoardLevels(
            tiers=tier_marks(tiers, game),
            ratings=[*accumulate((round(THOUSAND * step.size) for step in steps), initial=0)],
            odds=[round(THOUSAND * step.odds) for step in steps],
            analyst=calibrated.analyst if calibrated else analyst,
        )
        about = _about_chances(calibrated, players, command) if analyst else _NO_ANALYST
        dial = _dial_rows([*tiers], steps)
        boards.append(LevelsBoard(game.board_name(game.board), dial, about, _band_rows(calibrated)))
    return Measurement(MeasuredLevels(boards=levels), boards)


def equal_players(tiers: Mapping[str, Player], game: Game) -> str:
    """Return the tier in whose games against itself the chance of winning is measured.

    It is the strongest under the top that does not search: a good player who, like a person, errs.
    """
    lowest, *others = tiers
    quick = [name for name in others[:-1] if not tiers[name].on_board(game).plays_on_copies]
    return [lowest, *quick][-1]


def _about_chances(calibrated: Calibrated | None, players: str, command: str) -> str:
    """Return sentences on what the chance of winning means, given the tier that `players` names.

    `command` measures the levels again.
    """
    if not calibrated:
        return (
            "There were too few games to calibrate the chance of winning, so it is only the "
            f"network's opinion. To play more, run `{command}`."
        )
    worst = max(abs(band.predicted - band.outcome.value) for band in calibrated.bands)
    return (
        f"The chance of winning is that between players who are all as strong as {players}. In "
        f"{calibrated.games:,} games, each held out in turn, it was at most {100 * worst:.1f} "
        "points from the outcome in any band of predictions. For surer figures, run "
        f"`{command}`."
    )


def _dial_rows(names: list[str], steps: list[MeasuredStep]) -> list[list[str]]:
    """Return the table of the levels that were played, with its heading."""
    rows = [["Level", "Between", "Against the lower", "Against the upper"]]
    for level, (step, ends) in enumerate(zip(steps, pairwise(names), strict=True), 1):
        for climbed, *shares in step.mixtures:
            rows.append([f"{level + climbed:.2f}", " and ".join(ends), *map(share_text, shares)])
    return rows


def _band_rows(calibrated: Calibrated | None) -> list[list[str]]:
    """Return the table of the held-out positions by their predicted chance, with its heading."""
    return [["Band", "Positions", "Predicted", "Won"]] + [
        [
            f"{100 * band.low:.0f} to {percent(band.high)}",
            f"{band.positions:,}",
            percent(band.predicted),
            share_text(band.outcome),
        ]
        for band in (calibrated.bands if calibrated else ())
    ]

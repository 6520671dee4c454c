"""The data behind an export's dial and its analysis, and the test vectors for those."""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from ...envs.core import Board, Game, draw
from ..core import Player, Turns
from ..levels import (
    EVEN_ODDS,
    Between,
    BoardLevels,
    MeasuredLevels,
    analyse,
    analyst_among,
    next_level,
    place_on_dial,
    tier_marks,
)
from .tier_data import by_board

_USUAL_STEP = 850
"""Tiers that were not measured are taken to be this far apart, which is a share of 70%."""
_CASE_GAMES = (0, 1, 4, 30)
"""The vectors ask for the next level after so many games."""


class Extras(NamedTuple):
    """What a ladder says of its players, beyond how each of them moves."""

    levels: MeasuredLevels | None = None
    personalities: Collection[str] = ()
    """These players stand beside the tiers, and are not on the dial."""

    def tiers_among(self, players: Mapping[str, Player]) -> dict[str, Player]:
        """Return the `players` that are on the dial. Personalities that are alone form one."""
        tiers = {name: each for name, each in players.items() if name not in self.personalities}
        return tiers or dict(players)


NO_EXTRAS = Extras()


class BoardDial(NamedTuple):
    """The dial on one board."""

    game: Game
    tiers: dict[str, Player]
    levels: BoardLevels
    is_measured: bool

    def data(self) -> dict[str, Any]:
        """Return the JSON data that a port reads."""
        levels = self.levels.model_dump(mode="json", exclude={"tiers"}, exclude_none=True)
        return {"board": self.game.board, **levels}

    def next_level_cases(self) -> list[dict[str, Any]]:
        """Return test cases for `nextLevel`, in which a person wins, draws and loses at random."""
        rivals, cases, games = self.game.seating.side_count - 1, [], []
        for count in range(max(_CASE_GAMES) + 1 if rivals else 0):
            share = (0.5, 0.7, 0.35)[count % 3]
            level = next_level(games, share, self.levels, rivals)
            if count in _CASE_GAMES:
                earlier = [{"level": own, "result": won} for own, won in games]
                case = {"board": self.game.board, "games": earlier, "share": share}
                cases.append(case | {"level": level})
            games.append((level, draw(count, 0) % 3 / 2))
        return cases

    def position_case(self, turn: Turns, with_analysis: bool) -> dict[str, Any]:
        """Return the tiers that move at some levels in the one game of `turn`, and any analysis."""
        case: dict[str, Any] = {"levels": []}
        for step, names in enumerate(pairwise(self.tiers)):
            level = 1 + step + (0.25, 0.5, 0.75)[turn.ply % 3]
            _, climbed = place_on_dial(level)
            lower, upper = map(self.tiers.__getitem__, names)
            between = Between(lower, upper, climbed, self.levels.odds[step])
            tier = names[between.is_upper(turn.seeds[0], turn.ply)]
            case["levels"].append({"level": level, "tier": tier})
        if with_analysis and (analyst := self.levels.analyst):
            (analysis,) = analyse(turn, self.tiers[analyst.tier], analyst)
            case["analysis"] = analysis._asdict()
        return case


def dials_of(players: Mapping[str, Player], game: Game, extras: Extras) -> dict[Board, BoardDial]:
    """Return the dial on each board that every tier can play.

    Levels that were measured with other tiers are not used. Without any, the steps count as even.
    """
    tiers, dials = extras.tiers_among(players), {}
    boards = [{own.board: own for own, _ in by_board(tier, game)} for tier in tiers.values()]
    for board, variant in boards[0].items():
        if not all(board in own for own in boards):
            continue
        marks = tier_marks(tiers, variant)
        levels = extras.levels.boards.get(str(board)) if extras.levels else None
        if levels and levels.tiers == marks:
            dials[board] = BoardDial(variant, tiers, levels, is_measured=True)
            continue
        levels = BoardLevels(
            tiers=marks,
            ratings=[_USUAL_STEP * rank for rank in range(len(tiers))],
            odds=[EVEN_ODDS] * (len(tiers) - 1),
            analyst=analyst_among(tiers, variant),
        )
        dials[board] = BoardDial(variant, tiers, levels, is_measured=False)
    # A client that names no board gets the first, so that should be one that was measured.
    return dict(sorted(dials.items(), key=lambda item: not item[1].is_measured))


def dial_data(players: Mapping[str, Player], game: Game, extras: Extras) -> list[dict[str, Any]]:
    """Return the JSON data of each board's dial."""
    return [dial.data() for dial in dials_of(players, game, extras).values()]

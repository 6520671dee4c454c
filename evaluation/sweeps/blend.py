"""`sweep blend`, which plays blends of two tables against both of those tables.

A table is a player made of feature weights. The two tables are the ends, and the blend with an
amount from 0 to 1 has the weights (1 - amount) × start + amount × end.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ...agents.tables import blend, require_table
from ...envs.core import InputError
from ..ladders import MAX_POINTS, Ladder, command_line, load_ladder, parse_amounts, top_tables
from ..play import Duels
from ..running import Work
from .blend_curves import AgainstEnds, BlendPoint, even_amounts, make_curve
from .blend_file import BlendSweepFile, curves_data
from .blend_report import blend_report
from .sweep import Sweep, SweepReport

DEFAULT_AMOUNTS = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
"""These are denser near 0, where strength moves fastest."""
_START, _END = "start", "end"
"""The two tables play under these names, and each blend under its amount."""


class BlendSweep(Sweep[float, list[BlendPoint]]):
    """A sweep of blends on each board of a ladder, whose two players are the start and the end."""

    kind = "blend sweep"

    def __init__(self, ladder: Ladder, amounts: Sequence[float]) -> None:
        self._ladder, self.settings = ladder, amounts

    @cached_property
    def _boards(self) -> list[Duels]:
        """Return each board's games to play: end against start, and each blend against both."""
        ladder = self._ladder
        start, end = (require_table(player, name) for name, player in ladder.players.items())
        blends = {str(amount): blend(start, end, amount) for amount in self.settings}
        players = {_START: start, _END: end, **blends}
        pairs = [(_END, _START), *((name, other) for name in blends for other in (_START, _END))]
        return [Duels(game, players, pairs, ladder.deal) for game in ladder.games]

    def run_settings(self) -> dict[str, Any]:
        """Return the ladder's settings, and the amounts that are tried."""
        return self._ladder.settings() | {"amounts": self.settings}

    def stages(self) -> list[list[Work]]:
        """Return the games of all the boards, as a single stage."""
        return [[*self._boards]]

    def result_at(self, setting: float) -> list[BlendPoint]:
        """Return the results of the blend with this amount, with a point for each board."""
        name = str(setting)
        return [
            BlendPoint(
                setting,
                AgainstEnds(duels.share(name, _START), duels.share(name, _END)),
                AgainstEnds(duels.diff(name, _START), duels.diff(name, _END)),
            )
            for duels in self._boards
        ]

    def report(self, results: Sequence[list[BlendPoint]], plots: bool) -> SweepReport:
        """Return a report of strength against amount, which proposes blends evenly spaced in Elo.

        `results` has a `result_at` for each amount. `plots` affects only the command that the
        report gives for repeating the sweep.
        """
        ladder, ends = self._ladder, list(self._ladder.players)
        points_by_board = zip(*results, strict=True)
        curves = [
            make_curve(duels.game, points, gap=duels.share(_END, _START))
            for duels, points in zip(self._boards, points_by_board, strict=True)
        ]
        deciding = ladder.deciding_boards
        proposed = even_amounts([curve for curve in curves if curve.board in deciding])
        data: dict[str, Any] = {
            "game": ladder.game.name,
            "from": ends[0],
            "to": ends[1],
            "games": ladder.deal.games,
            "seed": ladder.deal.seed,
            "proposed": proposed,
            **self._commands(proposed, plots),
            **curves_data(curves, ends),
        }
        return blend_report(BlendSweepFile(**data))

    def _commands(self, proposed: Sequence[float], plots: bool) -> dict[str, str]:
        """Return the shell commands that the report suggests.

        "command" repeats the sweep. "probe_command" plays a tournament that includes the blends
        with the `proposed` amounts, and is absent if there are none.
        """
        options: dict[str, Any] = dict(self._ladder.origin)
        path, ends = options.pop("path"), options.pop("players") or list(self._ladder.players)
        blends = {"from": ends[0], "to": ends[1], "amounts": list(self.settings)}
        command = command_line("sweep blend", ladder=path, **blends, **options, no_plots=not plots)
        if not proposed:
            return {"command": command}
        players = None if _ends_are_top_tables(self._ladder) else ends
        options |= {"games": None, "out": "runs/probes", "players": players}
        probe_command = command_line("tournament", path, probes=proposed, **options)
        return {"command": command, "probe_command": probe_command}


def blend_amounts(text: str | None, points: int | None = None) -> list[float]:
    """Return the amounts that `text` lists, or so many `points` spaced evenly from 0 to 1.

    `text` has numbers and START:STOP:STEP ranges, with commas between them. With neither argument,
    return the default amounts, and with both, raise `InputError`.
    """
    if points is not None:
        if text is not None or not 2 <= points <= MAX_POINTS:
            raise InputError(f"--points takes 2 to {MAX_POINTS}, and stands in for --amounts")
        return [round(index / (points - 1), 6) for index in range(points)]
    if text is None:
        return list(DEFAULT_AMOUNTS)
    return parse_amounts(text.split(","), "--amounts")


def choose_ends(
    start: str | None, end: str | None, path: Path | None, **settings: Any
) -> list[str]:
    """Return the names of the two tables to blend, which default to the ladder's top two.

    `path` and `settings` are the arguments of `load_ladder`.
    """
    if start and end:
        return [start, end]
    second_best, best = top_tables(load_ladder(path, **settings).entrants, "give --from and --to")
    return [start or second_best.name, end or best.name]


def _ends_are_top_tables(ends: Ladder) -> bool:
    """Return whether the two players of `ends` are the top two tables of the ladder they came from.

    If so, `tournament --probes` blends them without being told their names.
    """
    whole_ladder: dict[str, Any] = {**ends.origin, "players": None}
    try:
        top = top_tables(load_ladder(**whole_ladder).entrants, "")
    except InputError:
        return False
    return [entrant.name for entrant in top] == ends.origin.get("players")

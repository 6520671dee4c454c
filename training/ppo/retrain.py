"""`train hard`: training, and then the ladder with the new table in it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Table
from ...envs.core import InputError
from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder, flags, load_ladder
from ...evaluation.reports.outputs import write_tournament
from ...evaluation.reports.sections import training_section
from ...evaluation.running import Arena
from ...evaluation.verdicts import Verdict, judge, play_tournament
from .run import train_hard
from .settings import HardSettings


def retrain(
    path: Path | None, game: str | None, name: str, settings: HardSettings, out: Path,
    open_arena: Callable[..., AbstractContextManager[Arena]], style: Mapping[str, bool],
    **training: Any,
) -> tuple[Verdict, str]:  # fmt: skip
    """The new table plays as `name`. `training` goes to `train_hard`, and `style` to the report."""
    ladder, earlier = _ladder_to_train(path, game, name)
    with OutputFolder(out, "train hard", history=True).held() as folder:
        trained = train_hard(ladder, settings, folder, player=name, **training)
        ladder = load_ladder(path, game=game, replace=[f"{name}={trained.path}"])
        with open_arena(folder, ladder.settings()) as arena:
            verdict = judge(play_tournament(ladder, arena))
            section = training_section(ladder, trained.table, earlier, trained.curves, arena)
            command = " ".join([trained.table.origin["command"], *flags(style), "--out DIR"])
            return verdict, write_tournament(
                verdict, ladder, folder, plots=not style["no_plots"],
                colour_blind=style["colour_blind"], training=section, command=command,
            )  # fmt: skip


def _ladder_to_train(
    path: Path | None, game: str | None, name: str
) -> tuple[Ladder, Entrant | None]:
    """The ladder, checked before any training, and the player that the new table replaces.

    The ladder may name a file for that player that this very run is about to write.
    """
    ladder = load_ladder(path, game=game, replace_players={name: Table(source=name)})
    with suppress(InputError):
        whole = load_ladder(path, game=game)
        whose = "the ladder's" if path else "the shipped"
        return whole, Entrant(f"{whose} {name}", whole.player(name))
    if name in shipped_names(ladder.game):
        return ladder, Entrant(f"the shipped {name}", load_player(name, ladder.game))
    return ladder, None

"""`train hard`: training, and then the ladder with the new table in it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Table
from ...envs.core import InputError
from ...evaluation.ladders import Entrant, Ladder, load_ladder
from ...evaluation.reports.outputs import write_tournament
from ...evaluation.reports.sections import training_section
from ...evaluation.running import Arena, held_folder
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
    with held_folder(out):
        trained = train_hard(ladder, settings, out, **training)
        ladder = load_ladder(path, game=game, replace=[f"{name}={trained.path}"])
        with open_arena(out, ladder.settings()) as arena:
            verdict = judge(play_tournament(ladder, arena))
            section = training_section(ladder, trained.table, earlier, trained.curves, arena)
            command = f"{trained.table.origin['command']} --out DIR"
            record: dict[str, Any] = {"training": section, "command": command, **style}
            return verdict, write_tournament(verdict, ladder, out, **record)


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

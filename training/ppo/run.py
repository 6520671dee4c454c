"""A run of `train hard` in its folder: checkpoints, logs, learning curves and the export."""

import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from ...agents.shipped import everyday_player, load_player, require_table, shipped_names
from ...agents.tables.blending import l1_norm
from ...agents.tables.table import Table
from ...agents.tables.table_file import save_table
from ...envs.core.errors import InputError
from ...envs.core.game import Game
from ...envs.core.seeding import derive, game_seeds
from ...evaluation.ladders.ladder import Entrant, Ladder
from ...evaluation.ladders.ladder_file import load_ladder
from ...evaluation.ladders.run_record import flags, ladder_record
from ...evaluation.play.playing import play_games
from ...evaluation.running.progress import refuse_changes
from .checkpoints import CHECKPOINT, load_checkpoint, save_checkpoint
from .export import HEADING, export_run
from .ppo import HardTrainer
from .settings import HardSettings

_SAVE_SECONDS = 2
_TRIAL_GAMES = 50


@dataclass(frozen=True)
class Trained:
    table: Table
    path: Path
    curves: dict[str, Any]
    """For the report: `partner`, and per trial its `steps`, `win_rate` by board and `weights`."""


def ladder_to_train(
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


def sparring_partner(ladder: Ladder, name: str | None = None) -> tuple[str, Table]:
    """The one named, or else `medium`, or else random play."""
    game = ladder.game
    name = name or ("medium" if "medium" in ladder.players else everyday_player(game))
    player = ladder.players.get(name) or load_player(name, game)
    return name, require_table(player, f"the sparring partner (--against) {name!r}")


def train_hard(
    ladder: Ladder,
    settings: HardSettings,
    folder: Path,
    *,
    against: str | None = None,
    start: str | None = None,
    resume: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda text: None,
) -> Trained:
    """Train on the ladder's game and boards, and export to `folder/hard.toml`."""
    game = ladder.game
    if not game.features:
        raise InputError(f"{game.name} has no features to weigh: add them, and action_features()")
    games = [game.on(board) for board in settings.boards or ladder.boards]
    partner_name, partner = sparring_partner(ladder, against)
    warm = require_table(load_player(start, game), start) if start else None
    trainer = HardTrainer(games, partner, settings, warm)
    # The schedule ignores `steps`, so a run can be resumed with more of them.
    fixed = settings.model_dump(exclude={"steps", "format"}) | {
        "the game's": game.identity() | {"features": list(game.features)},
        "boards": [each.board for each in games],
        "the sparring partner": [partner.fingerprint(each) for each in games],
        "the warm start": warm and warm.fingerprint(game),
    }
    trials: list[dict[str, Any]] = []
    if resume and (folder / CHECKPOINT).exists():
        record, arrays = load_checkpoint(folder)
        refuse_changes(record.get("settings"), fixed, folder)
        trainer.restore(arrays)
        trials = record["trials"]
        if len(trainer.history) > trainer.rounds:
            raise InputError(f"{folder}: has already trained past --steps; give as many or more")
    if resume:
        say(f"resumed {len(trainer.history) * trainer.round_steps} steps")

    def save() -> None:
        steps = len(trainer.history) * trainer.round_steps
        given = {"game": ladder.origin.get("game"), "ladder": ladder.origin.get("path")}
        given |= {"against": against, "warm_start": start, "seed": settings.seed, "steps": steps}
        given |= settings.model_dump(exclude_defaults=True, exclude={"steps"})
        command = shlex.join(["ladderproof", "train", "hard", *flags(given)])
        origin = {"command": command, "seed": settings.seed, "steps": steps}
        record = {
            "settings": fixed,
            "game": ladder_record(ladder, folder),
            "features": game.features,
            "norm": l1_norm(partner.weights) or 1.0,
            "origin": origin | {"env_version": game.version},
            "trials": trials,
        }
        save_checkpoint(folder, record, trainer.arrays())

    begun, next_save = len(trainer.history) * trainer.round_steps, 0.0
    every = 2 if game.engine else 8
    with SummaryWriter(str(folder / "tensorboard"), purge_step=begun + 1) as log:
        while len(trainer.history) < trainer.rounds:
            figures = trainer.play_round()
            done, table = len(trainer.history), trainer.table(trainer.history[-1])
            steps = done * trainer.round_steps
            figures |= {f"weights/{name}": weight for name, weight in table.weights.items()}
            if done % every == 1:
                rates = {
                    g.board_name(g.board): _win_rate(g, table, partner, settings) for g in games
                }
                trials.append({"steps": steps, "win_rate": rates, "weights": dict(table.weights)})
                figures |= {f"win_rate_vs_{partner_name}/{b}": rate for b, rate in rates.items()}
            for name, value in figures.items():
                log.add_scalar(name, value, steps)
            if time.monotonic() > next_save:
                save()
                next_save = time.monotonic() + _SAVE_SECONDS
            report(steps, trainer.rounds * trainer.round_steps)
    save()
    table, _ = export_run(folder)
    save_table(table, folder / "hard.toml", game, HEADING)
    return Trained(table, folder / "hard.toml", {"partner": partner_name, "trials": trials})


def _win_rate(game: Game, table: Table, partner: Table, settings: HardSettings) -> float:
    """Of the table as it would ship, over both seats, on games that training never meets."""
    seeds = game_seeds(derive(settings.seed, "trial"), game.board, 0, _TRIAL_GAMES)
    agents = [table.agent(game), partner.agent(game)]
    first, second = (
        play_games(game, seated, seeds, settings.opening_plies)[0].results
        for seated in (agents, agents[::-1])
    )
    return float((first == 2).mean() + (second == 0).mean()) / 2

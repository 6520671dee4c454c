"""A run of `train hard` in its folder: checkpoints, logs, learning curves and the export."""

import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from ...agents.shipped import everyday_player, load_player
from ...agents.tables import Table, l1_norm, require_table, save_table
from ...envs.core import Game, InputError, derive
from ...envs.io import as_json, validate
from ...evaluation.ladders import Checkup, Ladder, LearningCurves, RunRecord, flags
from ...evaluation.play import play_both_seats
from ...evaluation.running import refuse_changes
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
    curves: LearningCurves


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
    trials: list[Checkup] = []
    if resume and (folder / CHECKPOINT).exists():
        record, arrays = load_checkpoint(folder)
        refuse_changes(record.get("settings"), fixed, folder)
        trainer.restore(arrays)
        trials = [validate(Checkup, trial, folder) for trial in record["trials"]]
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
            "game": RunRecord.of(ladder, folder).data(),
            "features": game.features,
            "norm": l1_norm(partner.weights) or 1.0,
            "origin": origin | {"env_version": game.version},
            "trials": [*map(as_json, trials)],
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
                trials.append(Checkup(steps, rates, dict(table.weights)))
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
    say(f"Exported {folder / 'hard.toml'}\n")
    return Trained(table, folder / "hard.toml", LearningCurves(partner_name, trials))


def _win_rate(game: Game, table: Table, partner: Table, settings: HardSettings) -> float:
    """Of the table as it would ship, over both seats, on games that training never meets."""
    agents, seed = [table.agent(game), partner.agent(game)], derive(settings.seed, "trial")
    there, back = play_both_seats(game, agents, seed, _TRIAL_GAMES, settings.opening_plies)
    return float((there.results == 2).mean() + (back.results == 0).mean()) / 2

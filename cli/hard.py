"""`train hard`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from . import options as o
from .running import open_arena
from .terminal import progress_bar, show_table
from .tournament import Check, exit_status, show_files, show_verdict


def hard(
    seed: Annotated[int | None, Option(help="The training seed. Default: 0.")] = None,
    steps: Annotated[int | None, Option(help="Moves to learn from. Default: by the game.")] = None,
    out: o.Out = Path("runs/hard"),
    settings_file: Annotated[
        Path | None, Option("--settings", help="A TOML file of settings; flags override it.")
    ] = None,
    ladder_file: o.LadderOption = None,
    game: o.GameName = None,
    player: Annotated[
        str, Option(help="The ladder's player that the new table plays as.")
    ] = "hard",
    against: Annotated[str | None, Option(help="The sparring partner. Default: medium.")] = None,
    warm_start: Annotated[str | None, Option(help="A table to start from.")] = None,
    boards: Annotated[str | None, Option(help="Boards to train on. Default: the ladder's.")] = None,
    opening_plies: o.OpeningPlies = None,
    self_play: Annotated[
        float | None, Option(help="The part of games against its earlier selves.")
    ] = None,
    pool: Annotated[int | None, Option(help="How many earlier selves.")] = None,
    win_bonus: Annotated[float | None, Option(help="A win's worth, in typical margins.")] = None,
    envs: Annotated[int | None, Option(help="Games in progress per board.")] = None,
    learning_rate: Annotated[float | None, Option(help="Of the weights.")] = None,
    critic_learning_rate: Annotated[float | None, Option(help="Of the critic.")] = None,
    halving_rounds: Annotated[int | None, Option(help="Rounds until both have halved.")] = None,
    epochs: Annotated[int | None, Option(help="Passes over each rollout.")] = None,
    minibatches: Annotated[int | None, Option(help="Updates in each pass.")] = None,
    gae_lambda: Annotated[float | None, Option(help="Lower leans more on the critic.")] = None,
    entropy: Annotated[float | None, Option(help="The reward for exploring.")] = None,
    resume: o.Resume = False,
    check: Check = False,
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    workers: o.Workers = None,
) -> None:
    """Train Hard's weights with PPO, export them and play the ladder with them."""
    given = dict(locals()) | {"boards": o.split(boards)}
    from ..envs.core.errors import require

    for module in ("torch", "sb3_contrib", "tensorboard"):
        require(module, "train", "training")
    from ..evaluation.ladders.ladder_file import load_ladder
    from ..evaluation.reports.outputs import write_tournament
    from ..evaluation.reports.sections import training_section
    from ..evaluation.running.folder import held_folder
    from ..evaluation.verdicts.tournament import play_tournament
    from ..evaluation.verdicts.verdict import judge
    from ..training.ppo.run import ladder_to_train, train_hard
    from ..training.ppo.settings import HardSettings, load_settings

    settings = load_settings(
        settings_file, {name: given.get(name) for name in HardSettings.model_fields}
    )
    ladder, earlier = ladder_to_train(ladder_file, game, player)
    with held_folder(out):
        with progress_bar("Training") as report:
            trained = train_hard(
                ladder, settings, out, against=against, start=warm_start, resume=resume,
                report=report, say=print,
            )  # fmt: skip
        print(f"Exported {trained.path}\n")
        ladder = load_ladder(ladder_file, game=game, replace=[f"{player}={trained.path}"])
        with open_arena(out, ladder.settings(), workers) as arena:
            verdict = judge(play_tournament(ladder, arena))
            section = training_section(ladder, trained.table, earlier, trained.curves, arena)
            command = f"{trained.table.origin['command']} --out DIR"
            write_tournament(
                verdict, ladder, out, plots=not no_plots, colour_blind=colour_blind,
                extras={"training": section, "command": command},
            )  # fmt: skip
    if section["against"]:
        header = [f"new against {section['against']['name']}", "share", "score difference"]
        show_table(header, section["against"]["rows"])
        print()
    show_verdict(verdict)
    show_files(out, not no_plots)
    exit_status(verdict, check)


def register(app: typer.Typer, train: typer.Typer, sweep: typer.Typer) -> None:
    train.command()(hard)

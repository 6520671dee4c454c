from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from ..terminal import finish, open_arena, progress_bar, show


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
    check: o.Check = False,
    no_plots: o.NoPlots = False,
    colour_blind: o.ColourBlind = False,
    workers: o.Workers = None,
) -> None:
    """Train Hard's weights with PPO, export them and play the ladder with them."""
    given = dict(locals()) | {"boards": o.split(boards)}
    from ...envs.core import require

    for module in ("torch", "sb3_contrib", "tensorboard"):
        require(module, "train", "training")
    from ...training.ppo.retrain import retrain
    from ...training.ppo.settings import load_settings

    style = {"no_plots": no_plots, "colour_blind": colour_blind}
    with progress_bar("Training") as report:
        done = retrain(
            ladder_file, game, player, load_settings(settings_file, given), out,
            partial(open_arena, workers=workers), style, against=against, start=warm_start,
            resume=resume, report=report, say=show,
        )  # fmt: skip
    finish(*done, check)

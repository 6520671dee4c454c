"""The steps that put a newly trained player into use, or take it out again."""

from contextlib import suppress
from pathlib import Path

from ..agents.shipped import CHECKPOINT
from ..agents.tables import load_table
from ..envs.core import InputError, relative
from ..envs.io import OutputFolder, read_toml
from ..envs.registry import name_from
from ..evaluation.ladders import Entrant, Ladder, Retrain, command_line

Steps = list[tuple[str, str]]
"""Each in words, with its command or ""."""


def adoption(
    ladder: Ladder, name: str, new: Path, old: Entrant | None, found: Retrain | None
) -> tuple[str, Steps]:
    """A title and the steps. `new` is the file of the ladder's player `name`."""
    is_better = not found or found.outcome == "stronger"
    title = "To adopt it" if is_better else "To adopt it anyway"
    path, game = ladder.origin.get("path"), ladder.origin.get("game")
    if not ladder.player(name).as_table():
        return title, _network_steps(ladder, name, new)
    if not path:
        export = command_line("export", str(new), out=new.with_suffix(".ts"), game=game)
        return title, [("Export it for your client", export)]
    spec = name_from(ladder.game.reference, Path()) if ladder.game.reference else None

    def copy(source: Path, target: Path) -> str:
        return command_line("convert", str(source), relative(target, Path()), game=spec, force=True)

    file = _file_in_ladder(Path(path), name)
    if file and file.resolve() == new.resolve():
        if not is_better and (kept := _copy_of(old, new, ladder)):
            title = f"{path} plays this very file, so the new table is already in use"
            return title, [("To put the old one back", copy(kept, new))]
        steps = []
    elif file and not (file.parent / CHECKPOINT).exists():
        steps = [("Put it where the ladder looks. Any table there is kept", copy(new, file))]
    else:
        # A training run's folder is a record, and is replaced by the next run.
        file = Path(path).parent / "tiers" / new.name
        line = f'weights = "{relative(file, Path(path).parent)}"'
        steps = [("Copy it beside the ladder", copy(new, file))]
        steps.append((f"In {path}, give the player {name} just its name and {line}", ""))
    return title, steps + _checks(path, name, game)


def _checks(path: str, name: str, game: str | None) -> Steps:
    check = command_line("tournament", path, check=True, until_decided=True, game=game)
    accept = ("Accept it in the gate", command_line("gate", path, accept=name, game=game))
    return [("Check the ladder", check), *([accept] if Path("baseline.json").is_file() else [])]


def _network_steps(ladder: Ladder, name: str, new: Path) -> Steps:
    path, game = ladder.origin.get("path"), ladder.origin.get("game")
    search = "" if ladder.game.copy_fault else ". With  simulations = 100  it searches too"
    line = f'network = "{relative(new, Path(path or ".").parent)}"{search}'
    if path:
        return [(f"In {path}, give the player {name} {line}", ""), *_checks(path, name, game)]
    given = {key: ladder.origin.get(key) for key in ("game", "cards", "options", "boards")}
    tiers = command_line("calibrate", **given, **{"from": "random"}, to=f"{name}={new}", tiers=4)
    return [(f"In a ladder file, a player has {line}", ""), ("Or make a ladder under it", tiers)]


def _file_in_ladder(path: Path, name: str) -> Path | None:
    """The table that the ladder names for this player, whether or not it is there yet."""
    for section in read_toml(path).get("player", ()):
        if section.get("name") == name and isinstance(file := section.get("weights"), str):
            found = path.parent / file.replace("\\", "/")
            return found / "hard.toml" if found.is_dir() else found if found.suffix else None
    return None


def _copy_of(old: Entrant | None, replaced: Path, ladder: Ladder) -> Path | None:
    for kept in OutputFolder(replaced.parent).versions(replaced.name)[1:]:
        with suppress(InputError):
            table = load_table(kept, ladder.game)
            if old and all(table.fingerprint(g) == old.player.fingerprint(g) for g in ladder.games):
                return kept
    return None

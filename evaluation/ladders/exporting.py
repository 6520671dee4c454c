"""From what a user names to exported files."""

from collections.abc import Mapping
from pathlib import Path

from ...agents.core.per_board import PerBoard
from ...agents.core.player import Player
from ...agents.export.tier_data import json_text, tiers_data, typescript
from ...agents.export.vectors import conformance_vectors
from ...agents.shipped import load_player, shipped_names
from ...agents.tables.table import Table
from ...agents.tables.table_file import load_table, table_text
from ...envs.core.errors import InputError, unknown
from ...envs.core.game import Game
from ...envs.io.documents import read_json, read_toml
from ...envs.io.writing import write_files
from ...envs.registry import make_game
from .ladder_file import DEFAULT_GAME, load_ladder

SUFFIXES = {"typescript": ".ts", "json": ".json", "onnx": ".onnx", "toml": ".toml"}


def choose_format(to: str | None, out: Path, default: str = "typescript") -> str:
    """The format asked for, or else the one that the name of `out` implies."""
    implied = next((k for k, suffix in SUFFIXES.items() if suffix == out.suffix.lower()), None)
    to = "typescript" if to == "ts" or (not to and out.suffix == ".mts") else to
    if to is not None and to not in SUFFIXES:
        raise InputError(f"--to: {unknown('format', to, SUFFIXES)}")
    if out.suffix.lower() in (".js", ".mjs", ".cjs"):
        raise InputError(f"--out: {out} would hold TypeScript: end it in .ts, and compile it")
    if to and implied and to != implied:
        raise InputError(f"--out: {out} does not suit --to {to}: end it in {SUFFIXES[to]}")
    return to or implied or default


def is_run_folder(source: str, game: str | None = None, ladder: Path | None = None) -> bool:
    """Whether `source` means a folder. A player's name comes first: `./hard` is the folder."""
    if not Path(source).is_dir():
        return False
    if ladder is not None:
        return source not in load_ladder(ladder, game=game).players
    return source not in shipped_names(make_game(game or DEFAULT_GAME, folder=Path()))


def find_players(
    source: str | None, game: str | None = None, ladder: Path | None = None
) -> tuple[dict[str, Player], Game, list[str]]:
    """The players to export by name, their game, and the tiers left out for being no tables."""
    if source is not None and ladder is None:
        is_file = bool(Path(source).suffix)
        if game is None and source.lower().endswith(".toml"):
            rules = _game_of_table(Path(source))
        else:
            rules = make_game(game or DEFAULT_GAME, folder=Path())
        return {Path(source).stem if is_file else source: load_player(source, rules)}, rules, []
    loaded = load_ladder(ladder, game=game, players=None if source is None else [source])
    if source is not None:
        return loaded.players, loaded.game, []
    tables = {name: _as_table(loaded.player(name), loaded.game) for name in loaded.tiers}
    found: dict[str, Player] = {name: table for name, table in tables.items() if table}
    if not found:
        raise InputError(f"{ladder or 'the ladder'}: has no tier that is a weights table")
    return found, loaded.game, [name for name in tables if name not in found]


def _game_of_table(path: Path) -> Game:
    name = read_toml(path).get("game", DEFAULT_GAME)
    # A table is data, so its game's name must not be taken as code to run.
    if isinstance(name, str) and ":" not in name:
        try:
            return make_game(name)
        except InputError:
            pass
    raise InputError(
        f"{path}: is for the game {name!r}: say where that is, with --game my_game.py:MyGame "
        "or --ladder ladder.toml"
    )


def _as_table(player: Player, game: Game) -> Table | None:
    """A player that is a table on every board, as one table."""
    if not isinstance(player, PerBoard):
        return player if isinstance(player, Table) else None
    parts = {board: _as_table(player.on(game.on(board)), game) for board in game.boards}
    boards = {str(board): part.on(board) for board, part in parts.items() if part}
    return Table(game.name, boards=boards) if len(boards) == len(parts) else None


def export(players: Mapping[str, Player], game: Game, to: str, out: Path) -> list[Path]:
    """Write `players` to the file `out`, or into the folder `out`, and return the files."""
    is_folder = out.is_dir() or not out.suffix
    if to in ("onnx", "toml") and len(players) > 1 and not is_folder:
        raise InputError(f"--to {to} writes a file per tier: name one tier, or a folder in --out")

    def place(name: str) -> Path:
        stem = "".join(c if c.isalnum() or c in "-_" else "_" for c in name)
        return out / f"{stem}{SUFFIXES[to]}" if is_folder else out

    if to in ("onnx", "toml") and len(set(map(place, players))) < len(players):
        raise InputError("two tiers' names give the same file name: export them one by one")
    if to == "onnx":
        from ...agents.export.targets.onnx import export_onnx

        for name, player in players.items():
            export_onnx(player, game, place(name))
        return list(map(place, players))

    tables = {name: _require_table(name, player, game) for name, player in players.items()}
    if to == "toml":
        files = {place(name): table_text(table, game) for name, table in tables.items()}
    else:
        path = place("tiers" if len(tables) > 1 else next(iter(tables)))
        text = (
            typescript(tables, game) if to == "typescript" else json_text(tiers_data(tables, game))
        )
        vectors = json_text(conformance_vectors(tables, game))
        files = {path: text, path.with_suffix(".vectors.json"): vectors}
    for path in filter(Path.is_file, files):
        _check_replaceable(path, tables)
    write_files(files)
    return list(files)


def _check_replaceable(path: Path, tables: Mapping[str, Table]) -> None:
    """A table may replace another table, and an export an earlier one, but nothing else."""
    if any(Path(table.source).resolve() == path.resolve() for table in tables.values()):
        raise InputError(f"{path}: is the very table being exported; choose another --out")
    try:
        if path.suffix.lower() == ".toml":
            load_table(path)
        elif path.suffix.lower() == ".json" and "features" not in read_json(path, "export", 2**31):
            raise InputError
    except InputError:
        raise InputError(f"{path}: is another kind of file; choose another --out") from None


def _require_table(name: str, player: Player, game: Game) -> Table:
    if table := _as_table(player, game):
        return table
    kind = player.describe()["kind"]
    hint = "use --to onnx" if kind == "network" else "name a table"
    raise InputError(f"{name} is a {kind} player, and this format holds weights tables: {hint}")
